import { groupBy } from "../../common/group-by.js";
import { byText, printable } from "../../common/text.js";
import { isDefault } from "../../conditions/condition.js";
import type { Measures } from "../../evaluate/diagnose/measures.js";
import { settingsOf } from "../../evaluate/format/conditions.js";
import type { Group } from "../../evaluate/groups.js";
import type { Subject, Tally } from "../../evaluate/row.js";
import { compareWhole } from "../../evaluate/stats/compare.js";
import type { Contrast } from "./data.js";

const SWITCHED_OFF = ["null", "false", "off", "0"];

type Members = readonly (Subject & Tally & Measures)[];

/**
 * Each of an agent's conditions against the nearest plainer one. In a full sweep that is a change of one
 * setting, from its default.
 */
export function contrastsOf(groups: readonly Group[], rows: readonly Members[]): Contrast[] {
  const settings = settingsOf(groups);
  const keys = [...new Set(settings.flatMap((own) => [...own.keys()]))];
  const settingOf = (index: number, key: string): string => settings[index]!.get(key) ?? "null";
  const changed = (a: number, b: number): string[] =>
    keys.filter((key) => settingOf(a, key) !== settingOf(b, key));
  const plainness = settings.map(
    (_, index) =>
      keys.filter((key) => {
        const value = settingOf(index, key);
        return SWITCHED_OFF.includes(value) || isDefault(groups[index]!.condition, key);
      }).length,
  );
  const spelled = (index: number): string => keys.map((key) => settingOf(index, key)).join();

  return groupBy(groups.keys(), (index) => groups[index]!.agent).flatMap((indexes) => {
    const order = indexes.sort((a, b) => plainness[b]! - plainness[a]! || byText(spelled(a), spelled(b)));
    return order.flatMap((b, place) => {
      const nearest = order.slice(0, place).sort((x, y) => changed(x, b).length - changed(y, b).length);
      for (const a of nearest) {
        const comparison = compareWhole(rows[a]!, rows[b]!);
        if (!comparison) continue;
        const changes = changed(a, b).map((key) => `${key}: ${settingOf(a, key)} → ${settingOf(b, key)}`);
        return [{ a, b, change: printable(changes.join(", ")), comparison }];
      }
      return [];
    });
  });
}
