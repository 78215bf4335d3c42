/** Source to read, not to edit. It shows at once, and gains its colours when the grammars load. */

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { useLazy } from "../lib/lazy";
import { Scrollable } from "../ui/Table";
import { type Mark, SEVERITY_TONES, splitLines } from "./marks";
import type { Token } from "./syntax";

const loadSyntax = () => import("./syntax");

export function useTokens(source: string, language: string): Token[][] {
  const { module } = useLazy(loadSyntax);
  return useMemo(() => {
    const lines = splitLines(source.trimEnd());
    return (
      module?.tokenize(lines.join("\n"), language) ?? lines.map((text) => [{ text, kind: "" }])
    );
  }, [module, source, language]);
}

export function Code({ tokens }: { tokens: Token[] }) {
  return (
    <code class="code">
      {tokens.map(({ text, kind }) =>
        kind ? <span style={{ color: `var(--code-${kind})` }}>{text}</span> : text,
      )}
    </code>
  );
}

interface ListingProps {
  label: string;
  source: string;
  language: string;
  marks?: Mark[];
  selected?: number;
  /** Drawn to the left of each line's number. */
  gutter?: (line: number) => ComponentChildren;
}

export function Listing({ label, source, language, marks = [], selected, gutter }: ListingProps) {
  const lines = useTokens(source, language).map((tokens, index) => ({ tokens, line: index + 1 }));
  return (
    <Scrollable class="listing" label={label}>
      {lines.map(({ tokens, line }) => (
        <div
          key={line}
          class={line === selected ? "listing-line selected" : "listing-line"}
          data-line={line}
        >
          {gutter?.(line)}
          <span class="line-number">{line}</span>
          <div class="grow">
            <Code tokens={tokens} />
            {marks
              .filter((mark) => mark.line === line)
              .map(({ severity, title, message }) => (
                <p key={message} class={`line-finding ${SEVERITY_TONES[severity]}`}>
                  <strong>{title}</strong> {message}
                </p>
              ))}
          </div>
        </div>
      ))}
    </Scrollable>
  );
}
