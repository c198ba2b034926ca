import { writeFileSync } from "node:fs";
import { packagePath } from "../src/common/package.js";
import { SHIPPED_SUITES } from "../src/suite/read-suite.js";
import { shippedSuiteText } from "./suites/shipped.js";

for (const name of SHIPPED_SUITES) {
  const path = packagePath("episodes", `${name}.jsonl`);
  writeFileSync(path, shippedSuiteText(name));
  console.error(`Wrote ${path}`);
}
