import { useEffect } from "preact/hooks";
import { useResource } from "../api/resource";
import type { SubmissionSummary } from "../api/types";
import { useQuery, withQuery } from "../app/navigation";
import { useUser } from "../app/session";
import { Loaded, SignInFirst } from "../ui/states";
import { LIST_PAGE, OlderPager } from "../ui/Table";
import { SubmissionTable } from "./SubmissionTable";

const PENDING_REFRESH_MILLISECONDS = 2000;

/** The reader's submissions, to one problem or to all. */
export function OwnSubmissions({ problem }: { problem?: string }) {
  const [{ before, mode }] = useQuery();
  const user = useUser();
  const list = useResource<SubmissionSummary[]>(
    user && withQuery("/submissions", { problem, mode, before, limit: LIST_PAGE }),
  );
  const { data, reload } = list;
  useEffect(() => {
    if (!data?.some(({ status }) => status !== "done")) return undefined;
    const timer = setInterval(reload, PENDING_REFRESH_MILLISECONDS);
    return () => clearInterval(timer);
  }, [data, reload]);

  if (!user) return <SignInFirst />;
  return (
    <Loaded resource={list}>
      {(rows) => (
        <div class="stack">
          <SubmissionTable rows={rows} hideProblem={Boolean(problem)} />
          <OlderPager rows={rows} />
        </div>
      )}
    </Loaded>
  );
}
