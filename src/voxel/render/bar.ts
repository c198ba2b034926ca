import type { TaskKnowledge } from "../../world/task-knowledge.js";
import type { Art } from "./art.js";
import { spell } from "./font.js";
import { fill, HEIGHT, WIDTH } from "./screen.js";
import { layOut, type Measure, type Paragraph, type Phrase, phraseFor, write } from "./text.js";
import type { ShownTask } from "./view.js";

const LARGE: Measure = { scale: 2, width: WIDTH, lines: 2 };
const SMALL: Measure = { scale: 1, width: WIDTH, lines: 4 };

/** Draws the goal, the tasks underfoot and the activated tasks along the bottom. Returns its top row. */
export function drawBar(
  pixels: Uint8Array,
  tasks: TaskKnowledge,
  underfoot: readonly ShownTask[],
  art: Art,
): number {
  const words = (text: string): Phrase => ({ glyphs: spell(text), colour: art.ink.plain });
  const named = (task: ShownTask): Phrase => phraseFor(task, art);
  const goal = [
    words("Goal:"),
    named({ name: tasks.goal, look: tasks.active.has(tasks.goal) ? "done" : "goal" }),
  ];
  const here = underfoot.length > 0 ? [words("Standing on:"), ...underfoot.map(named)] : [];
  const done = [...tasks.active].map((name) => named({ name, look: "done" }));

  const oneLine = layOut([...goal, ...here], { ...LARGE, lines: 1 });
  const paragraphs =
    oneLine.whole === goal.length + here.length
      ? [oneLine]
      : [goal, here].filter((part) => part.length > 0).map(fitted);
  // The latest come first when not all have room, and the count tells how many there are.
  const all = fitted([words("Activated:"), ...(done.length > 0 ? done : [words("none")])]);
  paragraphs.push(
    all.whole > done.length
      ? all
      : fitted([words(`Activated (${done.length}), latest first:`), ...done.reverse()]),
  );

  const top = HEIGHT - paragraphs.reduce((sum, { height }) => sum + height, 0);
  fill(pixels, { x: 0, y: top, width: WIDTH, height: HEIGHT - top }, art.ink.plate);
  let y = top;
  for (const paragraph of paragraphs) {
    write(pixels, paragraph, 0, y);
    y += paragraph.height;
  }
  return top;
}

function fitted(phrases: readonly Phrase[]): Paragraph {
  const large = layOut(phrases, LARGE);
  return large.whole === phrases.length ? large : layOut(phrases, SMALL);
}
