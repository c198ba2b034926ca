import type { TaskKnowledge } from "../../task-knowledge.js";
import type { Art } from "./art.js";
import { spell } from "./font.js";
import { fill, HEIGHT, WIDTH } from "./screen.js";
import { layOut, type Measure, type Paragraph, type Phrase, phraseFor, write } from "./text.js";
import type { ShownTask } from "./view.js";

const SMALL: Measure = { scale: 1, width: WIDTH, lines: 4 };

/** Draws the goal, the tasks underfoot and the activated tasks along the bottom. Returns its top row. */
export function drawBar(
  pixels: Uint8Array,
  tasks: TaskKnowledge,
  underfoot: readonly ShownTask[],
  art: Art,
): number {
  const paragraphs = layOutBar(tasks, underfoot, art);
  const top = HEIGHT - paragraphs.reduce((sum, { height }) => sum + height, 0);
  fill(pixels, { x: 0, y: top, width: WIDTH, height: HEIGHT - top }, art.ink.plate);
  let y = top;
  for (const paragraph of paragraphs) {
    write(pixels, paragraph, 0, y);
    y += paragraph.height;
  }
  return top;
}

// The bar stays as low as it can: the floor just above it shows whether the sides are open.
function layOutBar(tasks: TaskKnowledge, underfoot: readonly ShownTask[], art: Art): Paragraph[] {
  const words = (text: string): Phrase => ({ glyphs: spell(text), colour: art.ink.plain });
  const named = (task: ShownTask): Phrase => phraseFor(task, art);
  const goal = [
    words("Goal:"),
    named({ name: tasks.goal, look: tasks.active.has(tasks.goal) ? "done" : "goal" }),
  ];
  const here = underfoot.length > 0 ? [words("Standing on:"), ...underfoot.map(named)] : [];
  const done = [...tasks.active].map((name) => named({ name, look: "done" }));
  const activated = [words("Activated:"), ...(done.length > 0 ? done : [words("none")])];

  const [first, second] = [inLarge([...goal, ...here], 1), inLarge(activated, 1)];
  if (first && second) return [first, second];
  const runOn = inLarge([...goal, ...here, ...activated], 3);
  if (runOn) return [runOn];

  const all = fitted(activated);
  const latest = [words(`Activated (${done.length}), latest first:`), ...done.toReversed()];
  const heading = first ? [first] : [goal, here].filter((part) => part.length > 0).map(fitted);
  return [...heading, all.isCut ? fitted(latest) : all];
}

function inLarge(phrases: readonly Phrase[], lines: number): Paragraph | undefined {
  const paragraph = layOut(phrases, { scale: 2, width: WIDTH, lines });
  return paragraph.isCut ? undefined : paragraph;
}

function fitted(phrases: readonly Phrase[]): Paragraph {
  return inLarge(phrases, 2) ?? layOut(phrases, SMALL);
}
