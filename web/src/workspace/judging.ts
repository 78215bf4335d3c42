/** Sending a submission, and following it. The last one is still there after a reload. */

import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import { currentUser, offerSignIn } from "../api/identity";
import type { Inputs, Mode } from "../api/results";
import type { Submission } from "../api/types";
import { text } from "../catalogue/workspace";
import { useSubmission } from "../submissions/live";
import { messageOf } from "../ui/actions";
import { useDraft } from "./drafts";

export interface SubmissionRequest {
  problem: string;
  source: string;
  mode: Mode;
  language: string;
  device: string;
  inputs?: Inputs;
}

export interface JudgingOptions {
  /** Posts the request; to the practice route unless given. */
  send?: (request: SubmissionRequest) => Promise<{ id: number; duplicate?: boolean }>;
  onJudged?: (submission: Submission) => void;
}

interface Attempt {
  sending?: boolean;
  duplicate?: boolean;
  failure?: string;
}

const sendForPractice: NonNullable<JudgingOptions["send"]> = (request) =>
  api.post("/submissions", request);

export function useJudging(
  draft: string,
  compose: (mode: Mode) => SubmissionRequest,
  { send = sendForPractice, onJudged }: JudgingOptions,
) {
  const [id, setId] = useDraft(draft);
  const [attempt, setAttempt] = useState<Attempt>({});
  const live = useSubmission(currentUser.use() ? id : null);

  const unreported = useRef(false);
  useEffect(() => {
    if (!live.data || attempt.sending) return;
    if (live.data.status === "done" && unreported.current) onJudged?.(live.data);
    unreported.current = live.data.status !== "done";
  });

  async function start(mode: Mode) {
    if (attempt.sending) return;
    try {
      const request = compose(mode);
      const words = { title: text.signInToSend, note: text.draftIsSafe };
      if (!currentUser.get() && !(await offerSignIn(words))) return;
      setAttempt({ sending: true });
      const sent = await send(request);
      unreported.current = true;
      setId(String(sent.id));
      live.reload();
      setAttempt({ duplicate: sent.duplicate });
    } catch (thrown) {
      setAttempt({ failure: messageOf(thrown) });
    }
  }

  return { ...attempt, live, expected: id !== null, start };
}

export type Judging = ReturnType<typeof useJudging>;
