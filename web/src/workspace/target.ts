/** The device and language that a submission will name: only what the workers offer. */

import { useState } from "preact/hooks";
import type { Device, Problem } from "../api/types";
import { useDevice } from "../app/device";
import { useSite } from "../app/session";
import { store, stored } from "../lib/storage";
import { draftName, readDraft, saveDraft } from "./drafts";

export interface Target {
  device: Device;
  devices: Device[];
  language: string;
  languages: string[];
  chooseLanguage: (language: string) => void;
}

export interface Restrictions {
  /** Keeps a contest's drafts apart from practice. */
  scope?: string;
  /** The one device model that is allowed. */
  device?: string;
  languages?: string[];
}

export function useTarget(problem: Problem, restrictions: Restrictions): Target {
  const site = useSite();
  const [preferred] = useDevice();
  const lastChoice = draftName(restrictions.scope ?? "", problem.slug, "language");
  // Read once, so that a choice in another tab does not change the editor in this one.
  const [chosen, choose] = useState(() => [readDraft(lastChoice), stored("language")]);

  const fixed = site.devices.find(({ model }) => model === restrictions.device);
  const device = fixed ?? preferred;
  const devices = fixed
    ? [fixed]
    : site.devices.filter((other) => other.online || other === device);

  // With its workers away a device offers nothing, yet a submission can still wait for them.
  const offered: string[] = device.languages.length > 0 ? device.languages : site.languages;
  const languages = Object.keys(problem.starters).filter(
    (language) =>
      offered.includes(language) && (restrictions.languages?.includes(language) ?? true),
  );
  const language =
    [...chosen, "hip"].find((wanted) => wanted && languages.includes(wanted)) ??
    languages[0] ??
    restrictions.languages?.[0] ??
    "hip";

  function chooseLanguage(wanted: string) {
    store("language", wanted);
    saveDraft(lastChoice, wanted);
    choose([wanted]);
  }
  return {
    device,
    devices,
    language,
    languages: languages.length > 0 ? languages : [language],
    chooseLanguage,
  };
}
