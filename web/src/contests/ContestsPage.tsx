import { api } from "../api/client";
import { useResource } from "../api/resource";
import { navigate, useQuery, withQuery } from "../app/navigation";
import { useUser } from "../app/session";
import { common } from "../catalogue/common";
import { scorings, text, visibilities } from "../catalogue/contests";
import { Badge } from "../ui/notices";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { type Column, OlderPager, Table } from "../ui/Table";
import { Instant } from "../ui/time";
import { StateBadges } from "./labels";
import { addressOf } from "./live";
import { SettingsForm } from "./organise/SettingsForm";
import type { Contest, ContestSummary } from "./types";

const COLUMNS: Column<ContestSummary>[] = [
  {
    title: text.contest,
    cell: (contest) => (
      <span class="row">
        <a class="quiet-link" href={addressOf(contest)}>
          {contest.title}
        </a>
        {contest.visibility !== "public" && <Badge>{visibilities[contest.visibility]}</Badge>}
        {contest.team_id && <Badge tone="accent">{text.entered}</Badge>}
      </span>
    ),
  },
  { title: common.status, cell: (contest) => <StateBadges contest={contest} /> },
  { title: text.starts, cell: (contest) => <Instant at={contest.starts_at} /> },
  { title: text.scoring, look: "optional", cell: (contest) => scorings[contest.scoring] },
  { title: common.device, look: "optional", cell: (contest) => contest.device_name },
  { title: text.teams, look: "end optional", cell: (contest) => contest.team_count },
];

function NewContest() {
  async function create(settings: object) {
    const contest = await api.post<Contest>("/contests", settings);
    navigate(addressOf(contest, "/organise/problems"));
  }
  return (
    <Page title={text.newContest} width="medium">
      <div class="card">
        <SettingsForm onSave={create} />
      </div>
    </Page>
  );
}

export default function ContestsPage() {
  const [query] = useQuery();
  const contests = useResource<ContestSummary[]>(withQuery("/contests", { before: query.before }));
  const isAdmin = useUser()?.role === "admin";
  if (isAdmin && query.new) return <NewContest />;
  const create = isAdmin && (
    <a class="button primary" href="/contests?new=1">
      {text.newContest}
    </a>
  );
  return (
    <Page title={common.contests} lead={text.lead} actions={create}>
      <Loaded resource={contests}>
        {(rows) => (
          <>
            <Table
              label={common.contests}
              columns={COLUMNS}
              rows={rows}
              rowKey={(contest) => contest.id}
              empty={<Empty icon="flag" title={text.none} help={text.noneHelp} />}
            />
            <OlderPager rows={rows} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
