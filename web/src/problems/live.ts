import { path } from "../api/client";
import { useEvents } from "../api/events";
import { type Resource, useResource } from "../api/resource";
import type { Problem, ProblemEdition, Site } from "../api/types";
import { withQuery } from "../app/navigation";
import { site } from "../app/session";

/** A problem that is read again when it is mended. Meanwhile the site's workers are followed too. */
export function useProblem(slug: string, device: string): Resource<Problem> {
  const resource = useResource<Problem>(withQuery(path`/problems/${slug}`, { device }));
  const { data, reload } = resource;
  useEvents<{ site: Site; problem: ProblemEdition }>(
    data ? withQuery("/events", { problem: slug }) : null,
    {
      // A worker that comes or goes must not change the device that Submit sends to.
      site: (now) => site.set({ ...now, default_device: (site.get() ?? now).default_device }),
      problem: ({ revision }) => revision !== data?.revision && reload(),
    },
    { seldom: true },
  );
  return resource;
}
