/** Entering a contest, and a team's own view of itself. */

import { api, path } from "../api/client";
import { useQuery, withQuery } from "../app/navigation";
import { useUser } from "../app/session";
import { text } from "../catalogue/contests";
import { Copyable, DialogButton, Form } from "../ui/actions";
import { Checkbox, TextField } from "../ui/fields";
import { UserLink } from "../ui/figures";
import { Badge } from "../ui/notices";
import { Section } from "../ui/Page";
import { SignInFirst } from "../ui/states";
import { orEmpty, useEdits, yesOrNo } from "./edits";
import { addressOf } from "./live";
import type { InContest, Team } from "./types";

export interface OfTeam extends InContest {
  team: Team;
}

export function teamAddress({ contest, team }: OfTeam, rest = ""): string {
  return addressOf(contest, `/teams/${team.id}${rest}`);
}

/** The fields of a team, for a new one without `team`. Only organisers get the one for its rank. */
export function useTeamFields({ contest, team }: InContest & { team?: Team }) {
  const { name = "", affiliation = null, ranked = true } = team ?? {};
  const edits = useEdits({ name, affiliation, ranked }, (present) => [
    [text.teamName, present.name],
    [text.affiliation, orEmpty(present.affiliation)],
    [text.ranked, yesOrNo(present.ranked)],
  ]);
  const fields = (
    <>
      <TextField label={text.teamName} required maxLength={100} {...edits.bind("name")} />
      <TextField
        label={text.affiliation}
        maxLength={100}
        {...edits.bind("affiliation")}
        value={edits.values.affiliation ?? ""}
      />
      {contest.is_organiser && (
        <Checkbox label={text.ranked} help={text.rankedHelp} {...edits.bind("ranked")} />
      )}
    </>
  );
  const save = (more = {}) =>
    edits.save((changes, was) => {
      const blank = changes.affiliation?.trim() === "" && { affiliation: null };
      const body = { ...changes, ...blank, ...more };
      return team
        ? api.patch(teamAddress({ contest, team }), { ...body, was })
        : api.post(addressOf(contest, "/teams"), body);
    });
  return { fields, save };
}

export function NewLink({ address }: { address: string }) {
  return (
    <DialogButton label={text.newLink} look="small" onSubmit={() => api.post(address)}>
      <p>{text.newLinkHelp}</p>
    </DialogButton>
  );
}

export function TeamName({ team }: { team: Team }) {
  return (
    <span class="row">
      <strong class="user-text">
        <bdi>{team.name}</bdi>
      </strong>
      {team.affiliation && <bdi class="muted user-text">{team.affiliation}</bdi>}
      {!team.ranked && <Badge>{text.unranked}</Badge>}
      {team.disqualified && <Badge tone="bad">{text.disqualified}</Badge>}
    </span>
  );
}

export function Members({ team }: { team: Team }) {
  return (
    <span class="row">
      {team.members.map(({ username, display_name }) => (
        <UserLink key={username} username={username} name={display_name} />
      ))}
    </span>
  );
}

export function TeamLink({ contest, team }: OfTeam) {
  const link = withQuery(addressOf(contest, "/join"), { invitation: team.invitation });
  return (
    <div class="stack tight">
      <span class="note">{text.teamLink}</span>
      <Copyable label={text.teamLink} value={location.origin + link} />
    </div>
  );
}

function Roster(props: OfTeam) {
  const { fields, save } = useTeamFields(props);
  const member = path`/members/${useUser()?.username ?? ""}`;
  return (
    <>
      <TeamLink {...props} />
      <div class="row">
        <DialogButton label={text.editTeam} look="small" onSubmit={() => save()}>
          {fields}
        </DialogButton>
        <NewLink address={teamAddress(props, "/invitation")} />
        <DialogButton
          label={text.leave}
          look="small danger"
          onSubmit={() => api.delete(teamAddress(props, member))}
        >
          <p>{text.leaveHelp}</p>
        </DialogButton>
      </div>
    </>
  );
}

function Enter({ contest }: InContest) {
  const [{ invitation }] = useQuery();
  const { fields, save } = useTeamFields({ contest });
  if (!useUser()) return <SignInFirst title={text.signInToEnter} />;
  if (contest.visibility !== "public" && !invitation)
    return <p class="note">{text.needsInvitation}</p>;
  return (
    <Form submit={text.createTeam} onSubmit={() => save({ invitation })}>
      <p class="note">{text.createTeamHelp}</p>
      {fields}
    </Form>
  );
}

export function OwnTeam({ contest }: InContest) {
  const { team, state } = contest;
  if (!team && (contest.is_organiser || state === "ended" || state === "final")) return null;
  const open = team ? <Roster contest={contest} team={team} /> : <Enter contest={contest} />;
  return (
    <Section title={text.yourTeam}>
      {team && (
        <div class="stack tight">
          <TeamName team={team} />
          <Members team={team} />
        </div>
      )}
      {state === "upcoming" && open}
      {state === "running" && <p class="note">{text.rostersLocked}</p>}
    </Section>
  );
}
