import type { ComponentChildren, VNode } from "preact";
import type { Interval } from "../../../../evaluate/stats/intervals.js";
import { drawForest, type ForestColumn, type ForestPoint, type ForestRow } from "../charts/forest.js";
import { SaveButton } from "../charts/save-svg.js";
import { footnotesOn, scopeOf } from "../charts/scope.js";
import { useReport } from "../store.js";

export interface FigureColumn extends ForestColumn {
  key: string;
}

export interface FigureRow extends ForestRow {
  head: ComponentChildren;
  /** For each column, what stands beside the value, and under its bar. */
  cells: [beside: string, below?: ComponentChildren][];
}

interface TableProps {
  title: string;
  /** The heading of the first column. */
  subject: string;
  /** What the marks are, for the page and for a saved picture. */
  caption: string;
  /** What must be read before the figures, likewise. */
  warnings?: string[];
  /** What a saved picture says in place of the children. */
  footnotes?: string[];
  columns: FigureColumn[];
  rows: FigureRow[];
  /** The groups that the figures were made from. */
  groups: number[];
  children?: ComponentChildren;
}

/** Some figures of some groups, each with its interval drawn to a scale that its column shares. */
export function FigureTable(table: TableProps): VNode {
  const { title, subject, caption, warnings = [], footnotes = [], columns, rows, groups, children } = table;
  const report = useReport();
  return (
    <section>
      <div class="heading">
        <h2>{title}</h2>
        <SaveButton
          name={title}
          sheet={() => ({
            title,
            scope: [...scopeOf(report, groups), ...warnings],
            pictures: drawForest(rows, columns),
            notes: [caption, ...footnotes, ...footnotesOn(report, groups)],
          })}
        />
      </div>
      <p class="muted">{caption}</p>
      {warnings.map((warning) => (
        <p key={warning} class="warning">
          {warning}
        </p>
      ))}
      <table class="figures" aria-label={title}>
        <thead>
          <tr>
            <th>{subject}</th>
            {columns.map(({ key, name }) => (
              <th key={key}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ head, cells, estimates, group }, index) => (
            <tr key={index} class={group === undefined ? "published" : undefined}>
              <th scope="row">{head}</th>
              {columns.map(({ key, name, domain }, column) => (
                <td key={key} data-label={name} class={key}>
                  <div class="value">
                    <b>{estimates[column]?.text ?? "N/A"}</b> <small>{cells[column]?.[0]}</small>
                  </div>
                  {estimates[column] && <Bar {...estimates[column]} domain={domain} />}
                  {cells[column]?.[1]}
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

function Bar({ value, interval, domain: [least, most] }: ForestPoint & { domain: Interval }): VNode {
  const at = (share: number): string => `${(100 * (share - least)) / (most - least)}%`;
  return (
    <svg class="bar" aria-hidden="true">
      <line class="track" x2="100%" y1="7" y2="7" />
      {least < 0 && <line class="zero" x1={at(0)} x2={at(0)} y2="14" />}
      {interval && <line class="interval" x1={at(interval[0])} x2={at(interval[1])} y1="7" y2="7" />}
      <circle cx={at(value)} cy="7" r="4" />
    </svg>
  );
}
