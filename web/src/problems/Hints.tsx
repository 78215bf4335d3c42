import { api, path } from "../api/client";
import type { Hints as OpenedHints, Problem } from "../api/types";
import { useUser } from "../app/session";
import { text } from "../catalogue/problems";
import { ActionButton } from "../ui/actions";
import { Prose } from "../ui/Prose";
import { Empty, SignInFirst } from "../ui/states";

export function Hints({
  problem,
  onChange,
}: {
  problem: Problem;
  onChange: (problem: Problem) => void;
}) {
  const { hints, hint_count: total } = problem;
  const user = useUser();
  if (total === 0) return <Empty icon="bulb" title={text.noHints} />;
  if (!user) return <SignInFirst title={text.signInForHints} />;

  async function openNext() {
    onChange({
      ...problem,
      ...(await api.post<OpenedHints>(path`/problems/${problem.slug}/hints`)),
    });
  }
  return (
    <>
      <p class="muted">{text.hintsLead}</p>
      <ol class="stack plain-list" aria-live="polite">
        {hints.map((hint, index) => (
          <li key={hint.text} class="hint">
            <h2>{text.hint({ number: index + 1 })}</h2>
            <Prose html={hint.html} />
          </li>
        ))}
      </ol>
      {hints.length < total && (
        <div>
          <ActionButton
            label={text.openHint({ number: hints.length + 1, total })}
            action={openNext}
          />
        </div>
      )}
    </>
  );
}
