import type { ComponentChildren, VNode } from "preact";
import { FIGURE_NAMES } from "../../../../evaluate/format/wording.js";
import { FIGURES, type Figure } from "../../../../evaluate/stats/figures.js";
import type { Interval } from "../../../../evaluate/stats/intervals.js";
import { drawForest, type Estimate, type ForestRow } from "../charts/forest.js";
import { SaveButton } from "../charts/save-svg.js";

export interface FigureRow extends ForestRow {
  head: ComponentChildren;
  /** What stands above each bar, and under it. */
  cells: Record<Figure, [above: ComponentChildren, below?: ComponentChildren]>;
}

interface TableProps {
  title: string;
  /** The heading of the first column. */
  subject: string;
  /** What the marks are, for the page and for a saved picture. */
  caption: string;
  rows: FigureRow[];
  domains: Record<Figure, Interval>;
  children?: ComponentChildren;
}

/** The four figures of some groups, each with its interval drawn to a scale that its column shares. */
export function FigureTable({ title, subject, caption, rows, domains, children }: TableProps): VNode {
  return (
    <section>
      <div class="heading">
        <h2>{title}</h2>
        <SaveButton
          name={title}
          sheet={() => ({ title, pictures: drawForest(rows, domains), legend: [{ text: caption }] })}
        />
      </div>
      <p class="muted">{caption}</p>
      <table class="figures" aria-label={title}>
        <thead>
          <tr>
            <th>{subject}</th>
            {FIGURES.map((figure) => (
              <th key={figure}>{FIGURE_NAMES[figure]}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ head, cells, estimates }, index) => (
            <tr key={index}>
              <th scope="row">{head}</th>
              {FIGURES.map((figure) => (
                <td key={figure} data-label={FIGURE_NAMES[figure]} class={figure}>
                  {cells[figure][0]}
                  {estimates[figure] && <Bar {...estimates[figure]} domain={domains[figure]} />}
                  {cells[figure][1]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {children}
    </section>
  );
}

function Bar({ value, interval, domain: [least, most] }: Estimate & { domain: Interval }): VNode {
  const at = (share: number): string => `${(100 * (share - least)) / (most - least)}%`;
  return (
    <svg class="bar" aria-hidden="true">
      <line class="track" x2="100%" y1="7" y2="7" />
      {least < 0 && <line class="zero" x1={at(0)} x2={at(0)} y2="14" />}
      <line class="interval" x1={at(interval[0])} x2={at(interval[1])} y1="7" y2="7" />
      <circle cx={at(value)} cy="7" r="4" />
    </svg>
  );
}
