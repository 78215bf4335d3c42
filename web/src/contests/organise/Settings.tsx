import { useState } from "preact/hooks";
import { api, path } from "../../api/client";
import { navigate, withQuery } from "../../app/navigation";
import { common } from "../../catalogue/common";
import { text } from "../../catalogue/contests";
import { words } from "../../catalogue/contestsOrganising";
import { ActionButton, Copyable, DialogButton } from "../../ui/actions";
import { toast } from "../../ui/notices";
import { Section } from "../../ui/Page";
import { addressOf } from "../live";
import type { InContest } from "../types";
import { People } from "./People";
import { CountField, SettingsForm } from "./SettingsForm";

function Extend({ contest }: InContest) {
  const [minutes, setMinutes] = useState<number | null>(15);
  return (
    <DialogButton
      label={words.extend}
      onSubmit={() => api.post(addressOf(contest, "/extension"), { minutes })}
    >
      <CountField
        label={words.minutes}
        help={words.extendHelp}
        value={minutes}
        onChange={setMinutes}
      />
    </DialogButton>
  );
}

function Invitation({ contest }: InContest) {
  const link = withQuery(addressOf(contest), { invitation: contest.invitation });
  const renew = () => api.post(addressOf(contest, "/invitation"));
  return (
    <Section
      title={words.contestLink}
      actions={<ActionButton label={text.newLink} look="small" action={renew} />}
    >
      <Copyable label={words.contestLink} value={location.origin + link} />
    </Section>
  );
}

export function Settings({ contest }: InContest) {
  const organiser = (name: string) => addressOf(contest, path`/organisers/${name}`);
  const save = (edits: object) =>
    api.patch(addressOf(contest), edits).then(() => toast(common.saved));
  return (
    <>
      {contest.visibility === "invitation" && <Invitation contest={contest} />}
      <Section
        title={words.settings}
        actions={contest.state === "running" && <Extend contest={contest} />}
      >
        <SettingsForm contest={contest} onSave={save} />
      </Section>
      <Section title={text.organisers} lead={words.organisersHelp}>
        <People
          names={contest.organisers}
          addLabel={words.appoint}
          add={(name) => api.put(organiser(name), {})}
          remove={(name) => api.delete(organiser(name))}
        />
      </Section>
      <div class="row">
        <DialogButton
          label={words.deleteContest}
          look="danger"
          onSubmit={() => api.delete(addressOf(contest)).then(() => navigate("/contests"))}
        >
          <p>{words.deleteContestHelp}</p>
        </DialogButton>
      </div>
    </>
  );
}
