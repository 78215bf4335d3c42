/** The list of teams, and what an organiser can do to each. */

import { useState } from "preact/hooks";
import { api, path } from "../api/client";
import { useResource } from "../api/resource";
import { common } from "../catalogue/common";
import { text } from "../catalogue/contests";
import { words } from "../catalogue/contestsOrganising";
import { ActionButton, DialogButton, Form } from "../ui/actions";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/fields";
import { Empty, Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { addressOf } from "./live";
import { Members, type OfTeam, TeamLink, TeamName, teamAddress, useTeamFields } from "./OwnTeam";
import { People } from "./organise/People";
import type { InContest, Team } from "./types";

interface Reloading {
  reload: () => void;
}

function AddTeam({ contest, reload }: InContest & Reloading) {
  const { fields, save } = useTeamFields({ contest });
  return (
    <DialogButton label={words.addTeam} onSubmit={() => save().then(reload)}>
      {fields}
    </DialogButton>
  );
}

function Disqualify(props: OfTeam & Reloading) {
  const [reason, setReason] = useState("");
  const set = (disqualified: boolean) =>
    api.patch(teamAddress(props), { disqualified, reason }).then(props.reload);
  if (props.team.disqualified)
    return (
      <DialogButton label={words.reinstate} look="small" onSubmit={() => set(false)}>
        <p>{words.reinstateHelp}</p>
      </DialogButton>
    );
  return (
    <DialogButton label={words.disqualify} look="small danger" onSubmit={() => set(true)}>
      <p>{words.disqualifyHelp}</p>
      <TextField label={words.reason} value={reason} onChange={setReason} />
    </DialogButton>
  );
}

function Manage(props: OfTeam & Reloading & { onClose: () => void }) {
  const { team, reload, onClose } = props;
  const { fields, save } = useTeamFields(props);
  async function saveAndClose() {
    const isSaved = await save();
    reload();
    if (isSaved) onClose();
    return isSaved;
  }
  const member = (name: string) => teamAddress(props, path`/members/${name}`);
  return (
    <Dialog title={team.name} onClose={onClose}>
      <Form submit={common.save} onSubmit={saveAndClose}>
        {fields}
      </Form>
      <h3>{text.members}</h3>
      <People
        names={team.members.map(({ username }) => username)}
        addLabel={words.addMember}
        removeHelp={words.removeMemberHelp}
        add={(name) => api.put(member(name), {}).then(reload)}
        remove={(name) => api.delete(member(name)).then(reload)}
      />
      {props.contest.state === "upcoming" && <TeamLink {...props} />}
      <div class="row">
        <Disqualify {...props} />
        <DialogButton
          label={words.deleteTeam}
          look="small danger"
          onSubmit={() => api.delete(teamAddress(props)).then(reload)}
        >
          <p>{words.deleteTeamHelp}</p>
        </DialogButton>
      </div>
    </Dialog>
  );
}

export function Teams({ contest }: InContest) {
  const teams = useResource<Team[]>(addressOf(contest, "/teams"), 15_000);
  const [managedId, manage] = useState(0);
  const managed = teams.data?.find(({ id }) => id === managedId);
  const manages = contest.is_organiser && contest.state !== "final";
  return (
    <>
      {manages && (
        <div class="row">
          <AddTeam contest={contest} reload={teams.reload} />
          <a class="button" href={addressOf(contest, "/organise/import")}>
            {words.import}
          </a>
        </div>
      )}
      <Loaded resource={teams}>
        {(rows) => (
          <Table
            label={text.teams}
            rows={rows}
            rowKey={(team) => team.id}
            rowClass={(team) => (team.id === contest.team_id ? "own" : undefined)}
            empty={<Empty icon="user" title={text.noTeams} />}
            columns={[
              { title: text.team, cell: (team) => <TeamName team={team} /> },
              { title: text.members, cell: (team) => <Members team={team} /> },
              manages && {
                title: common.actions,
                hideTitle: true,
                look: "shrink",
                cell: (team) => (
                  <ActionButton label={words.manage} look="small" action={() => manage(team.id)} />
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {managed && (
        <Manage contest={contest} team={managed} reload={teams.reload} onClose={() => manage(0)} />
      )}
    </>
  );
}
