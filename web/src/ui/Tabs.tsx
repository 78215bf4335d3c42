import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

export interface Tab<Id extends string = string> {
  id: Id;
  title: ComponentChildren;
}

interface LinkTabsProps {
  label: string;
  tabs: (Tab & { href: string })[];
  current: string;
}

/** Tabs that are links, for views that deserve an address. */
export function LinkTabs({ label, tabs, current }: LinkTabsProps) {
  return (
    <nav class="tabs no-print" aria-label={label}>
      {tabs.map(({ id, title, href }) => (
        <a key={id} class="tab" href={href} aria-current={id === current ? "page" : undefined}>
          {title}
        </a>
      ))}
    </nav>
  );
}

interface TabsProps<Id extends string> {
  label: string;
  tabs: Tab<Id>[];
  current: Id;
  onChange: (id: Id) => void;
  /** The current tab's panel. */
  children: ComponentChildren;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** Tabs over a panel of the same page. The arrow keys move between them. */
export function Tabs<Id extends string>({
  label,
  tabs,
  current,
  onChange,
  children,
}: TabsProps<Id>) {
  const prefix = useId();
  function step(event: KeyboardEvent, index: number) {
    const distance = STEPS[event.key];
    const target = distance && tabs.at((index + distance) % tabs.length);
    if (!target) return;
    onChange(target.id);
    document.getElementById(prefix + target.id)?.focus();
  }
  return (
    <>
      <div class="tabs" role="tablist" aria-label={label}>
        {tabs.map(({ id, title }, index) => (
          <button
            key={id}
            id={prefix + id}
            type="button"
            class="tab"
            role="tab"
            aria-selected={id === current}
            tabIndex={id === current ? 0 : -1}
            onClick={() => onChange(id)}
            onKeyDown={(event) => step(event, index)}
          >
            {title}
          </button>
        ))}
      </div>
      <div class="tab-panel stack" role="tabpanel" aria-labelledby={prefix + current} tabIndex={0}>
        {children}
      </div>
    </>
  );
}
