/** Hooks that read from the server. <Loaded> draws what they return. */

import { useCallback, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type ApiError, api } from "./client";
import { currentUser, lapsed } from "./identity";

export interface Resource<Data> {
  data?: Data;
  error?: ApiError;
  /** Reads again, showing the present data meanwhile. */
  reload: () => void;
  /** Replaces the data with something newer, such as an event's. A read under way is dropped. */
  set: (data: Data) => void;
}

interface Answer<Data> {
  path?: string | null;
  data?: Data;
  error?: ApiError;
}

const withoutQuery = (path?: string | null) => path?.split("?")[0];

/**
 * GETs `path`, again whenever it or the user changes, and every `refresh` milliseconds if given.
 * A null path reads nothing. While only the query changes, the last answer stays in view.
 */
export function useResource<Data>(path: string | null, refresh?: number): Resource<Data> {
  const [answer, setAnswer] = useState<Answer<Data>>({});
  const [round, setRound] = useState(0);
  const reload = useCallback(() => setRound((last) => last + 1), []);
  const sets = useRef(0);
  const viewer = currentUser.use()?.id;

  useLayoutEffect(() => {
    if (path === null) return undefined;
    let wanted = true;
    let timer: number | undefined;
    async function read(from: string) {
      try {
        const setsBefore = sets.current;
        const data = await api.get<Data>(from);
        if (wanted && sets.current === setsBefore) setAnswer({ path, data });
      } catch (thrown) {
        const error = thrown as ApiError;
        // An outage or a lapsed sign-in is no reason to take away what the reader is looking at.
        const passing = [0, 401, 429].includes(error.status) || error.status >= 500;
        if (wanted)
          setAnswer((last) =>
            passing && last.path === path ? { ...last, error } : { path, error },
          );
      }
      if (wanted && refresh) timer = setTimeout(reload, refresh);
    }
    read(path);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, round, viewer, refresh, reload]);

  const { data, error } =
    withoutQuery(answer.path) === withoutQuery(path) ? answer : ({} as Answer<Data>);

  const signedInAgain = !lapsed.use() && error?.status === 401 && viewer !== undefined;
  useLayoutEffect(() => {
    if (signedInAgain) reload();
  }, [signedInAgain, reload]);

  function set(newer: Data) {
    if (answer.path === path) sets.current++;
    setAnswer({ path, data: newer });
  }
  return { data, error, reload, set };
}
