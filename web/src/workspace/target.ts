/** The device and language that a submission will name: only what the workers offer. */

import type { Device, Problem } from "../api/types";
import { useDevice } from "../app/device";
import { useSite } from "../app/session";
import { store, stored } from "../lib/storage";
import { draftName, useDraft } from "./drafts";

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
  const [chosen, choose] = useDraft(draftName(restrictions.scope ?? "", problem.slug, "language"));

  const fixed = site.devices.find(({ model }) => model === restrictions.device);
  const device = fixed ?? preferred;
  const devices = fixed
    ? [fixed]
    : site.devices.filter((other) => other.online || other === device);

  // With its workers away a device offers nothing, yet a submission can still wait for them.
  const offered = device.languages.length > 0 ? device.languages : site.languages;
  const languages = Object.keys(problem.starters).filter(
    (language) =>
      offered.includes(language) && (restrictions.languages?.includes(language) ?? true),
  );
  const language =
    [chosen, stored("language"), "hip"].find((wanted) => wanted && languages.includes(wanted)) ??
    languages[0] ??
    restrictions.languages?.[0] ??
    "hip";

  function chooseLanguage(wanted: string) {
    store("language", wanted);
    choose(wanted);
  }
  return {
    device,
    devices,
    language,
    languages: languages.length > 0 ? languages : [language],
    chooseLanguage,
  };
}
