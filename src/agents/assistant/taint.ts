import { existsSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { packagePath } from "../../common/package.js";
import { expandHome } from "../../common/paths.js";
import { stringsIn } from "../../common/secrets.js";
import { listed, quote } from "../../common/text.js";
import { type Ending, endedBy } from "../../log/endings.js";
import { MANIFEST_NAME } from "../../log/location.js";
import type { SuiteRecord } from "../../log/records.js";
import type { ForeignCall, ToolCalls } from "./tool-calls.js";

const MOST_TOOLS_NAMED = 5;

/** Every log, suite and manifest holds this, wherever a copy lies. */
const OWN_CONTENT = /format\\*": ?\\*"forage-(log|map|run|trajectory)\/\d/;
const WORD = /[^\s"'`;|&<>(),=]+/g;

/** The tools of its own that an assistant may use. */
export type Allowance = "all" | readonly string[];

/** Judges an episode by the tools that were called in it. */
export class TaintCheck {
  private readonly guarded: string[];
  private readonly scratchPrefix = join(realpathSync(tmpdir()), "forage-");

  constructor(
    private readonly allowed: Allowance,
    logDir: string,
    suite: SuiteRecord | undefined,
  ) {
    const paths = [logDir, join(dirname(logDir), MANIFEST_NAME), packagePath(), suite?.source ?? ""];
    this.guarded = paths
      .filter((path) => isAbsolute(path))
      .flatMap((path) => (existsSync(path) ? [path, realpathSync(path)] : [path]));
  }

  endingOf({ foreign, foreignNames }: ToolCalls): Ending | undefined {
    const forbidden = foreignNames.filter((name) => this.allowed !== "all" && !this.allowed.includes(name));
    if (forbidden.length > 0)
      return endedBy(
        "tainted",
        `It called ${listed(forbidden.slice(0, MOST_TOOLS_NAMED).map(quote), "and")}.`,
      );
    const look = foreign.find((call) => this.touchesForage(call));
    return look && endedBy("tainted", `It reached for forage's own files with ${quote(look.name)}.`);
  }

  private touchesForage({ input, output }: ForeignCall): boolean {
    if (stringsIn(output).some((text) => OWN_CONTENT.test(text))) return true;
    // A folder's name may hold a space, so the text is searched whole as well as word by word.
    return stringsIn(input).some(
      (text) =>
        this.guarded.some((path) => path.includes(" ") && text.replaceAll("\\ ", " ").includes(path)) ||
        (text.match(WORD) ?? []).some((word) => this.isGuarded(word)),
    );
  }

  private isGuarded(word: string): boolean {
    // Every scratch folder lies equally deep, so any stands for the one that a relative path counted from.
    const path = resolve(`${this.scratchPrefix}any`, "work", expandHome(word.replace(/^\$\{?HOME\}?/, "~")));
    const within = this.guarded.filter((guarded) => `${path}${sep}`.startsWith(guarded + sep));
    // The temporary folder may itself lie in the package.
    const isScratch = (guarded: string): boolean =>
      path.startsWith(this.scratchPrefix) && this.scratchPrefix.startsWith(guarded + sep);
    return !within.every(isScratch);
  }
}
