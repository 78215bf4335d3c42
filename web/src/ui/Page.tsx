import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { common } from "../catalogue/common";

export function useTitle(title: string): void {
  useLayoutEffect(() => {
    document.title = `${title} · ${common.product}`;
  }, [title]);
}

interface HeadedProps {
  title: string;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** Gives the window its title and the page its one <h1>. */
export function Page({
  title,
  lead,
  actions,
  width,
  children,
}: HeadedProps & { width?: "narrow" | "medium" | "roomy" | "wide" }) {
  useTitle(title);
  return (
    <div class={`page ${width ?? ""}`}>
      <div class="page-head">
        <div>
          <h1>{title}</h1>
          {lead && <div class="lead">{lead}</div>}
        </div>
        {actions && <div class="row no-print">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

/** A part of a page under an <h2>. It is drawn as a card unless it is `plain`. */
export function Section({
  title,
  lead,
  actions,
  plain,
  children,
}: HeadedProps & { plain?: boolean }) {
  return (
    <section class={plain ? "stack" : "stack card"}>
      <div class="stack tight">
        <div class="row spread">
          <h2>{title}</h2>
          {actions && <div class="row no-print">{actions}</div>}
        </div>
        {lead && <div class="note">{lead}</div>}
      </div>
      {children}
    </section>
  );
}

export type Fact = [label: string, value: ComponentChildren];

/** Labelled values in a grid. One whose value is null, undefined or false is left out. */
export function Facts({ facts, large }: { facts: Fact[]; large?: boolean }) {
  return (
    <dl class={large ? "facts large" : "facts"}>
      {facts
        .filter(([, value]) => (value ?? false) !== false)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
