/** Entering a contest, and a team's own view of itself. */

import { useState } from "preact/hooks";
import { api, path } from "../api/client";
import { useQuery, withQuery } from "../app/navigation";
import { useUser } from "../app/session";
import { text } from "../catalogue/contests";
import { ActionButton, Copyable, DialogButton, Form } from "../ui/actions";
import { TextField } from "../ui/fields";
import { UserLink } from "../ui/figures";
import { Badge } from "../ui/notices";
import { Section } from "../ui/Page";
import { SignInFirst } from "../ui/states";
import { addressOf } from "./live";
import type { InContest, Team } from "./types";

export interface OfTeam extends InContest {
  team: Team;
}

export function teamAddress({ contest, team }: OfTeam, rest = ""): string {
  return addressOf(contest, `/teams/${team.id}${rest}`);
}

/** The fields of a team's name, and the request body that they make. */
export function useTeamFields(team?: Team) {
  const [name, setName] = useState(team?.name ?? "");
  const [affiliation, setAffiliation] = useState(team?.affiliation ?? "");
  const fields = (
    <>
      <TextField label={text.teamName} required maxLength={100} value={name} onChange={setName} />
      <TextField
        label={text.affiliation}
        maxLength={100}
        value={affiliation}
        onChange={setAffiliation}
      />
    </>
  );
  return { fields, body: { name, affiliation: affiliation.trim() || null } };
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
  const { fields, body } = useTeamFields(props.team);
  const member = path`/members/${useUser()?.username ?? ""}`;
  return (
    <>
      <TeamLink {...props} />
      <div class="row">
        <DialogButton
          label={text.editTeam}
          look="small"
          onSubmit={() => api.patch(teamAddress(props), body)}
        >
          {fields}
        </DialogButton>
        <ActionButton
          label={text.newLink}
          look="small"
          action={() => api.post(teamAddress(props, "/invitation"))}
        />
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
  const { fields, body } = useTeamFields();
  if (!useUser()) return <SignInFirst title={text.signInToEnter} />;
  if (contest.visibility !== "public" && !invitation)
    return <p class="note">{text.needsInvitation}</p>;
  return (
    <Form
      submit={text.createTeam}
      onSubmit={() => api.post(addressOf(contest, "/teams"), { ...body, invitation })}
    >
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
