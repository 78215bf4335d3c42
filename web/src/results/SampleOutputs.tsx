import type { Case, Value } from "../api/results";
import { text } from "../catalogue/results";
import { Scrollable } from "../ui/Table";
import { formatValue } from "./Mismatch";

interface GridProps {
  label: string;
  values: Value[];
  shape: number[];
  differs?: (index: number) => boolean;
}

function Grid({ label, values, shape, differs }: GridProps) {
  const columns = shape.length > 1 ? shape.at(-1) : undefined;
  return (
    <div class="stack tight">
      <p class="note">{label}</p>
      <Scrollable class="output mono" label={label}>
        <div class={columns ? "values matrix" : "values"} style={{ "--columns": columns }}>
          {values.map((value, index) =>
            differs?.(index) ? (
              <mark>{formatValue(value)}</mark>
            ) : (
              <span>{formatValue(value)}</span>
            ),
          )}
        </div>
      </Scrollable>
    </div>
  );
}

/** Each output of a Run, beside what the reference computed. */
export function SampleOutputs({ sample }: { sample: Case }) {
  return (
    <>
      {Object.entries(sample.outputs ?? {}).map(([name, { shape, got, expected }]) => {
        // Only the judge knows each element's allowed error; the failing one's is a fair guide.
        const allowed = Number(sample.allowed) || 0;
        const differs = (index: number) =>
          sample.output === name &&
          !(Math.abs(Number(got[index]) - Number(expected[index])) <= allowed);
        return (
          <div key={name} class="columns small">
            <Grid label={`${text.got}: ${name}`} values={got} shape={shape} differs={differs} />
            <Grid label={`${text.expected}: ${name}`} values={expected} shape={shape} />
          </div>
        );
      })}
    </>
  );
}
