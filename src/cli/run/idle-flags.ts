import { listed } from "../../common/text.js";
import { ALL_SETTINGS, isRead } from "../../conditions/condition.js";
import { type Arm, isSeeded, type Sweep } from "../../run/arms.js";

import { kindsOf } from "../setting-flags.js";
import { warn } from "../terminal.js";

/** Warns of each flag that was given and can change no agent's play. */
export function warnOfIdleFlags(
  flags: Sweep & { seed?: string },
  arms: readonly Arm[],
  place = "here",
): void {
  for (const setting of ALL_SETTINGS) {
    const { name, flag, readers, unread } = setting;
    if (flags[name] === undefined || arms.some(({ circumstances }) => isRead(setting, circumstances)))
      continue;
    if (setting.isAlwaysChecked) for (const given of [flags[name]].flat()) setting.parse(given, flag);
    const where = arms
      .filter(({ spec }) => readers.includes(spec.kind))
      .map((arm) => `${unread!(arm.circumstances)}`);
    const why =
      where.length > 0
        ? `it is not read ${listed([...new Set(where)], "or")}`
        : `only ${kindsOf(setting)} read it`;
    warn(`${flag} changes no agent's play ${place}: ${why}.`);
  }
  if (flags.seed !== undefined && !arms.some(isSeeded)) {
    warn("--seed changes nothing here: it drives only --suite fresh and the random baselines.");
  }
}
