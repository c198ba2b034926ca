import type { VNode } from "preact";
import { counted } from "../../../../common/text.js";
import { CAUSE_NAMES, CAUSES, type Cause } from "../../../../evaluate/diagnose/causes.js";
import { factsOf, LEAST_SHOWN, legendOf, meaningOf } from "../../../../evaluate/format/diagnosis-text.js";
import { percent } from "../../../../evaluate/format/wording.js";
import { hasCause } from "../../step-causes.js";
import { percentTick } from "../charts/chart.js";
import { drawForest } from "../charts/forest.js";
import { SaveButton } from "../charts/save-svg.js";
import { footnotesOn, playedBy, scopeOf } from "../charts/scope.js";
import type { Sheet } from "../charts/sheet.js";
import { Cautions, GroupName } from "../labels.js";
import { indexSetting, linkTo, type Route } from "../route.js";
import { type Report, useReport } from "../store.js";
import { StraySettings } from "../stray-settings.js";
import { CauseEpisodes } from "./cause-episodes.js";

export function DiagnosisView({ settings }: Pick<Route, "settings">): VNode {
  const report = useReport();
  const group = indexSetting(settings.group, report.groups);
  const cause = CAUSE_NAMES.find((name) => name === settings.cause);
  if (group !== undefined && cause) return <CauseEpisodes group={group} cause={cause} page={settings.page} />;
  const ranks = group === undefined ? [...report.groups.keys()] : [group];
  return (
    <section>
      <StraySettings settings={settings} used={{ group, cause }} />
      <div class="heading">
        <h2>Diagnosis</h2>
        {report.diagnoses.some(({ errors }) => errors > 0) && (
          <SaveButton name="the causes of the errors" sheet={() => causesSheet(report)} />
        )}
      </div>
      <p class="muted">
        Where each group's steps went, and what its errors look like. Open a cause to see its episodes and
        steps. <code>forage diagnose</code> prints the command that would test the advice.
      </p>
      <p class="note">{legendOf(report.diagnoses).join(" ")}</p>
      <div class="diagnoses">
        {ranks.map((rank) => (
          <GroupCard key={rank} rank={rank} />
        ))}
      </div>
    </section>
  );
}

function GroupCard({ rank }: { rank: number }): VNode {
  const { groups, diagnoses, entries } = useReport();
  const diagnosis = diagnoses[rank]!;
  const shareOf = (cause: Cause): number => diagnosis.causes[cause] ?? 0;
  const own = entries.filter(({ group }) => group === rank);
  // A fit gives every cause some share, even one that is nowhere the likeliest.
  const withSteps = CAUSE_NAMES.filter((cause) => own.some((entry) => hasCause(entry.causes, cause)));
  const causes = CAUSE_NAMES.filter((cause) => withSteps.includes(cause) || shareOf(cause) >= LEAST_SHOWN);
  return (
    <article class="card diagnosis" aria-label={groups[rank]!.label}>
      <header class="heading wraps">
        <GroupName group={rank} href={linkTo("episodes", { group: rank })} />
        <small>{playedBy(groups[rank]!)}</small>
      </header>
      <dl>
        {(diagnosis.episodes > 0 ? factsOf(diagnosis) : []).map(([label, text]) => (
          <>
            <dt>{label}</dt>
            <dd>{text}</dd>
          </>
        ))}
      </dl>
      <Cautions group={groups[rank]!} />
      <ul class="causes">
        {causes
          .sort((a, b) => shareOf(b) - shareOf(a))
          .map((cause) => (
            <li key={cause} style={{ "--share": `${100 * shareOf(cause)}%` }}>
              <b>{percent(shareOf(cause))}</b>
              <span>
                {withSteps.includes(cause) ? (
                  <a href={linkTo("diagnosis", { group: rank, cause })}>{CAUSES[cause].name}</a>
                ) : (
                  CAUSES[cause].name
                )}{" "}
                <small>{meaningOf(cause)}</small>
              </span>
            </li>
          ))}
      </ul>
      <dl>
        <dt>Next</dt>
        <dd class="advice">{diagnosis.advice}</dd>
      </dl>
    </article>
  );
}

function causesSheet(report: Report): Sheet {
  const { groups, diagnoses } = report;
  const ranks = [...groups.keys()];
  const causes = CAUSE_NAMES.filter((cause) => diagnoses.some((one) => (one.causes[cause] ?? 0) > 0));
  const nameOf = (cause: Cause): string => CAUSES[cause].name + (CAUSES[cause].isFitted ? " (fitted)" : "");
  const rows = diagnoses.map(({ errors, causes: shares }, rank) => ({
    label: `${rank + 1}. ${groups[rank]!.label}`,
    count: `${counted(errors, "error")} in ${playedBy(groups[rank]!)}`,
    group: rank,
    estimates: causes.map((cause) => {
      const value = shares[cause];
      return value === undefined || errors === 0 ? null : { value, interval: null, text: percent(value) };
    }),
  }));
  return {
    title: "What the errors look like",
    scope: scopeOf(report, ranks),
    pictures: drawForest(
      rows,
      causes.map((cause) => ({ name: nameOf(cause), domain: [0, 1], tick: percentTick, isShare: true })),
    ),
    notes: [
      "Each cause's share of a group's errors. The shares have no intervals, and few errors say little.",
      causes.map((cause) => `${CAUSES[cause].name}: ${meaningOf(cause)}.`).join(" "),
      ...legendOf(diagnoses).slice(1),
      ...footnotesOn(report, ranks),
    ],
  };
}
