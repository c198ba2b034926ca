import { Option } from "commander";
import { collect } from "../common/flag-values.js";
import { generatorExcluding } from "../suite/generate/exclusion.js";
import type { generateMap } from "../suite/generate/generate-map.js";
import { loadSuite } from "../suite/read-suite.js";

export function excludeOption(help: string): Option {
  return new Option("--exclude <suite>", `${help}, task names aside; may be repeated`).argParser(collect);
}

export function generatorOf(excludedSuites: readonly string[]): typeof generateMap {
  return generatorExcluding(excludedSuites.flatMap((suite) => loadSuite(suite).maps));
}
