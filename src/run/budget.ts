import { loadListPrice } from "../agents/price-table.js";
import { InputError } from "../common/errors.js";
import { counted, listed, printable } from "../common/text.js";
import { hasUnknownCost } from "../evaluate/costs.js";
import { dollars } from "../evaluate/format/wording.js";
import { evaluateLog } from "../evaluate/from-logs.js";
import type { Row } from "../evaluate/row.js";
import { costOf, roundDollars, tokensIn } from "../log/cost.js";
import { isLimit, type LoggedEnding } from "../log/endings.js";
import { logPath } from "../log/location.js";
import { readLog } from "../log/reader.js";
import type { Spending } from "../log/records.js";
import type { Arm } from "./arms.js";
import type { RunFolder } from "./folder.js";
import type { Job } from "./job.js";
import { episodesOf } from "./played.js";

/** On all that a folder's runs spend. */
export interface Caps {
  tokenBudget: number | undefined;
  costBudget: number | undefined;
}

/** Counts what a folder has spent, on attempts that were cut short too, and stops the run at a cap. */
export class Budget {
  private readonly stopped = new AbortController();
  readonly signal = this.stopped.signal;
  private tokens = 0;
  private dollars = 0;
  /** An agent that turned out to tell no cost. */
  private uncounted: string | undefined;

  constructor(
    private readonly folder: RunFolder,
    private readonly caps: Caps,
    tell: (message: string) => void,
  ) {
    if (caps.tokenBudget === undefined && caps.costBudget === undefined) return;
    let unknown = 0;
    for (const path of folder.logs.values()) {
      for (const episode of readLog(path).history?.episodes ?? []) {
        const { cost_usd } = costOf(episode);
        this.spend({ ...episode.usage, cost_usd: cost_usd ?? 0 });
        if (cost_usd === null && (episode.actions.length > 0 || tokensIn(episode.usage) > 0)) unknown += 1;
      }
    }
    if (caps.costBudget !== undefined && unknown > 0)
      tell(`warning: --cost-budget leaves out ${counted(unknown, "earlier episode")} of unknown cost.`);
  }

  spend(spent: Spending): void {
    this.tokens += tokensIn(spent);
    this.dollars = roundDollars(this.dollars + (spent.cost_usd ?? 0));
    if (this.isOutOfTokens || this.isOutOfDollars) this.stopped.abort();
  }

  /** Only an episode shows whether an agent really tells its cost. One that does not would never be stopped. */
  checkEpisode({ agent, session }: Job, { fault }: LoggedEnding): void {
    if (this.caps.costBudget === undefined || agent.kind === "baseline" || fault) return;
    const { episodes } = evaluateLog({ path: logPath(this.folder.logDir, session), wasNamed: true });
    if (!episodes.some(({ row }) => escapesBudget(row))) return;
    this.uncounted ??= agent.label;
    this.stopped.abort();
  }

  /** Why it stopped the run, if it did. `undone` is such as "3 episodes left". */
  explain(undone: string): string | undefined {
    const { tokenBudget, costBudget } = this.caps;
    if (this.isOutOfTokens)
      return `--token-budget ${tokenBudget} is used up, with ${this.tokens} tokens spent and ${undone}. Raise it to resume.`;
    if (this.isOutOfDollars)
      return `--cost-budget ${costBudget} is used up, with ${dollars(this.dollars)} spent and ${undone}. Raise it to resume.`;
    return this.uncounted && `Stopped with ${undone}: ${cannotCap([this.uncounted])}`;
  }

  private get isOutOfTokens(): boolean {
    return this.tokens >= (this.caps.tokenBudget ?? Number.POSITIVE_INFINITY);
  }

  private get isOutOfDollars(): boolean {
    return this.dollars >= (this.caps.costBudget ?? Number.POSITIVE_INFINITY);
  }
}

/** Refuses `--cost-budget` for arms whose cost cannot be known, by their names or by what they have played. */
export async function requireKnownCosts(arms: readonly Arm[], folder: RunFolder): Promise<void> {
  const labels = new Set<string>();
  for (const arm of new Set(arms)) {
    if (arm.spec.kind !== "baseline" && !(await isCostKnown(arm, folder))) labels.add(arm.spec.label);
  }
  if (labels.size > 0) throw new InputError(`Nothing was played: ${cannotCap([...labels])}`);
}

async function isCostKnown(arm: Arm, folder: RunFolder): Promise<boolean> {
  const { billing } = arm.agent;
  const rows = episodesOf(arm, folder).map(({ row }) => row);
  const uncounted = rows.filter(escapesBudget);
  if (uncounted.length > 0 && rows.every((row) => tokensIn(row) === 0 && typeof row.cost_usd !== "number"))
    return false;
  if (arm.flags.price !== undefined) return true;
  if (uncounted.some((row) => tokensIn(row) > 0)) return false;
  if (billing?.mayReport) return true;
  const listPrice = await loadListPrice(billing);
  // An assistant that chooses its own model names it only once it plays.
  return listPrice !== undefined && (!billing?.model || listPrice({ input_tokens: 1 }) !== undefined);
}

/** An agent that was stopped had no chance to tell its cost, and may well tell the next. */
function escapesBudget(row: Row): boolean {
  const wasStopped = row.fault !== undefined || (isLimit(row.failure) && tokensIn(row) === 0);
  return hasUnknownCost(row) && !wasStopped;
}

function cannotCap(labels: readonly string[]): string {
  return (
    `--cost-budget cannot cap ${listed(labels.map(printable), "and")}, whose cost is unknown. ` +
    "Give --price INPUT,CACHED,OUTPUT in dollars for a million tokens, and see that the agent reports its tokens."
  );
}
