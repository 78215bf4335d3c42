import { useResource } from "../../api/resource";
import type { SimilarPair, SimilarSource } from "../../api/types";
import { useQuery, withQuery } from "../../app/navigation";
import { common } from "../../catalogue/common";
import { text } from "../../catalogue/contests";
import { words } from "../../catalogue/contestsOrganising";
import { formatPercent } from "../../lib/format";
import { type Option, Select } from "../../ui/fields";
import { Section } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { SubmissionLink } from "../Entries";
import { addressOf } from "../live";
import type { InContest } from "../types";

const THRESHOLDS = ["50", "70", "90"].map((percent): Option => [percent, `${percent}%`]);

function Source({ submission_id, team, kernel }: SimilarSource) {
  if (submission_id === null) return <>{words.workedKernel({ name: kernel ?? "" })}</>;
  return (
    <>
      <bdi>{team}</bdi> <SubmissionLink id={submission_id} />
    </>
  );
}

const COLUMNS: Column<SimilarPair>[] = [
  { title: common.problem, look: "shrink", cell: ({ label }) => label },
  { title: text.team, cell: ({ first }) => <Source {...first} /> },
  { title: words.resembles, cell: ({ second }) => <Source {...second} /> },
  { title: words.shared, look: "end", cell: ({ share }) => formatPercent(share, 0) },
  {
    title: common.actions,
    hideTitle: true,
    look: "shrink",
    cell: ({ first: { submission_id: left }, second: { submission_id: right } }) =>
      right && <a href={withQuery("/compare", { left, right })}>{words.compare}</a>,
  },
];

export function Similarity({ contest }: InContest) {
  const [{ percent = "70" }, setQuery] = useQuery();
  const pairs = useResource<SimilarPair[]>(
    withQuery(addressOf(contest, "/similarity"), { percent }),
  );
  return (
    <Section title={words.similarity} lead={words.similarityHelp} plain>
      <div class="row">
        <Select
          label={words.leastShare}
          options={THRESHOLDS}
          value={percent}
          onChange={(chosen) => setQuery({ percent: chosen })}
        />
      </div>
      <Loaded resource={pairs}>
        {(rows) => (
          <Table
            label={words.similarity}
            columns={COLUMNS}
            rows={rows}
            rowKey={({ first, second }) => `${first.submission_id} ${second.submission_id}`}
            empty={<Empty icon="compare" title={words.noMatches} />}
          />
        )}
      </Loaded>
    </Section>
  );
}
