/** A contest's problem beside the editor. */

import { api } from "../api/client";
import type { PageProps } from "../app/Router";
import { text } from "../catalogue/contests";
import { useProblem } from "../problems/live";
import { Notice } from "../ui/notices";
import { Page } from "../ui/Page";
import { Prose } from "../ui/Prose";
import { Empty, Loaded, NotFound } from "../ui/states";
import { LinkTabs } from "../ui/Tabs";
import type { SubmissionRequest } from "../workspace/judging";
import { Workspace } from "../workspace/Workspace";
import { Clock, Result, worthOf } from "./labels";
import { addressOf, LiveContest, useOwnRow } from "./live";
import type { ContestProblem, InContest, Message } from "./types";
import { MessagesTitle } from "./unread";

function whyNotOpen({ contest }: InContest): string | null {
  if (contest.virtual?.running || (contest.team && contest.state === "running")) return null;
  return contest.state === "ended" || contest.state === "final" ? text.over : text.watching;
}

interface LiveProps extends InContest {
  messages: Message[] | undefined;
}

function Solve({ contest, messages, listed }: LiveProps & { listed: ContestProblem }) {
  const device = contest.device_model;
  const resource = useProblem(listed.slug, device);
  const own = useOwnRow(contest);
  const cells = new Map(contest.problems.map(({ label }, at) => [label, own.data?.cells[at]]));
  const closed = whyNotOpen({ contest });
  // An organiser tries a problem out as practice, which a private problem keeps from the teams.
  const rehearses = closed && contest.is_organiser;
  const send = (request: SubmissionRequest) =>
    api.post<{ id: number }>(
      rehearses ? "/submissions" : addressOf(contest, "/submissions"),
      request,
    );
  const tabs = [
    { id: "", title: text.overview, href: addressOf(contest) },
    ...contest.problems.map(({ label }) => ({
      id: label,
      title: cells.get(label)?.solved ? `${label} ✓` : label,
      href: addressOf(contest, `/problems/${label}`),
    })),
    { id: "scoreboard", title: text.scoreboard, href: addressOf(contest, "/scoreboard") },
    {
      id: "messages",
      title: <MessagesTitle contest={contest} messages={messages} />,
      href: addressOf(contest, "/messages"),
    },
  ];
  return (
    <Loaded resource={resource}>
      {(problem) => (
        <Workspace
          key={problem.slug}
          problem={problem}
          scope={contest.virtual ? `${contest.slug}/virtual` : contest.slug}
          device={device}
          languages={contest.languages}
          send={send}
          onJudged={own.reload}
        >
          <LinkTabs label={text.sections} tabs={tabs} current={listed.label} />
          <div class="pane-body stack">
            <div class="row">
              <h1 class="problem-title grow">
                {listed.label}. {problem.title}
              </h1>
              <Result cell={cells.get(listed.label)} rules={contest} />
              <Clock contest={contest} />
            </div>
            {contest.scoring === "speed" && (
              <p class="note">{text.worth({ worth: worthOf(listed) })}</p>
            )}
            {closed && <Notice>{rehearses ? text.rehearsing : closed}</Notice>}
            <Prose html={problem.statement_html} />
          </div>
        </Workspace>
      )}
    </Loaded>
  );
}

function Choose({ contest, messages, label }: LiveProps & { label: string }) {
  const listed = contest.problems.find(
    (each) => !label || each.label === label.toUpperCase() || each.slug === label,
  );
  if (listed) return <Solve contest={contest} messages={messages} listed={listed} />;
  if (contest.state !== "upcoming") return <NotFound />;
  return (
    <Page title={contest.title} actions={<Clock contest={contest} />}>
      <Empty icon="lock" title={text.problemsHidden} />
    </Page>
  );
}

export default function SolvePage({ params }: PageProps<"slug" | "label">) {
  return (
    <LiveContest slug={params.slug}>
      {(contest, messages) => <Choose contest={contest} messages={messages} label={params.label} />}
    </LiveContest>
  );
}
