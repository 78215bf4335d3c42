import { useLayoutEffect, useRef } from "preact/hooks";

/** Without KaTeX the formulas stay readable as TeX, so a failed load needs no message. */
async function typeset(formulas: HTMLElement[]): Promise<void> {
  const katex = await import("katex").catch(() => null);
  for (const formula of formulas) {
    katex?.default.render(formula.textContent ?? "", formula, {
      displayMode: formula.classList.contains("display"),
      throwOnError: false,
      errorColor: "var(--bad)",
      strict: false,
      maxSize: 20,
    });
  }
}

/**
 * Markdown that the server has made into HTML, in which an author's own markup is already text.
 * This is the only place where the app parses HTML.
 */
export function Prose({ html }: { html: string }) {
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = root.current;
    if (!element) return;
    element.innerHTML = html;
    for (const box of element.querySelectorAll<HTMLElement>("pre, table, .math.display")) {
      box.tabIndex = 0;
    }
    const formulas = [...element.querySelectorAll<HTMLElement>(".math")];
    if (formulas.length > 0) typeset(formulas);
  }, [html]);
  return <div ref={root} class="prose" />;
}
