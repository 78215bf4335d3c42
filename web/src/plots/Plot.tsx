/** The frame that every plot shares. It is drawn at its real size, so text never scales. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Axis } from "./axes";

const MARGIN = { top: 26, right: 16, bottom: 42, left: 66 };
const LEAST_TICK_GAP = { x: 64, y: 24 };

export interface Canvas {
  x: (value: number) => number;
  y: (value: number) => number;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

interface PlotProps {
  /** What the plot shows, in a sentence, for those who cannot see it. */
  label: string;
  x: Axis;
  y: Axis;
  height?: number;
  /** Each entry is a class of mark, and its meaning. */
  legend?: [look: string, meaning: string][];
  children: (canvas: Canvas) => ComponentChildren;
}

function useWidth() {
  const box = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return { box, width };
}

/** Every nth tick, so that no two labels touch. */
function thinned({ ticks, place }: Axis, length: number, gap: number): number[] {
  const [first = 0, second = 0] = ticks;
  const every = Math.ceil(gap / (length * (place(second) - place(first))));
  return ticks.length < 2 ? ticks : ticks.filter((_, index) => index % every === 0);
}

function Axes({ x, y, canvas }: { x: Axis; y: Axis; canvas: Canvas }) {
  const { left, right, top, bottom } = canvas;
  const anchor = (at: number) => (at > right - 20 ? "end" : "middle");
  return (
    <g>
      {thinned(y, bottom - top, LEAST_TICK_GAP.y).map((tick) => (
        <g key={tick}>
          <path class="grid" d={`M${left} ${canvas.y(tick)}H${right}`} />
          <text x={left - 8} y={canvas.y(tick) + 4} text-anchor="end">
            {y.format(tick)}
          </text>
        </g>
      ))}
      {thinned(x, right - left, LEAST_TICK_GAP.x).map((tick) => (
        <g key={tick}>
          <path class="axis" d={`M${canvas.x(tick)} ${bottom}v5`} />
          <text x={canvas.x(tick)} y={bottom + 18} text-anchor={anchor(canvas.x(tick))}>
            {x.format(tick)}
          </text>
        </g>
      ))}
      <path class="axis" d={`M${left} ${bottom}H${right}`} />
      <text class="axis-title" x={0} y={12}>
        {y.title}
      </text>
      <text class="axis-title" x={right} y={bottom + 37} text-anchor="end">
        {x.title}
      </text>
    </g>
  );
}

export function Plot({ label, x, y, height = 280, legend, children }: PlotProps) {
  const { box, width } = useWidth();
  const { left, top } = MARGIN;
  const right = width - MARGIN.right;
  const bottom = height - MARGIN.bottom;
  const canvas: Canvas = {
    x: (value) => left + x.place(value) * (right - left),
    y: (value) => bottom - y.place(value) * (bottom - top),
    left,
    right,
    top,
    bottom,
  };
  return (
    <figure ref={box} class="plot">
      <svg width="100%" height={height} role="img" aria-label={label}>
        {right > left && (
          <>
            <Axes x={x} y={y} canvas={canvas} />
            {children(canvas)}
          </>
        )}
      </svg>
      {legend && (
        <ul class="legend plain-list">
          {legend.map(([look, meaning]) => (
            <li key={look}>
              <i class={`swatch ${look}`} />
              {meaning}
            </li>
          ))}
        </ul>
      )}
    </figure>
  );
}

export function Dot(props: { x: number; y: number; look: string; title: string }) {
  return (
    <circle
      class={`dot ${props.look}`}
      cx={props.x}
      cy={props.y}
      r={props.look === "current" ? 6.5 : 4.5}
    >
      <title>{props.title}</title>
    </circle>
  );
}
