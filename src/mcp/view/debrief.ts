import { groupBy } from "../../common/group-by.js";
import { counted, listed } from "../../common/text.js";
import { concludeFrom } from "../../evaluate/diagnose/advice.js";
import { CAUSES, cautionFor, STAGES, STEP_FIGURES } from "../../evaluate/diagnose/causes.js";
import { diagnose } from "../../evaluate/diagnose/diagnose.js";
import { findErrors } from "../../evaluate/diagnose/errors.js";
import { type Measures, measure } from "../../evaluate/diagnose/measures.js";
import type { Finish } from "../../evaluate/diagnose/shortest-finish.js";
import type { Episode } from "../../log/episode.js";
import type { History } from "../../log/history.js";
import { traceOf } from "../../trace/trace.js";
import type { Debrief } from "./state.js";

type Findings = Debrief["findings"];

const debriefs = new WeakMap<Episode, Debrief>();

/** The diagnosis of an ended episode, in words for whoever watched it. It reads only what was observed. */
export function debriefOf(history: History, episode: Episode): Debrief {
  if (!debriefs.has(episode)) debriefs.set(episode, diagnoseEpisode(history, episode));
  return debriefs.get(episode)!;
}

function diagnoseEpisode(history: History, episode: Episode): Debrief {
  const steps = episode.actions.length;
  if (steps === 0) return { findings: [] };
  const { measures, finish } = measure(episode);
  const who = isOwn(episode) ? "You" : episode.playedByHand ? "You and the model" : "The model";
  const findings = [
    ...describeSteps(who, measures, finish),
    ...describeErrors(episode),
    ...(isOwn(episode) ? describeHabit(history, episode) : []),
  ];
  if (!finish?.actions.length) return { findings };
  const taken = traceOf(episode).cellsAt(measures.search_steps!, steps);
  return { findings, finish: { taken, shortest: finish.cells } };
}

/** Whether it has ended, and a person made every one of its moves. */
function isOwn({ isOpen, stints }: Episode): boolean {
  return !isOpen && stints.length === 1 && stints[0]!.byHand;
}

function describeSteps(who: string, measures: Measures, finish: Finish | undefined): Findings {
  const { stage, search_steps: search, detour_steps: detours } = measures;
  const findings: Findings = stage ? [["Stopped", `${who} ${STAGES[stage].meaning}.`]] : [];
  if (search !== null) {
    findings.push(
      ["Search", `${counted(search, "step")}, ${STEP_FIGURES.search_steps.meaning}.`],
      ["Finish", describeFinish(measures, finish)],
    );
  }
  const wasted = `${counted(detours, "step")} ${STEP_FIGURES.detour_steps.meaning} (a new place, or a task done).`;
  return [
    ...findings,
    ["Detours", detours === 0 ? "None: each new place or task was reached by the shortest way." : wasted],
  ];
}

function describeFinish({ stage, finish_steps }: Measures, finish: Finish | undefined): string {
  const taken = finish_steps!;
  const more = `${counted(taken, "step")} more${stage ? ", without a win" : ""}.`;
  if (!finish) return `${more} There were too many tasks to work out the shortest.`;
  const fewest = finish.actions.length;
  if (fewest === 0) return "None was needed: the step that ended the search also won.";
  if (!stage && taken === fewest) return `${more} No way known by then was shorter.`;
  const before = finish.tasks.slice(0, -1);
  const order = before.length > 1 ? ", in that order" : "";
  const way = before.length > 0 ? `by way of ${listed(before, "and")}${order}` : "straight to the goal";
  const luck = !stage && taken < fewest ? " A shorter one came to light later." : "";
  return `${more} The shortest way known by then took ${fewest}, ${way}.${luck}`;
}

/** Only the causes that the log tells. One map has too few errors to fit any other. */
function describeErrors(episode: Episode): Findings {
  const errors = findErrors(episode);
  const told = groupBy(
    errors.flatMap(({ cause }) => cause ?? []),
    (cause) => cause,
  ).map((same) => `${same.length} of ${errors.length} ${CAUSES[same[0]!].meaning}`);
  if (told.length === 0) return [];
  return [["Errors", `${listed(told, "and")}.`]];
}

/** What the person's errors look like, over all the maps that they have played alone up to this one. */
function describeHabit({ episodes }: History, episode: Episode): Findings {
  const own = episodes.slice(0, episode.number).filter(isOwn);
  const { findings } = diagnose(own.map((play) => ({ row: play.score(), play: () => play })));
  const { sentence } = concludeFrom(findings, "person");
  const isFitted = findings.main_cause && CAUSES[findings.main_cause].isFitted;
  const label = own.length === 1 ? "Pattern" : `Pattern in ${own.length} maps`;
  return [[label, isFitted ? `${sentence} ${cautionFor("you")}` : sentence]];
}
