import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { counted, printable } from "../../../../common/text.js";
import { CAUSES, type Cause, FITTED_CAUTION } from "../../../../evaluate/diagnose/causes.js";
import { meaningOf } from "../../../../evaluate/format/diagnosis-text.js";
import { percent } from "../../../../evaluate/format/wording.js";
import { stepsWith } from "../../step-causes.js";
import { EndingBadge, GroupName, Replicate } from "../labels.js";
import { paged } from "../pager.js";
import { linkTo } from "../route.js";
import { useReport } from "../store.js";

const MOST_STEPS_LISTED = 12;

interface CauseProps {
  group: number;
  cause: Cause;
  page: string | undefined;
}

/** The episodes and steps of one group at which a cause is the likeliest. */
export function CauseEpisodes({ group, cause, page }: CauseProps): VNode {
  const { entries, diagnoses } = useReport();
  const found = useMemo(
    () =>
      entries
        .filter((entry) => entry.group === group)
        .map((entry) => ({ entry, steps: stepsWith(entry.causes, cause) }))
        .filter(({ steps }) => steps.length > 0)
        .sort((a, b) => b.steps.length - a.steps.length),
    [entries, group, cause],
  );
  const [shown, pager] = paged(found, "diagnosis", page);
  const { name, isFitted } = CAUSES[cause];
  const { errors, causes } = diagnoses[group]!;
  const total = found.reduce((sum, { steps }) => sum + steps.length, 0);
  return (
    <section>
      <h2>
        {name}: {meaningOf(cause)}
      </h2>
      <GroupName group={group} href={linkTo("diagnosis", { group })} />
      <p class="muted">
        It is the {isFitted && "likeliest "}cause at {total} of {counted(errors, "error")}, in{" "}
        {counted(found.length, "episode")}.{" "}
        {isFitted &&
          `Its share, ${percent(causes[cause] ?? null)}, adds up its chance at every error. ${FITTED_CAUTION}`}
      </p>
      <table class="pairs" aria-label={`Episodes of ${name}`}>
        <thead>
          <tr>
            <th>Map</th>
            <th>Outcome</th>
            <th>Steps</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ entry, steps }) => {
            const linkAt = (step: number): string => linkTo("replay", { episode: entry.key, step, cause });
            return (
              <tr key={entry.key}>
                <th scope="row">
                  <a href={linkAt(steps[0]!)}>{printable(entry.map_id)}</a> <Replicate entry={entry} />
                </th>
                <td class="wide">
                  <EndingBadge entry={entry} />{" "}
                  <span class="tally">
                    {steps.length} of {counted(entry.union_errors, "error")}
                  </span>
                </td>
                <td class="wide steps">
                  {steps.slice(0, MOST_STEPS_LISTED).map((step) => (
                    <>
                      <a href={linkAt(step)}>{step}</a>{" "}
                    </>
                  ))}
                  {steps.length > MOST_STEPS_LISTED && (
                    <small>and {steps.length - MOST_STEPS_LISTED} more</small>
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {pager}
    </section>
  );
}
