/** Nearly every machine that may open a saved file has one of these. */
export const SHEET_FONT = "Helvetica, Arial, sans-serif";
/** That machine may still set the text a little wider than this one does. */
const SLACK = 1.08;

const pen = document.createElement("canvas").getContext("2d")!;
const letters = new Intl.Segmenter();

export function textWidth(text: string, size: number): number {
  pen.font = `${size}px ${SHEET_FONT}`;
  return pen.measureText(text).width * SLACK;
}

/** Breaks at spaces, then where a long name has punctuation, then anywhere. Nothing is ever dropped. */
export function wrap(text: string, width: number, size: number): string[] {
  const fits = (part: string): boolean => textWidth(part.trimEnd(), size) <= width;
  const pieces = text
    .split(/(?<= )/)
    .flatMap((word) => (textWidth(word, size) <= width * 0.8 ? word : word.split(/(?<=[-_/:=])/)))
    .flatMap((part) => (fits(part) ? part : Array.from(letters.segment(part), ({ segment }) => segment)));
  const lines = [""];
  for (const piece of pieces) {
    if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines;
}
