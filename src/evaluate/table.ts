import stringWidth from "string-width";
import { counted, printable } from "../common/text.js";
import type { Group } from "./groups.js";

/** The scores as a person reads them, in 80 columns. */
export function formatTable(groups: readonly Group[]): string {
  const percent = (value: number | null): string => (value === null ? "N/A" : `${(value * 100).toFixed(1)}%`);
  const line = (name: string, cells: string[]): string =>
    name + " ".repeat(Math.max(0, 25 - stringWidth(name))) + cells.map((cell) => cell.padStart(11)).join("");
  const lines = [line("agent", ["episodes", "success", "budget", "explore", "exploit"])];
  for (const group of groups) {
    const figures = [
      group.success,
      group.budget_used,
      group.exploration_error_rate,
      group.exploitation_error_rate,
    ];
    lines.push(line(printable(group.agent), [String(group.episodes), ...figures.map(percent)]));
    if (group.ended_early > 0) lines.push(`  ${counted(group.ended_early, "episode")} ended early`);
  }
  return `${lines.join("\n")}\n`;
}
