import type { VNode } from "preact";
import { TASK_STATES, type TaskState } from "../../../../trace/scene.js";
import { type Arrow, ERROR_KINDS, SIGN_WORDS } from "../../../../trace/verdicts.js";
import { Agent, ArrowSign, ErrorSigns, Icon, TaskSign, Unexplored } from "../../../web/map.js";

type Sign = [words: string, picture: VNode];

const cell = (ground: string): VNode => <path class={ground} d="M-.5-.5h1v1h-1z" />;
const enlarged = (transform: string, sign: VNode): VNode => <g transform={transform}>{sign}</g>;
const arrow = (kind: Arrow["kind"], colour: Arrow["colour"]): VNode =>
  enlarged(
    "scale(1.7) translate(-.54)",
    <ArrowSign from={{ position: [0, 0] }} action="right" bearing={1} colour={colour} kind={kind} />,
  );

export const SIGNS: Sign[] = [
  ["visited or seen", cell("floor")],
  ["known, not yet visited", cell("frontier")],
  [
    `${SIGN_WORDS.unexplored}, in the voxel world`,
    enlarged("scale(3) translate(0 .41)", <Unexplored poses={[{ position: [0, 0], heading: 0 }]} />),
  ],
  ["known wall", cell("wall")],
  ["unseen", cell("unseenFloor")],
  ["the agent", <Agent key="agent" position={[0, 0]} isOnTask={false} />],
  ["start", <circle key="start" class="start" r=".3" />],
  ...ERROR_KINDS.map(
    (kind, side): Sign => [
      `${kind} error here`,
      enlarged(`scale(2.4) translate(${side ? -0.3 : 0.3} .3)`, <ErrorSigns kind={kind} cells={[[0, 0]]} />),
    ],
  ),
  ["acceptable move", arrow("acceptable", "acceptable")],
  [`${SIGN_WORDS.wayOut} of a stall`, arrow("wayOut", "acceptable")],
  ["the move made", arrow("made", undefined)],
  ["an error made, in its colour", arrow("made", "exploitation")],
  ...Object.entries(TASK_STATES).map(
    ([state, { word }]): Sign => [
      `task ${word}`,
      <TaskSign key={state} mark="" state={state as TaskState} />,
    ],
  ),
];

export const GRAPH_NOTE = "The goal has a ring. A task needs all its solid links, or any one dashed link.";

export function Key(): VNode {
  return (
    <>
      <ul class="legend">
        {SIGNS.map(([words, picture]) => (
          <li key={words}>
            <Icon>{picture}</Icon>
            {words}
          </li>
        ))}
      </ul>
      <p class="note">
        {GRAPH_NOTE} In the timeline, a step is pale where it counts toward a rate, and solid where it is an
        error.
      </p>
      <p class="note keys">
        <kbd>Space</kbd> plays, <kbd>←</kbd> <kbd>→</kbd> step, <kbd>P</kbd> <kbd>N</kbd> go to the previous
        and next error, <kbd>Home</kbd> <kbd>End</kbd> to the start and the end.
      </p>
    </>
  );
}
