import { useState } from "preact/hooks";

import { DeviceSelect } from "../app/device";
import { named } from "../catalogue/catalogue";
import { common, languages } from "../catalogue/common";
import { text } from "../catalogue/workspace";
import { Dialog } from "../ui/Dialog";
import { FilePicker, Select } from "../ui/fields";
import { Icon, type IconName } from "../ui/Icon";
import { ShortcutList } from "./shortcuts";
import type { Target } from "./target";

function IconButton(props: { label: string; icon: IconName; onClick: () => void }) {
  return (
    <button
      type="button"
      class="button ghost"
      title={props.label}
      aria-label={props.label}
      onClick={props.onClick}
    >
      <Icon name={props.icon} />
    </button>
  );
}

interface ToolbarProps {
  target: Target;
  onUpload: (file: File) => void;
  onDownload: () => void;
  onReset: () => void;
}

export function Toolbar({ target, onUpload, onDownload, onReset }: ToolbarProps) {
  const [showsKeys, setShowsKeys] = useState(false);
  return (
    <div class="toolbar">
      <Select
        label={common.language}
        hideLabel
        value={target.language}
        onChange={target.chooseLanguage}
        options={target.languages.map((language) => [language, named(languages, language)])}
      />
      <DeviceSelect among={target.devices} />
      <div class="toolbar-tools">
        <FilePicker label={text.upload} iconOnly onPick={([file]) => onUpload(file)} />
        <IconButton label={text.download} icon="download" onClick={onDownload} />
        <IconButton label={text.reset} icon="reset" onClick={onReset} />
        <IconButton label={text.shortcuts} icon="keyboard" onClick={() => setShowsKeys(true)} />
      </div>
      {showsKeys && (
        <Dialog title={text.shortcuts} onClose={() => setShowsKeys(false)}>
          <ShortcutList />
        </Dialog>
      )}
    </div>
  );
}
