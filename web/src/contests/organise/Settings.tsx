import { useState } from "preact/hooks";
import { ApiError, api, path, serverNow } from "../../api/client";
import { navigate, withQuery } from "../../app/navigation";
import { named } from "../../catalogue/catalogue";
import { common } from "../../catalogue/common";
import { text } from "../../catalogue/contests";
import { consequences, words } from "../../catalogue/contestsOrganising";
import { formatInstant } from "../../lib/format";
import { Copyable, DialogButton } from "../../ui/actions";
import { ask } from "../../ui/ask";
import { toast } from "../../ui/notices";
import { Facts, Section } from "../../ui/Page";
import { addressOf } from "../live";
import { NewLink } from "../OwnTeam";
import type { Contest, InContest } from "../types";
import { People } from "./People";
import { type ContestSettings, CountField, SettingsForm } from "./SettingsForm";

function Extend({ contest }: InContest) {
  const [minutes, setMinutes] = useState<number | null>(15);
  const was = { ends_at: contest.ends_at };
  return (
    <DialogButton
      label={words.extend}
      onSubmit={() => api.post(addressOf(contest, "/extension"), { minutes, was })}
    >
      <Facts facts={[[words.presentEnd, formatInstant(contest.ends_at)]]} />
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
  return (
    <Section
      title={words.contestLink}
      actions={<NewLink address={addressOf(contest, "/invitation")} />}
    >
      <Copyable label={words.contestLink} value={location.origin + link} />
    </Section>
  );
}

function mayGoOn(follows: string[]): Promise<boolean> {
  const body = follows.map((word) => <p key={word}>{named(consequences, word)}</p>);
  return ask({ title: words.cannotUndo, body, confirm: words.saveAnyway });
}

/** The server names what a change would reveal or drop, and makes it only once that is confirmed. */
async function change(contest: Contest, body: object, confirm: string[] = []): Promise<boolean> {
  try {
    await api.patch(addressOf(contest), { ...body, confirm });
  } catch (thrown) {
    if (!(thrown instanceof ApiError) || thrown.code !== "confirmation_needed") throw thrown;
    const follows = thrown.body.consequences as string[];
    return (await mayGoOn(follows)) && change(contest, body, follows);
  }
  toast(common.saved);
  return true;
}

/** The server does not ask about these: a script that sets such a time means it. */
function clockConsequences(
  contest: Contest,
  { starts_at, ends_at }: Partial<ContestSettings>,
): string[] {
  const hasPassed = (at?: string | null) => Date.parse(at ?? "") <= serverNow();
  if (contest.state === "upcoming" && hasPassed(starts_at)) return ["starts_now"];
  return contest.state === "running" && hasPassed(ends_at) ? ["ends_now"] : [];
}

export function Settings({ contest }: InContest) {
  const organiser = (name: string) => addressOf(contest, path`/organisers/${name}`);
  async function save(edits: Partial<ContestSettings>, was: object) {
    const follows = clockConsequences(contest, edits);
    return (follows.length === 0 || (await mayGoOn(follows))) && change(contest, { ...edits, was });
  }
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
          removeHelp={words.removeOrganiserHelp}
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
