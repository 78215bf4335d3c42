import type { Board, BoardRecord } from "../api/types";
import { text } from "../catalogue/plots";
import { formatInstant, formatTick } from "../lib/format";
import { durationText, timeTitle } from "../ui/figures";
import { linearAxis, logAxis } from "./axes";
import { Dot, Plot } from "./Plot";

const LEAST_SPAN_MILLISECONDS = 60_000;

/** The best time as it fell, against the baseline and the roofline. `records` run oldest first. */
export function RecordPlot({ records, board }: { records: BoardRecord[]; board: Board }) {
  const { timing } = board;
  const instants = records.map((record) => Date.parse(record.submitted_at));
  const start = Math.min(...instants);
  const span = Math.max(Math.max(...instants) - start, LEAST_SPAN_MILLISECONDS);
  const levels = [
    { look: "baseline", title: text.baseline, time: board.baseline?.time_ns ?? 0 },
    { look: "roof", title: text.roofline, time: board.roofline_ns ?? 0 },
  ].filter(({ time }) => time > 0);
  const times = [...records.map((record) => record.time_ns), ...levels.map(({ time }) => time)];

  const x = linearAxis(
    start - span * 0.08,
    start + span * 1.12,
    [0, 0.5, 1].map((part) => start + part * span),
    {
      title: "",
      format: (instant) => formatTick(instant, span),
    },
  );
  const y = logAxis(Math.min(...times) / 1.2, Math.max(...times) * 1.2, {
    title: timeTitle(timing),
    format: (time) => durationText(time, timing, 2),
  });
  const describe = (record: BoardRecord) =>
    `${record.display_name || record.username}: ${durationText(record.time_ns, timing)}, ${formatInstant(record.submitted_at)}`;
  const legend = levels.map(({ look, title }): [string, string] => [look, title]);

  return (
    <Plot
      label={text.recordLabel({ count: records.length })}
      x={x}
      y={y}
      height={230}
      legend={[["current", text.record], ...legend]}
    >
      {(canvas) => {
        const points = records.map((record) => ({
          record,
          x: canvas.x(Date.parse(record.submitted_at)),
          y: canvas.y(record.time_ns),
        }));
        const steps = points.map((point, index) =>
          index ? `H${point.x}V${point.y}` : `M${point.x} ${point.y}`,
        );
        return (
          <>
            {levels.map(({ look, time }) => (
              <path
                key={look}
                class={look}
                d={`M${canvas.left} ${canvas.y(time)}H${canvas.right}`}
              />
            ))}
            <path class="trend" d={`${steps.join("")}H${canvas.right}`} />
            {points.map(({ record, ...point }) => (
              <Dot
                key={record.submission_id}
                {...point}
                look={record === records.at(-1) ? "current" : "earlier"}
                title={describe(record)}
              />
            ))}
          </>
        );
      }}
    </Plot>
  );
}
