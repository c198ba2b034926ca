import { didYouMean, printable, quote } from "../common/text.js";
import type { Game } from "../worlds/game.js";
import { type Knowledge, NOWHERE, pointKey } from "../worlds/knowledge.js";
import { MAX_MAP_SIDE, type Point } from "../worlds/map.js";
import { type Summary, summarize, summarizeTask } from "../worlds/summary.js";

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

const TASK_MARKS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const ANY_OTHER_TASK = "*";

/** The known cells as text, with a legend. The frame fits what is known, so it hides the map's size. */
function drawKnownMap(
  { goal, position, facing, visited, frontier, walls, tasks }: Summary,
  key: string,
): string {
  const marks = new Map<number, string>();
  const mark = (points: readonly Point[], symbol: string): void => {
    for (const point of points) marks.set(pointKey(...point), symbol);
  };
  mark(walls, "#");
  mark(visited, ".");
  mark(frontier, "?");
  const legend = tasks.map(({ name, at, state }, index) => {
    const symbol = TASK_MARKS[index] ?? ANY_OTHER_TASK;
    mark([at], symbol);
    return `${symbol} ${printable(name)} at [${at}]: ${state}${name === goal ? ", the goal" : ""}`;
  });
  mark([position], "@");

  const known = [...walls, ...visited, ...frontier];
  const [xs, ys] = [span(known.map(([x]) => x)), span(known.map(([, y]) => y))];
  // Wide maps drop the gaps and all but the last digit of x, to keep the reply small.
  const isWide = xs.length > 40;
  const cellWidth = isWide ? 1 : Math.max(...xs.map((x) => String(x).length)) + 1;
  const labelWidth = Math.max(3, ...ys.map((y) => String(y).length));
  const row = (label: string, cells: string[]): string =>
    `${label.padStart(labelWidth)} ${cells.map((cell) => cell.slice(-cellWidth).padStart(cellWidth)).join("")}`.trimEnd();
  return [
    row("y/x", xs.map(String)),
    ...ys.reverse().map((y) =>
      row(
        String(y),
        xs.map((x) => marks.get(pointKey(x, y)) ?? " "),
      ),
    ),
    `@ you at [${position}]${facing ? ` facing ${facing}` : ""}; ${key}` +
      `; # wall; blank unknown${isWide ? `; x runs from ${xs[0]}` : ""}`,
    ...legend,
  ].join("\n");
}

function span(values: readonly number[]): number[] {
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  return Array.from({ length: most - least + 1 }, (_, index) => least + index);
}
