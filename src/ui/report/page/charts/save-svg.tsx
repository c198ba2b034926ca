import { render, type VNode } from "preact";
import { layOutSheet, type Sheet } from "./sheet.js";
import { SHEET_FONT } from "./text.js";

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

export function SaveButton({ name, sheet }: { name: string; sheet(): Sheet }): VNode {
  return (
    <button type="button" class="quiet save" aria-label={`Save SVG: ${name}`} onClick={() => save(sheet())}>
      Save SVG
    </button>
  );
}

/** A picture for a sheet, from a component of the page that draws one SVG. */
export function drawnApart(component: VNode): SVGSVGElement {
  const holder = document.createElement("div");
  render(component, holder);
  const svg = holder.querySelector("svg")!.cloneNode(true) as SVGSVGElement;
  render(null, holder);
  return svg;
}

/** Downloads a sheet as one file, on a light ground whatever the theme. */
function save(sheet: Sheet): void {
  const stage = document.body.appendChild(document.createElement("div"));
  Object.assign(stage.style, { colorScheme: "light", color: "var(--ink)", fontFamily: SHEET_FONT });
  const svg = stage.appendChild(drawnApart(layOutSheet(sheet)));
  svg.append(...sheet.pictures.map((picture) => picture.svg));
  freezeStyles(svg);
  // These two are allowed in a page and not in XML.
  download(sheet.title, new XMLSerializer().serializeToString(svg).replace(/[\ufffe\uffff]/g, "\ufffd"));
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
