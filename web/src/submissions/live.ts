import { useEvents } from "../api/events";
import { type Resource, useResource } from "../api/resource";
import type { Submission } from "../api/types";

type Status = Pick<Submission, "status" | "stage" | "position">;

export interface LiveSubmission extends Resource<Submission> {
  connected: boolean;
}

/** A submission, kept up to date by the server's events until it is judged. */
export function useSubmission(id: string | null): LiveSubmission {
  const path = id === null ? null : `/submissions/${encodeURIComponent(id)}`;
  const resource = useResource<Submission>(path);
  const { data } = resource;
  const connected = useEvents<{ status: Status; done: Submission }>(
    data && data.status !== "done" ? `${path}/events` : null,
    {
      // The last status comes just before the whole result, which must not be missed.
      status: (status) => data && status.status !== "done" && resource.set({ ...data, ...status }),
      done: resource.set,
    },
  );
  return { ...resource, connected };
}
