import type { Roofline } from "../api/results";
import type { SubmissionSummary } from "../api/types";
import { text } from "../catalogue/plots";
import { formatMetric, formatPercent } from "../lib/format";
import { durationText } from "../ui/figures";
import { logAxis } from "./axes";
import { Dot, Plot } from "./Plot";

export type Try = SubmissionSummary & { time_ns: number };

export function describeTry({ id, time_ns: time, timing }: Try): string {
  return `#${id}: ${durationText(time, timing)}`;
}

interface RooflineProps {
  roofline: Roofline;
  current: Try;
  earlier: Try[];
}

/**
 * The usual roofline plots operations a second. A problem with no arithmetic, such as a transpose,
 * would lie at zero on that axis, so it gets the same roof drawn in bytes a second.
 */
function viewOf(roofline: Roofline) {
  const { peak_bytes_per_second: bandwidth, peak_operations_per_second: peak } = roofline;
  return roofline.operations > 0
    ? {
        title: text.operationsAxis,
        unit: "FLOP/s",
        work: roofline.operations,
        roof: (intensity: number) => Math.min(peak, bandwidth * intensity),
      }
    : {
        title: text.bytesAxis,
        unit: "B/s",
        work: roofline.least_bytes,
        roof: (intensity: number) => Math.min(bandwidth, peak / intensity),
      };
}

export function RooflinePlot({ roofline, current, earlier }: RooflineProps) {
  const { title, unit, work, roof } = viewOf(roofline);
  const ridge = roofline.peak_operations_per_second / roofline.peak_bytes_per_second;
  const intensity = roofline.intensity || 0.1;
  const speed = (entry: Try) => work / (entry.time_ns * 1e-9);
  const speeds = [current, ...earlier].map(speed);
  const [least, most] = [Math.min(intensity, ridge / 12) / 3, Math.max(intensity * 3, ridge * 14)];
  const corners = [least, ridge, most];

  const x = logAxis(least, most, {
    title: text.intensityAxis,
    format: (value) => String(Number(value.toPrecision(2))),
  });
  if (!roofline.intensity) {
    x.ticks = x.ticks.filter((tick) => tick >= intensity);
    x.format = (value) => (value < 1 ? "0" : String(value));
  }
  const heights = [...speeds, ...corners.map(roof)];
  const y = logAxis(Math.min(...heights) / 2.5, Math.max(...heights) * 2.5, {
    title,
    format: (value) => formatMetric(value),
  });
  const legend: [string, string][] = [["current", text.thisOne]];
  if (earlier.length > 0) legend.push(["earlier", text.earlierTries]);
  legend.push([
    "roof",
    text.roofLegend({
      bandwidth: formatMetric(roofline.peak_bytes_per_second, "B/s"),
      peak: formatMetric(roofline.peak_operations_per_second, "FLOP/s"),
    }),
  ]);

  return (
    <Plot
      label={text.rooflineLabel({ share: formatPercent(roofline.share) })}
      x={x}
      y={y}
      legend={legend}
    >
      {(canvas) => {
        const outline = `M${corners.map((at) => `${canvas.x(at)} ${canvas.y(roof(at))}`).join("L")}`;
        const column = canvas.x(intensity);
        const height = canvas.y(speed(current));
        const toLeft = column > canvas.right - 110;
        return (
          <>
            <path class="under-roof" d={`${outline}V${canvas.bottom}H${canvas.left}z`} />
            <path class="roof" d={outline} />
            <path
              class="guide"
              d={`M${canvas.x(ridge)} ${canvas.y(roof(ridge))}V${canvas.bottom}`}
            />
            <text x={canvas.x(ridge) - 7} y={canvas.y(roof(ridge)) - 8} text-anchor="end">
              {text.memoryBound}
            </text>
            <text x={canvas.x(ridge) + 7} y={canvas.y(roof(ridge)) - 8}>
              {text.computeBound}
            </text>
            <path
              class="headroom"
              d={`M${column} ${canvas.y(Math.min(...speeds))}V${canvas.y(roof(intensity))}`}
            />
            {earlier.map((entry) => (
              <Dot
                key={entry.id}
                x={column}
                y={canvas.y(speed(entry))}
                look="earlier"
                title={describeTry(entry)}
              />
            ))}
            <Dot x={column} y={height} look="current" title={describeTry(current)} />
            <text
              class="callout"
              x={column + (toLeft ? -12 : 12)}
              y={height + 12}
              text-anchor={toLeft ? "end" : "start"}
            >
              {(current.timing === "modelled" ? "≈ " : "") + formatMetric(speed(current), unit)}
            </text>
          </>
        );
      }}
    </Plot>
  );
}
