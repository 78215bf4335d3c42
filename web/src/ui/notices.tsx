import type { ComponentChildren } from "preact";
import { shared } from "../lib/shared";
import { Icon, type IconName } from "./Icon";

export type Tone = "neutral" | "good" | "bad" | "warn" | "info" | "accent" | "modelled";

const ICONS: Partial<Record<Tone, IconName>> = {
  good: "check",
  bad: "alert",
  warn: "alert",
  accent: "bulb",
};
const TOAST_MILLISECONDS = 6000;
const READING_MILLISECONDS_PER_CHARACTER = 40;

interface TonedProps {
  tone?: Tone;
  children: ComponentChildren;
}

export function Badge({ tone = "neutral", title, children }: TonedProps & { title?: string }) {
  return (
    <span class={`badge ${tone}`} title={title}>
      {children}
    </span>
  );
}

export function Notice({ tone = "info", children }: TonedProps) {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : undefined}>
      <Icon name={ICONS[tone] ?? "info"} />
      <div class="grow">{children}</div>
    </div>
  );
}

const toasts = shared<{ message: string; tone: Tone }[]>([]);

/** Shows a message in the corner for a few seconds, and a long one for longer. */
export function toast(message: string, tone: Tone = "good"): void {
  const entry = { message, tone };
  toasts.set([...toasts.get().filter((other) => other.message !== message), entry]);
  const milliseconds = TOAST_MILLISECONDS + READING_MILLISECONDS_PER_CHARACTER * message.length;
  setTimeout(() => toasts.set(toasts.get().filter((other) => other !== entry)), milliseconds);
}

export function Toasts() {
  return (
    <div class="toasts no-print" aria-live="polite">
      {toasts.use().map(({ message, tone }) => (
        <Notice key={message} tone={tone}>
          {message}
        </Notice>
      ))}
    </div>
  );
}
