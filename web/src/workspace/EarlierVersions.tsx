/** The ways back to an earlier version of a draft. */

import { useState } from "preact/hooks";
import { common } from "../catalogue/common";
import { causes, text } from "../catalogue/workspace";
import { Listing } from "../code/Listing";
import { formatInstant } from "../lib/format";
import { Form } from "../ui/actions";
import { Dialog } from "../ui/Dialog";
import { Select } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { Notice } from "../ui/notices";
import { Empty } from "../ui/states";
import { readDraft, useDraft } from "./drafts";
import { offeredVersion, offerVersion, replaceDraft, type Version, versionsOf } from "./versions";

interface VersionsProps {
  name: string;
  language: string;
  /** Puts what is stored into words, where it is not source. */
  describe?: (value: string) => string;
  onClose: () => void;
}

function titleOf({ at, cause }: Version): string {
  return `${formatInstant(at)} · ${causes[cause]}`;
}

export function EarlierVersions({ name, language, describe = String, onClose }: VersionsProps) {
  const [versions] = useState(() =>
    versionsOf(name).filter(({ value }) => value !== readDraft(name)),
  );
  const [chosen, choose] = useState("");
  const version = versions.find(({ key }) => key === chosen) ?? versions[0];
  function restore({ value }: Version) {
    replaceDraft(name, value, "restored");
    onClose();
  }
  return (
    <Dialog title={text.versions} wide={Boolean(version)} onClose={onClose}>
      {version ? (
        <Form
          submit={text.bringBack}
          onSubmit={() => restore(version)}
          onCancel={onClose}
          disposable
        >
          <Select
            label={text.version}
            help={text.versionsHelp}
            value={version.key}
            onChange={choose}
            options={versions.map((each) => [each.key, titleOf(each)])}
          />
          <div class="version-preview">
            <Listing label={text.preview} source={describe(version.value)} language={language} />
          </div>
        </Form>
      ) : (
        <Empty icon="history" title={text.noVersions} help={text.noVersionsHelp} />
      )}
    </Dialog>
  );
}

const OFFERS: Partial<Record<Version["cause"], string>> = {
  signedOut: text.keptSignedOut,
  signedIn: text.keptSaved,
  otherTab: text.keptOtherTab,
};

/** The undo of a replacement, which needs no keyboard. */
export function SetAside({ name }: { name: string }) {
  useDraft(name);
  const version = offeredVersion(name);
  if (!version) return null;
  const dismiss = () => offerVersion(name, undefined);
  function restore({ value }: Version) {
    replaceDraft(name, value, "restored");
    dismiss();
  }
  return (
    <Notice>
      <div class="notice-line" role="status">
        <span class="grow">{OFFERS[version.cause] ?? text.keptReplaced}</span>
        <button type="button" class="button small" onClick={() => restore(version)}>
          {text.bringItBack}
        </button>
        <button
          type="button"
          class="button small ghost"
          aria-label={common.close}
          onClick={dismiss}
        >
          <Icon name="cross" />
        </button>
      </div>
    </Notice>
  );
}
