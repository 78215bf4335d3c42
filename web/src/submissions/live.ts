import { useEvents } from "../api/events";
import { type Resource, useResource } from "../api/resource";
import type { Submission } from "../api/types";

type Status = Pick<Submission, "status" | "stage" | "position" | "waits_for" | "rejudging">;

export interface LiveSubmission extends Resource<Submission> {
  connected: boolean;
}

export function isPending({ status, rejudging }: Status): boolean {
  return status !== "done" || rejudging;
}

/** A submission, kept up to date by the server's events, also when it is judged again. */
export function useSubmission(id: string | null): LiveSubmission {
  const path = id === null ? null : `/submissions/${encodeURIComponent(id)}`;
  const resource = useResource<Submission>(path);
  const { data } = resource;
  const connected = useEvents<{ status: Status; done: Submission }>(
    data ? `${path}/events?stay=true` : null,
    {
      // The last status comes just before the whole result, which must not be missed.
      status: (status) => data && isPending(status) && resource.set({ ...data, ...status }),
      done: resource.set,
    },
    { seldom: data && !isPending(data) },
  );
  return { ...resource, connected };
}
