import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { describeTask, GOAL_MARK, type Scene, type SceneTask, tasksByUrgency } from "../../trace/scene.js";
import { Icon, TaskSign } from "../web/map.js";
import { type Finder, focusMap, type GameProps } from "./keys.js";
import { captionIn } from "./news.js";

export function Tasks({ scene, finder }: { scene: Scene; finder: Finder }): VNode {
  const tasks = tasksByUrgency(scene);
  const choose = (name: string, { detail }: MouseEvent): void => {
    finder.find(name === finder.name ? undefined : name);
    // Whoever points at a task means to walk there next.
    if (detail > 0) focusMap();
    document.getElementById("map")!.scrollIntoView({ block: "nearest" });
  };
  return (
    <section id="found" aria-labelledby="tasks-title">
      <h2 id="tasks-title">Tasks found{tasks.length > 0 && ": pick one to see it"}</h2>
      <ul id="tasks">
        {tasks[0]?.name !== scene.goal && (
          <li>
            <div>
              <Task name={scene.goal} mark={GOAL_MARK} state="unseen" note="the goal: not found yet" />
            </div>
          </li>
        )}
        {tasks.map((task) => (
          <li key={task.name} class={task.state}>
            <button
              type="button"
              aria-pressed={task.name === finder.name}
              onClick={(event) => choose(task.name, event)}
            >
              <Task {...task} note={describeTask(task)} />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Task({ name, note, ...sign }: Pick<SceneTask, "name" | "mark" | "state"> & { note: string }): VNode {
  return (
    <>
      <Icon>
        <TaskSign {...sign} />
      </Icon>
      <span>
        <bdi>{name}</bdi>
        <small>{note}</small>
      </span>
    </>
  );
}

export function Mistakes({ state, remote }: GameProps): VNode | null {
  const { mistakes, replayed, episode } = state;
  const list = useRef<HTMLOListElement>(null);
  // The list alone scrolls, to the error shown: the chat around it stays where it is.
  useLayoutEffect(() => {
    const shown = list.current?.querySelector<HTMLElement>("[aria-current]");
    if (!shown) return;
    const { scrollTop, clientHeight } = list.current!;
    const least = shown.offsetTop + shown.offsetHeight - clientHeight;
    list.current!.scrollTop = Math.min(shown.offsetTop, Math.max(scrollTop, least));
  }, [replayed?.step]);
  if (!mistakes?.count) return null;
  const { count, latest } = mistakes;
  const choose = (step: number, { detail }: MouseEvent): void => {
    remote.show(episode, step);
    if (detail > 0) document.getElementById("map")!.scrollIntoView({ block: "nearest" });
  };
  return (
    <section id="review" aria-labelledby="review-title">
      <h2 id="review-title">
        Errors ({count > latest.length && `the last ${latest.length} of `}
        {count}): pick one to see it again
      </h2>
      <ol id="mistakes" ref={list}>
        {latest.map((mistake) => {
          const { headline, detail } = captionIn(state, mistake);
          return (
            <li key={mistake.step}>
              <button
                type="button"
                aria-current={mistake.step === replayed?.step ? "step" : undefined}
                onClick={(event) => choose(mistake.step, event)}
              >
                {headline}. <span class="faint">{detail}</span>
              </button>
            </li>
          );
        })}
      </ol>
    </section>
  );
}
