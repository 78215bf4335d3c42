import { useState } from "preact/hooks";
import { words } from "../../catalogue/contestsOrganising";
import { DialogButton } from "../../ui/actions";
import { TextField } from "../../ui/fields";
import { UserLink } from "../../ui/figures";

interface PeopleProps {
  names: string[];
  addLabel: string;
  removeHelp: (values: { name: string }) => string;
  add: (name: string) => Promise<unknown>;
  remove: (name: string) => Promise<unknown>;
}

/** A list of accounts that an organiser edits: a team's members, or the organisers. */
export function People({ names, addLabel, removeHelp, add, remove }: PeopleProps) {
  const [typed, type] = useState("");
  return (
    <div class="stack tight">
      {names.map((name) => (
        <div key={name} class="row spread">
          <UserLink username={name} />
          <DialogButton label={words.remove} look="small ghost" onSubmit={() => remove(name)}>
            <p class="user-text">{removeHelp({ name })}</p>
          </DialogButton>
        </div>
      ))}
      <div class="row">
        <DialogButton
          label={addLabel}
          look="small"
          onSubmit={() => add(typed.trim()).then(() => type(""))}
        >
          <TextField label={words.username} required value={typed} onChange={type} />
        </DialogButton>
      </div>
    </div>
  );
}
