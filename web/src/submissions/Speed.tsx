/** How fast an accepted submission is: its figures, and its place under the roofline. */

import type { Roofline } from "../api/results";
import type { Submission, SubmissionSummary } from "../api/types";
import { common } from "../catalogue/common";
import { text } from "../catalogue/submissions";
import { formatDuration, formatMetric, formatNumber, formatPercent } from "../lib/format";
import { useLazy } from "../lib/lazy";
import type { Try } from "../plots/RooflinePlot";
import type { Thresholds } from "../results/Headline";
import { Facts, Section } from "../ui/Page";
import { Loading } from "../ui/states";

const loadPlots = () =>
  Promise.all([import("../plots/RooflinePlot"), import("../plots/TriesPlot")]);

export function SpeedFacts({ submission }: { submission: Submission }) {
  const { spread, runs, score, timing } = submission;
  const roofline = submission.profile?.roofline;
  const about = timing === "modelled" ? "≈ " : "";
  const measured = runs ? text.spreadOf({ spread: formatPercent(spread ?? 0, 2), runs }) : null;
  const rate = (value: number | undefined, unit: string) =>
    value ? about + formatMetric(value, unit) : null;
  return (
    <Facts
      facts={[
        [text.spread, timing === "modelled" ? text.noSpread : measured],
        [common.score, score !== null && formatNumber(score, 1)],
        [text.rooflineTime, roofline && formatDuration(roofline.roofline_ns)],
        [text.bandwidth, rate(roofline?.bytes_per_second, "B/s")],
        [text.arithmetic, rate(roofline?.operations_per_second, "FLOP/s")],
      ]}
    />
  );
}

interface SpeedPlotsProps {
  current: Try;
  roofline: Roofline;
  /** The author's earlier submissions to this problem, newest first. */
  history: SubmissionSummary[];
  thresholds?: Thresholds;
}

export function SpeedPlots({ current, roofline, history, thresholds }: SpeedPlotsProps) {
  const { module } = useLazy(loadPlots);
  if (!module) return <Loading />;
  const [{ RooflinePlot }, { TriesPlot }] = module;
  const earlier = history
    .filter((other): other is Try => other.time_ns !== null && other.outdated === current.outdated)
    .reverse();
  return (
    <div class="columns">
      <Section title={text.roofline} lead={text.rooflineLead}>
        <RooflinePlot roofline={roofline} current={current} earlier={earlier} />
      </Section>
      <Section title={text.tries} lead={text.triesLead}>
        <TriesPlot tries={[...earlier, current]} thresholds={thresholds} />
      </Section>
    </div>
  );
}
