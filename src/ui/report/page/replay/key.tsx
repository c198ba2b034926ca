import type { VNode } from "preact";
import { VERDICT_COLOURS } from "../../verdict-colours.js";
import { TASK_WORDS } from "./reel.js";

const cell = (kind: string): VNode => <path class={kind} d="M-.5-.5h1v1h-1z" />;

const SIGNS: [words: string, picture: VNode][] = [
  ["visited or seen", cell("floor")],
  ["known, not yet visited", cell("frontier")],
  ["known wall", cell("wall")],
  ["unseen", cell("unseen-floor")],
  ["the agent", <circle key="agent" class="agent" r=".3" />],
  ["start", <circle key="start" class="start" r=".3" />],
  ["exploration error here", <circle key="mark" class="mark" fill={VERDICT_COLOURS.exploration} r=".3" />],
  [
    "exploitation error here",
    <path key="mark" class="mark" fill={VERDICT_COLOURS.exploitation} d="M0-.4 .4 0 0 .4-.4 0Z" />,
  ],
  [
    "acceptable move",
    <path
      key="move"
      class="acceptable"
      fill={VERDICT_COLOURS.acceptable}
      d="M-.45-.12H0V-.35L.48 0 0 .35V.12H-.45Z"
    />,
  ],
  [
    "the move made",
    <path
      key="move"
      class="taken"
      d="M0 .15l.25 .25 .15-.15-.25-.25 .25-.25-.15-.15-.25 .25-.25-.25-.15 .15 .25 .25-.25 .25 .15 .15Z"
    />,
  ],
  ...Object.entries(TASK_WORDS).map(([state, words]): [string, VNode] => [
    `task ${words}`,
    <g key={state} class={`task ${state}`} transform="scale(.04)">
      <rect x="-11" y="-11" width="22" height="22" rx="5" />
    </g>,
  ]),
];

export function Key(): VNode {
  return (
    <>
      <ul class="legend">
        {SIGNS.map(([words, picture]) => (
          <li key={words}>
            <svg class="icon sign" viewBox="-.55 -.55 1.1 1.1" aria-hidden="true">
              {picture}
            </svg>
            {words}
          </li>
        ))}
      </ul>
      <p class="note">
        The goal has a ring. A task needs all its solid links, or any one dashed link. In the timeline, a step
        is pale where it counts toward a rate, and solid where it is an error.
      </p>
      <p class="note keys">
        <kbd>Space</kbd> plays, <kbd>←</kbd> <kbd>→</kbd> step, <kbd>P</kbd> <kbd>N</kbd> go to the previous
        and next error, <kbd>Home</kbd> <kbd>End</kbd> to the start and the end.
      </p>
    </>
  );
}
