import type { Case, MismatchMap, Value } from "../api/results";
import { text } from "../catalogue/results";
import { formatNumber, formatShape } from "../lib/format";
import { Facts } from "../ui/Page";

const CELL_KINDS = [
  { mark: "x", name: "wrong" },
  { mark: ".", name: "right" },
  { mark: "?", name: "unchecked" },
] as const;
const MAP_WIDTH = 320;
const MAP_HEIGHT = 150;
const LARGEST_CELL = 22;

/** Enough digits to tell two float32 values apart, and no more than that takes. */
export function formatValue(value: Value | undefined): string | undefined {
  if (typeof value !== "number" || Number.isInteger(value)) return value?.toString();
  const candidates = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return String(candidates.find((short) => Math.fround(short) === Math.fround(value)) ?? value);
}

function MapPlot({ map, label }: { map: MismatchMap; label: string }) {
  const width = Math.min(LARGEST_CELL, Math.floor(MAP_WIDTH / map.columns));
  const height =
    map.rows === 1
      ? LARGEST_CELL
      : Math.min(LARGEST_CELL, Math.max(5, Math.floor(MAP_HEIGHT / map.rows)));
  const across = map.rows === 1 ? width : Math.min(width, height);
  const down = map.rows === 1 ? height : across;
  const square = (index: number) =>
    `M${(index % map.columns) * across} ${Math.floor(index / map.columns) * down}h${across - 1}v${down - 1}h${1 - across}z`;
  const cellsOf = (mark: string) =>
    [...map.cells].map((cell, index) => (cell === mark ? square(index) : "")).join("");
  const size = { width: map.columns * across, height: map.rows * down };
  return (
    <div class="stack tight">
      <svg
        class="mismatch-map"
        role="img"
        aria-label={label}
        {...size}
        viewBox={`0 0 ${size.width} ${size.height}`}
      >
        {CELL_KINDS.map(({ mark, name }) => (
          <path key={name} class={`cell-${name}`} d={cellsOf(mark)} />
        ))}
      </svg>
      <ul class="legend plain-list">
        {CELL_KINDS.filter(({ mark }) => map.cells.includes(mark)).map(({ name }) => (
          <li key={name}>
            <i class={`swatch cell-${name}`} />
            {text[name]}
          </li>
        ))}
      </ul>
    </div>
  );
}

/** One wrong element, got against expected, beside a map of all the wrong ones. */
export function Mismatch({ failed }: { failed: Case }) {
  const { output = "", wrong, checked, allowed } = failed;
  const place = (failed.position ?? [failed.index]).map((index) => `[${index}]`).join("");
  const code = (value?: string, tone = "") => value && <code class={`toned ${tone}`}>{value}</code>;
  return (
    <div class="mismatch">
      <div class="stack tight">
        <h3>
          {text.failedCase({ name: failed.name })}{" "}
          <span class="note">{formatShape(failed.shape)}</span>
        </h3>
        <Facts
          facts={[
            [text.element, failed.index !== undefined && code(output + place)],
            [text.got, code(formatValue(failed.got), "bad")],
            [text.expected, code(formatValue(failed.expected), "good")],
            [
              text.allowed,
              code(typeof allowed === "number" ? String(Number(allowed.toPrecision(2))) : allowed),
            ],
          ]}
        />
        {wrong !== undefined && checked !== undefined && (
          <p class="note">
            {text.wrongCount({ wrong: formatNumber(wrong), checked: formatNumber(checked) })}
          </p>
        )}
      </div>
      {failed.map && <MapPlot map={failed.map} label={text.mapLabel({ output })} />}
    </div>
  );
}
