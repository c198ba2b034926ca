import type { VNode } from "preact";
import { counted } from "../../common/text.js";
import type { ViewState } from "../../mcp/view/state.js";
import { WORLDS } from "../../worlds/registry.js";
import { describeScore, rulesOf } from "../playing.js";

const PLAYERS = { human: "You", agent: "The model" };

function Terms({ terms }: { terms: [term: string, text: string][] }): VNode {
  return (
    <dl>
      {terms.map(([term, text]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Diagnosis({ state: { debrief } }: { state: ViewState }): VNode | null {
  return debrief?.findings.length ? (
    <section id="diagnosis" aria-label="Diagnosis">
      <Terms terms={debrief.findings} />
    </section>
  ) : null;
}

export function Rules({ state: { world, feedback } }: { state: ViewState }): VNode {
  // A person is coached at once under `end` too.
  const told = feedback === "none" ? "none" : "step";
  return (
    <details id="rules">
      <summary>How to play, and what the scores mean</summary>
      <Terms terms={rulesOf(WORLDS[world], told)} />
    </details>
  );
}

export function Standing({ state: { totals } }: { state: ViewState }): VNode | null {
  if (totals.length === 0) return null;
  const rated = totals.map(({ rates }) => (rates ? describeScore(rates) : []));
  const maps = totals.reduce((sum, { who, episodes }) => sum + (who === "baseline" ? 0 : episodes), 0);
  return (
    <section id="standing" aria-labelledby="totals-title">
      <h2 id="totals-title">Totals of this session: {counted(maps, "finished map")}</h2>
      <table>
        <thead>
          <tr>
            <td />
            {["Solved", "Steps", ...rated[0]!.map(({ label }) => label)].map((label) => (
              <th key={label} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {totals.map(({ who, baseline, episodes, successes, steps }, row) => (
            <tr key={row} class={who === "baseline" ? "faint" : undefined}>
              <th scope="row" title={baseline && `baseline:${baseline}`}>
                {who === "baseline" ? "Baseline, same maps" : PLAYERS[who]}
              </th>
              <td>
                {successes}/{episodes}
              </td>
              <td>{steps}</td>
              {rated[row]!.map(({ label, rate, count }) => (
                <td key={label} title={count}>
                  {rate}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p class="note">
        A session is the maps that ‹ and › reach: if the model starts another, the totals start again.
        {totals.some(({ baseline }) => baseline) && " The baseline is a simple program that forgets nothing."}
      </p>
    </section>
  );
}
