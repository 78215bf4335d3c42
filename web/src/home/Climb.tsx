import { text } from "../catalogue/home";

const LANES = 32;
const PITCH = 15;
const FLOOR = 300;
const RIDGE = 19;
const CEILING = 34;

const roofAt = (lane: number) => FLOOR - 40 - (FLOOR - 40 - CEILING) * Math.min(1, lane / RIDGE);

/** Rises in waves, and meets the roof at the last lane. */
function reachedAt(lane: number): number {
  const along = lane / (LANES - 1);
  return 0.3 + 0.7 * along ** 1.2 + 0.13 * Math.sin(lane * 0.62) * (1 - along);
}

/** An emblem, not data: the 32 lanes of a wave, climbing to a roofline. */
export function Climb() {
  const lanes = Array.from({ length: LANES }, (_, lane) => {
    const top = roofAt(lane) + 14;
    return { x: 8 + lane * PITCH, top, reached: FLOOR - (FLOOR - top) * reachedAt(lane) };
  });
  const right = 16 + (LANES - 1) * PITCH;
  return (
    <svg class="climb" viewBox={`0 0 ${right + 2} ${FLOOR + 6}`} aria-hidden="true">
      {lanes.map(({ x, top, reached }, lane) => (
        <g key={x}>
          <path class="climb-room" d={`M${x} ${FLOOR}V${top}`} />
          <path
            class="climb-lane"
            d={`M${x} ${FLOOR}V${reached}`}
            pathLength={1}
            style={{ "--delay": `${lane * 22}ms` }}
          />
        </g>
      ))}
      <path class="climb-roof" d={`M2 ${roofAt(-0.4)}L${8 + RIDGE * PITCH} ${CEILING}H${right}`} />
      <text x={right} y={CEILING - 12} text-anchor="end">
        {text.roofline}
      </text>
    </svg>
  );
}
