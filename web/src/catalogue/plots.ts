import { catalogue } from "./catalogue";

export const text = catalogue({
  roofline: ["Roofline", "屋顶线"],
  rooflineLabel: [
    "Roofline plot: this submission reaches {share} of the limit.",
    "屋顶线图：本次提交达到理论极限的 {share}。",
  ],
  operationsAxis: ["Operations a second", "每秒运算次数"],
  bytesAxis: ["Bytes a second", "每秒字节数"],
  intensityAxis: ["Operations a byte", "每字节运算次数"],
  memoryBound: ["memory", "访存受限"],
  computeBound: ["compute", "计算受限"],
  roofLegend: ["Limits: {bandwidth}, {peak}", "极限：{bandwidth}、{peak}"],
  thisOne: ["This one", "本次提交"],
  earlierTries: ["Earlier tries", "此前的提交"],
  triesAxis: ["Accepted tries, in order", "通过的提交（按先后）"],
  shareAxis: ["Share of the roofline", "屋顶线占比"],
  triesLabel: ["Each try's share of the roofline: {shares}.", "各次提交的屋顶线占比：{shares}。"],
  record: ["Record", "纪录"],
  baseline: ["Baseline", "基线"],
  recordLabel: [
    "The record's history, in {count} {count|step|steps}.",
    "纪录的变化历史，共 {count} 次。",
  ],
});
