import { InputError } from "../common/errors.js";
import { printable } from "../common/text.js";
import { type Condition, SESSION_SETTINGS } from "../conditions/condition.js";
import type { HeaderRecord } from "../log/records.js";
import type { Setup } from "./setup.js";

/** Refuses to go on with a named session under other flags than it was begun with. */
export function requireSameSetup(header: HeaderRecord, setup: Setup): void {
  const changes = differences(header, setup);
  if (changes.length === 0) return;
  throw new InputError(
    `The session "${header.session}" was begun with other settings: ${printable(changes.join("; "))}. ` +
      "Use those again, or choose another session name.",
  );
}

/** How a session's header differs from what the flags ask for now, a phrase for each difference. */
function differences(header: HeaderRecord, setup: Setup): string[] {
  const found: string[] = [];
  const compare = (flag: string, logged: unknown, asked: unknown): void => {
    const show = (value: unknown): string => (value == null || value === "" ? "not set" : String(value));
    if (show(logged) !== show(asked)) found.push(`${flag} was ${show(logged)}, and is now ${show(asked)}`);
  };
  if (header.condition.suite !== setup.condition.suite) {
    const describe = ({ suite, condition }: Setup): string => `${suite.name} (content ${condition.suite})`;
    compare("--suite", describe(header), describe(setup));
  }
  for (const setting of SESSION_SETTINGS) {
    const key = setting.key as keyof Condition;
    if (key !== "suite") compare(setting.flag, header.condition[key], setup.condition[key]);
  }
  compare("--limit", header.suite.limit, setup.suite.limit);
  compare("--map", header.suite.ids?.toSorted().join(), setup.suite.ids?.toSorted().join());
  compare("--player", header.player, setup.player);
  if (setup.seed !== undefined) compare("--seed", header.seed, setup.seed);
  if (setup.agent !== undefined) compare("--agent-name", header.agent, setup.agent);
  return found;
}
