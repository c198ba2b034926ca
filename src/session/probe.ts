import { didYouMean, quote } from "../common/text.js";
import type { Game } from "../worlds/game.js";
import { type Knowledge, NOWHERE } from "../worlds/knowledge.js";
import { MAX_MAP_SIDE } from "../worlds/map.js";
import { summarize, summarizeTask } from "../worlds/summary.js";
import { drawKnownMap } from "./text-map.js";

export const MAX_QUERIES = 32;
const MAX_ANSWER_CHARACTERS = 1_000_000;

/** The same for what does not exist and for what has not been found. */
const UNKNOWN = { state: "unknown" };
const FORMS = "Ask for summary, map, cell X,Y or task NAME.";

/** A game without its map. */
type AgentView = Pick<Game, "world" | "knowledge">;

/** Answers each query from knowledge alone. A bad one gets an `error`, and the others go on. */
export function answerQueries(view: AgentView, queries: readonly string[]): unknown[] {
  let characters = 0;
  return queries.map((query) => {
    if (characters > MAX_ANSWER_CHARACTERS)
      return { error: "The reply is full at 1 MB. Ask this in another call." };
    const answer = answerQuery(view, query.trim());
    characters += JSON.stringify(answer).length;
    return answer;
  });
}

function answerQuery({ world, knowledge }: AgentView, query: string): unknown {
  const verb = /^[a-z]*/i.exec(query)![0].toLowerCase();
  const rest = query.slice(verb.length).replace(/^:/, "").trim();
  if (verb === "summary" && rest === "") return summarize(knowledge);
  if (verb === "map" && rest === "") return drawKnownMap(summarize(knowledge), world.wording.mapKey);
  if (verb === "cell") return describeCell({ world, knowledge }, rest);
  if (verb === "task" && rest !== "") return describeTask(knowledge, rest);
  const hint = verb === "task" || rest !== "" ? "" : didYouMean(verb, ["summary", "map"]);
  return { error: `${quote(query)} is not a query.${hint} ${FORMS}` };
}

function describeCell({ world, knowledge }: AgentView, text: string): unknown {
  const match = text.length < 100 && /^[[(]?\s*(-?\d+)(?:\s*,\s*|\s+)(-?\d+)\s*[\])]?$/.exec(text);
  if (!match) return { error: `${quote(text)} is not a cell. Give two whole numbers, as in "cell 2,3".` };
  const [x, y] = [Number(match[1]), Number(match[2])];
  if (Math.max(Math.abs(x), Math.abs(y)) > MAX_MAP_SIDE) return UNKNOWN;
  const cell = knowledge.cellAt(x, y);
  if (cell === NOWHERE) return knowledge.isKnownWall(x, y) ? { state: "wall" } : UNKNOWN;
  if (!knowledge.isVisited(cell)) return { state: "frontier" };
  const tasks = [...knowledge.tasks.found.values()].filter((task) => task.cell === cell);
  return {
    state: world.wording.knownCell,
    tasks: tasks.map(({ name }) => name),
  };
}

function describeTask(knowledge: Knowledge, text: string): unknown {
  const { found } = knowledge.tasks;
  const unquoted = text.replace(/^(["'])(.*)\1$/s, "$2");
  const alike = [...found.values()].filter(
    ({ name }) => name.trim().toLowerCase() === unquoted.toLowerCase(),
  );
  const task = found.get(text) ?? found.get(unquoted) ?? (alike.length === 1 ? alike[0] : undefined);
  return task ? summarizeTask(knowledge, task) : UNKNOWN;
}
