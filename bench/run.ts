import { cpus } from "node:os";
import { choose } from "../src/common/flag-values.js";
import type { Measurement } from "./support.js";

const BENCHMARKS = [
  "scoring",
  "diagnose",
  "stdio",
  "http",
  "logs",
  "folders",
  "scaling",
  "largest-map",
  "sessions",
  "workers",
  "frame",
  "report",
  "training",
];

const asked = process.argv.slice(2).map((name) => choose("The benchmark", name, BENCHMARKS));
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log("| What | Baseline | Measured | Target | Figures |\n| --- | --- | --- | --- | --- |");
for (const name of asked.length > 0 ? asked : BENCHMARKS) {
  const { measure }: { measure(): Promise<Measurement[]> } = await import(`./${name}.js`);
  for (const line of await measure()) {
    const [baseline, measured] =
      "ratio" in line ? [line.baseline, `${Number(line.ratio.toPrecision(3))}×`] : ["", line.value];
    console.log(`| ${[line.what, baseline, measured, line.target ?? "", line.detail ?? ""].join(" | ")} |`);
  }
}
