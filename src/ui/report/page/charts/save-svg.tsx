import { render, type VNode } from "preact";
import { colourOf, symbolPath } from "./series.js";

const MARGIN = 16;
const LINE = 20;
const CHARACTER = 7.5;
// A file has no style sheet, and drawing programs do not read CSS variables.
const PAINT = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-opacity",
  "stroke-dasharray",
  "opacity",
];
const SHAPING = ["stroke-linecap", "stroke-linejoin", "vector-effect", "paint-order"];
const TYPE = ["font-family", "font-size", "font-weight", "text-anchor", "dominant-baseline"];

export interface Sheet {
  title: string;
  /** Set side by side. */
  pictures: SVGSVGElement[];
  /** Lines under them, each with a group's mark if it has one. */
  legend?: { text: string; group?: number }[];
}

export function SaveButton({ name, sheet }: { name: string; sheet(): Sheet }): VNode {
  return (
    <button type="button" class="quiet save" aria-label={`Save SVG: ${name}`} onClick={() => save(sheet())}>
      Save SVG
    </button>
  );
}

/** Downloads pictures as one file that stands alone, in the colours on screen. */
function save({ title, pictures, legend = [] }: Sheet): void {
  const stage = document.body.appendChild(document.createElement("div"));
  let left = MARGIN;
  let bottom = 0;
  const copies = pictures.map((picture) => {
    const { width, height } = picture.isConnected ? picture.getBoundingClientRect() : picture.viewBox.baseVal;
    const copy = picture.cloneNode(true) as SVGSVGElement;
    for (const [name, value] of Object.entries({ x: left, y: MARGIN + 1.5 * LINE, width, height })) {
      copy.setAttribute(name, String(Math.round(value)));
    }
    left += width + MARGIN;
    bottom = Math.max(bottom, MARGIN + 1.5 * LINE + height);
    return copy;
  });
  const longest = Math.max(title.length * 1.25, ...legend.map(({ text }) => text.length + 3));
  const width = Math.ceil(Math.max(left, 2 * MARGIN + longest * CHARACTER));
  const height = Math.ceil(bottom + legend.length * LINE + MARGIN);
  render(
    <svg width={width} height={height} viewBox={`0 0 ${width} ${height}`} fill="var(--ink)" font-size="13">
      <title>{title}</title>
      <rect width={width} height={height} fill="var(--card)" />
      <text x={MARGIN} y={MARGIN + 14} font-size="15" font-weight="600">
        {title}
      </text>
      {legend.map(({ text, group }, line) => (
        <g key={line} transform={`translate(${MARGIN} ${bottom + (line + 1) * LINE})`}>
          {group !== undefined && (
            <path transform="translate(7 -4)" d={symbolPath(group)} fill={colourOf(group)} />
          )}
          <text x={group === undefined ? 0 : LINE}>{text}</text>
        </g>
      ))}
    </svg>,
    stage,
  );
  const sheet = stage.querySelector("svg")!;
  sheet.append(...copies);
  freezeStyles(sheet);
  // These two are allowed in a page and not in XML.
  download(title, new XMLSerializer().serializeToString(sheet).replace(/[\ufffe\uffff]/g, "\ufffd"));
  stage.remove();
}

function freezeStyles(sheet: SVGSVGElement): void {
  const elements = [...sheet.querySelectorAll("path, rect, circle, line, polyline, text")];
  const styles = elements.map((element) => {
    const style = getComputedStyle(element);
    const names = [...PAINT, ...(element.tagName === "text" ? [...TYPE, "paint-order"] : SHAPING)];
    return names.map(
      (name) => [name, style.getPropertyValue(name).replace("currentcolor", style.color)] as const,
    );
  });
  for (const element of sheet.querySelectorAll("style")) element.remove();
  for (const element of [sheet, ...sheet.querySelectorAll("*")]) {
    for (const name of ["class", "style", "fill", "stroke"]) element.removeAttribute(name);
  }
  for (const [index, element] of elements.entries()) {
    for (const [name, value] of styles[index]!) element.setAttribute(name, value);
  }
}

function download(title: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  link.download = `${(title.toLowerCase().match(/[a-z0-9]+/g) ?? ["chart"]).slice(0, 12).join("-")}.svg`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
