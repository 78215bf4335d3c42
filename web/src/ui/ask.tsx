/** A question that must be answered before something grave happens. */

import type { ComponentChildren } from "preact";
import { common } from "../catalogue/common";
import { shared } from "../lib/shared";
import { Dialog } from "./Dialog";

interface Question {
  title: string;
  /** What will happen, and what cannot be undone. */
  body: ComponentChildren;
  /** The words on the button that goes ahead. */
  confirm: string;
  cancel?: string;
}

const open = shared<(Question & { answer: (yes: boolean) => void }) | null>(null);

/** True if the reader goes ahead. The focus starts on "Close", so a stray Enter says no. */
export function ask(question: Question): Promise<boolean> {
  open.get()?.answer(false);
  return new Promise((resolve) => {
    function answer(yes: boolean) {
      open.set(null);
      resolve(yes);
    }
    open.set({ ...question, answer });
  });
}

export function OpenQuestion() {
  const question = open.use();
  if (!question) return null;
  const { title, body, confirm, cancel = common.cancel, answer } = question;
  return (
    <Dialog title={title} onClose={() => answer(false)}>
      <div class="stack user-text">{body}</div>
      <div class="row">
        <button type="button" class="button danger" onClick={() => answer(true)}>
          {confirm}
        </button>
        <button type="button" class="button" onClick={() => answer(false)}>
          {cancel}
        </button>
      </div>
    </Dialog>
  );
}
