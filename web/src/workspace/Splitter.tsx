import { useState } from "preact/hooks";
import { store, stored } from "../lib/storage";

const LEAST = 20;
const MOST = 80;
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -2,
  ArrowUp: -2,
  ArrowRight: 2,
  ArrowDown: 2,
};

/** The first pane's size in percent, remembered under `name`. */
export function useSplit(name: string, initial: number): [number, (percent: number) => void] {
  const [percent, setPercent] = useState(() => Number(stored(name)) || initial);
  function resize(wanted: number) {
    const allowed = Math.min(MOST, Math.max(LEAST, wanted));
    store(name, String(allowed));
    setPercent(allowed);
  }
  return [percent, resize];
}

interface SplitterProps {
  label: string;
  orientation: "vertical" | "horizontal";
  value: number;
  onChange: (percent: number) => void;
}

/** The bar between two panes. It moves by dragging, or by the arrow keys. */
export function Splitter({ label, orientation, value, onChange }: SplitterProps) {
  function drag(event: PointerEvent, bar: HTMLElement) {
    const box = bar.parentElement?.getBoundingClientRect();
    if (!box || !bar.hasPointerCapture(event.pointerId)) return;
    const across = (event.clientX - box.left) / box.width;
    const down = (event.clientY - box.top) / box.height;
    onChange(100 * (orientation === "vertical" ? across : down));
  }
  return (
    <hr
      class={`splitter ${orientation}`}
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={Math.round(value)}
      aria-valuemin={LEAST}
      aria-valuemax={MOST}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => drag(event, event.currentTarget)}
      onKeyDown={(event) => onChange(value + (KEY_STEPS[event.key] ?? 0))}
    />
  );
}
