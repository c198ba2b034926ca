import type { VNode } from "preact";
import { CAUSES } from "../../../../evaluate/diagnose/causes.js";
import { meaningOf } from "../../../../evaluate/format/diagnosis-text.js";
import type { EpisodeEntry } from "../../data.js";
import { causeAt } from "../../step-causes.js";
import { linkTo } from "../route.js";

/** The cause of a step that was an error. It keeps its room at other steps, so that maps stay put and in line. */
export function StepCause({ entry, step }: { entry: EpisodeEntry; step: number }): VNode {
  const cause = causeAt(entry.causes, step);
  return (
    <p class="note step-cause">
      {cause && (
        <>
          {CAUSES[cause].isFitted ? "Likeliest fitted cause" : "Cause"}:{" "}
          <a href={linkTo("diagnosis", { group: entry.group, cause })}>{CAUSES[cause].name}</a> (
          {meaningOf(cause)}).
        </>
      )}
    </p>
  );
}
