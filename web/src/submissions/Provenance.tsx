import { useResource } from "../api/resource";
import type { Judging, Submission } from "../api/types";
import { named } from "../catalogue/catalogue";
import { common } from "../catalogue/common";
import { environmentFields, text } from "../catalogue/submissions";
import { Duration, VerdictBadge } from "../ui/figures";
import { Badge } from "../ui/notices";
import { type Fact, Facts, Section } from "../ui/Page";
import { Table } from "../ui/Table";
import { Instant } from "../ui/time";

const HASH_DIGITS = 12;

/** What judged a submission, and every judging if there was more than one. */
export function Provenance({ submission }: { submission: Submission }) {
  const judgings = useResource<Judging[]>(`/submissions/${submission.id}/judgings`).data ?? [];
  const facts = Object.entries(submission.environment ?? {}).map(
    ([field, value]): Fact => [
      named(environmentFields, field),
      field === "problem_hash" ? String(value).slice(0, HASH_DIGITS) : value || null,
    ],
  );
  return (
    <Section title={text.environment}>
      <Facts facts={facts} />
      {judgings.length > 1 && (
        <Table
          label={text.judgings}
          rows={judgings}
          rowKey={(judging) => judging.id}
          columns={[
            { title: text.judgings, cell: (judging) => <Instant at={judging.created_at} /> },
            {
              title: common.verdict,
              cell: (judging) => (
                <div class="row">
                  <VerdictBadge verdict={judging.verdict} />
                  {judging.effective && <Badge tone="info">{text.counts}</Badge>}
                </div>
              ),
            },
            {
              title: environmentFields.problem_version,
              look: "end optional",
              cell: (judging) => judging.problem_version,
            },
            {
              title: common.time,
              look: "end",
              cell: (judging) => <Duration ns={judging.time_ns} timing={submission.timing} />,
            },
          ]}
        />
      )}
    </Section>
  );
}
