import type { VNode } from "preact";
import { useReport } from "../store.js";
import { Demands } from "./demands.js";
import { Differences } from "./differences.js";
import { Fits } from "./fits.js";
import { Leaderboard } from "./leaderboard.js";
import { Tokens } from "./tokens.js";

export function ResultsView(): VNode {
  const { contrasts } = useReport();
  return (
    <>
      <Leaderboard />
      <Fits />
      {contrasts.length > 0 && <Differences title="What each condition changed" contrasts={contrasts} />}
      <Demands />
      <Tokens />
    </>
  );
}
