// How the benchmarks in this folder speak. A missed target fails the run.

export function target(isMet, sentence) {
  console.log(`${isMet ? "ok    " : "MISSED"} ${sentence}`);
  if (!isMet) process.exitCode = 1;
}

export function figure(sentence) {
  console.log(`       ${sentence}`);
}

export function quantile(values, share) {
  return [...values].sort((one, other) => one - other)[Math.floor(share * (values.length - 1))];
}
