import { path } from "../api/client";
import { useResource } from "../api/resource";
import type { Submission } from "../api/types";
import { withQuery } from "../app/navigation";
import type { ContestSummary } from "./types";

/** Links a submission to its problem: in its contest, if it has one that the reader may see. */
export function ProblemLink({ submission }: { submission: Submission }) {
  const { contest_id: id, problem, problem_title: title } = submission;
  const page = id === null ? null : withQuery("/contests", { before: id + 1, limit: 1 });
  const contest = useResource<ContestSummary[]>(page).data?.find((each) => each.id === id);
  if (!contest) return <a href={path`/problems/${problem}`}>{title}</a>;
  return (
    <a href={path`/contests/${contest.slug}/problems/${problem}`}>
      {contest.title} · {title}
    </a>
  );
}
