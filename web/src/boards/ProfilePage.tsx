import { path } from "../api/client";
import { useResource } from "../api/resource";
import type { SubmissionSummary, UserProfile } from "../api/types";
import { DeviceSelect, useDevice } from "../app/device";
import { withQuery } from "../app/navigation";
import type { PageProps } from "../app/Router";
import { text } from "../catalogue/boards";
import { common } from "../catalogue/common";
import { formatDay, formatNumber } from "../lib/format";
import { SubmissionTable } from "../submissions/SubmissionTable";
import { Duration, Medal, Share, timeTitle } from "../ui/figures";
import { Notice } from "../ui/notices";
import { Facts, Page, Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { Table } from "../ui/Table";

const RECENT = 10;

function Totals({ profile }: { profile: UserProfile }) {
  const medals = (["gold", "silver", "bronze"] as const).map((medal) => (
    <span key={medal} class="medal-count">
      <Medal medal={medal} />
      {profile.medals[medal]}
    </span>
  ));
  return (
    <div class="card">
      <Facts
        large
        facts={[
          [common.rank, profile.rank ?? "–"],
          [common.score, formatNumber(profile.score, 1)],
          [text.solved, profile.solved],
          [text.medals, medals],
        ]}
      />
    </div>
  );
}

function Solved({ profile: { problems, timing } }: { profile: UserProfile }) {
  return (
    <Table
      label={text.solvedProblems}
      rows={problems}
      rowKey={(problem) => problem.slug}
      empty={<Empty title={text.nothingSolved} />}
      columns={[
        {
          title: text.medals,
          hideTitle: true,
          look: "shrink mark",
          cell: ({ medal }) => medal && <Medal medal={medal} />,
        },
        {
          title: common.problem,
          cell: ({ slug, title }) => (
            <a class="quiet-link" href={`/problems/${slug}`}>
              {title}
            </a>
          ),
        },
        {
          title: timeTitle(timing),
          look: "end",
          cell: ({ submission_id: id, time_ns: time }) =>
            id && (
              <a class="quiet-link" href={`/submissions/${id}`}>
                <Duration ns={time} timing={timing} terse />
              </a>
            ),
        },
        { title: common.share, look: "end", cell: ({ share }) => <Share share={share} /> },
        {
          title: common.score,
          look: "end optional",
          cell: ({ score }) => score !== null && formatNumber(score, 1),
        },
      ]}
    />
  );
}

export default function ProfilePage({ params }: PageProps<"username">) {
  const [{ model: device }] = useDevice();
  const profile = useResource<UserProfile>(withQuery(path`/users/${params.username}`, { device }));
  const recent = useResource<SubmissionSummary[]>(
    withQuery("/submissions", { user: params.username, mode: "rank", limit: RECENT }),
  );
  return (
    <Loaded resource={profile}>
      {(data) => (
        <Page
          title={data.display_name || data.username}
          lead={
            <div class="row byline">
              {data.display_name && <span>{data.username}</span>}
              {text.joined({ day: formatDay(data.created_at) })}
            </div>
          }
          actions={<DeviceSelect />}
        >
          {data.timing === "modelled" && <Notice tone="modelled">{text.modelledScores}</Notice>}
          <Totals profile={data} />
          <Section title={text.solvedProblems} plain>
            <Solved profile={data} />
          </Section>
          <Section title={text.recent} plain>
            <Loaded resource={recent}>{(rows) => <SubmissionTable rows={rows} />}</Loaded>
          </Section>
        </Page>
      )}
    </Loaded>
  );
}
