import { InputError } from "../common/errors.js";
import { asWordList } from "../common/repair.js";
import { listed, quote } from "../common/text.js";
import { actionOf, UNKNOWN_ACTION, type World } from "../worlds/game.js";

const UNPARSED_LETTER = "X";
/** The compass, arrows, numbers, and JSON or a call around a direction. */
const OTHER_NOTATION =
  /^(north|south|east|west|[nsew]|[←↑→↓<>^v]|\d+|[{[].*|\w+[ _(]+["']?(up|down|left|right)\W*)$/i;

/** Reads a list of direction words, or a string with a letter for each action. */
export function parseActions(world: World, actions: unknown): number[] {
  if (typeof actions === "string") return fromText(world, actions);
  if (!Array.isArray(actions)) throw misread(world, `is ${quote(actions)}`);
  const read = actions.map((word) => actionOf(world, word));
  return read.some((action) => action !== UNKNOWN_ACTION) ? read : (fromOddList(world, actions) ?? read);
}

/** Words with commas or spaces between them, or a list as Python or JSON prints it, or else letters. */
function fromText(world: World, text: string): number[] {
  const firstWord = /^[\s["']*(\w\w+)/.exec(text.slice(0, 40))?.[1];
  const words = actionOf(world, firstWord) !== UNKNOWN_ACTION && asWordList(text.trim());
  return Array.isArray(words) ? words.map((word) => actionOf(world, word)) : fromLetters(world, text);
}

/**
 * A list with no direction in it would score as all errors, and that would look like a real score. So one
 * that is another way of writing moves is read if it has one meaning, and else refused.
 */
function fromOddList(world: World, items: readonly unknown[]): number[] | undefined {
  const given = items.filter((item) => item !== null && item !== "" && item !== UNPARSED_LETTER);
  if (given.length === 0) return undefined;
  if (given.some((item) => typeof item !== "string"))
    throw misread(world, `holds ${quote(given.find((item) => typeof item !== "string"))} and no direction`);
  const all = (pattern: RegExp): boolean => given.every((item) => pattern.test(String(item).trim()));
  const word = `(${world.actions.join("|")})`;
  const isRun =
    all(new RegExp(`^${word}([\\s,]+${word})+,?$`, "i")) ||
    all(new RegExp(`^[${world.letters}X][${world.letters}X\\s,]+$`, "i"));
  if (isRun && given.length === items.length) return items.flatMap((item) => fromText(world, String(item)));
  if (isRun || all(new RegExp(`^[${world.letters}X]+$`, "i"))) throw misread(world, "is a list of letters");
  if (given.length > 1 && all(OTHER_NOTATION))
    throw misread(world, `names no direction of forage's, but such as ${quote(given[0])}`);
  return undefined;
}

function misread({ actions, letters }: World, fault: string): InputError {
  return new InputError(
    `"actions" ${fault}. Write a list of direction words (${listed(actions, "or")}), or a string over ${[...letters, UNPARSED_LETTER].join(" ")}.`,
  );
}

export function toLetters(world: World, actions: readonly number[]): string {
  return actions.map((action) => world.letters[action] ?? UNPARSED_LETTER).join("");
}

const NOT_A_LETTER = -2;
const letterTables = new Map<World, Int8Array>();

function letterTable(world: World): Int8Array {
  const table = new Int8Array(128).fill(NOT_A_LETTER);
  for (const letter of world.letters + UNPARSED_LETTER) {
    const action = letter === UNPARSED_LETTER ? UNKNOWN_ACTION : world.letters.indexOf(letter);
    table[letter.charCodeAt(0)] = table[letter.toLowerCase().charCodeAt(0)] = action;
  }
  letterTables.set(world, table);
  return table;
}

function fromLetters(world: World, letters: string): number[] {
  const table = letterTables.get(world) ?? letterTable(world);
  const actions: number[] = [];
  for (let index = 0; index < letters.length; index++) {
    const action = table[letters.charCodeAt(index)] ?? NOT_A_LETTER;
    if (action !== NOT_A_LETTER) actions.push(action);
    else if (!/[\s,]/.test(letters[index]!)) {
      throw new InputError(
        `"actions" has ${quote(letters[index])} at position ${index + 1}. ` +
          `Use the letters ${listed([...world.letters, UNPARSED_LETTER], "and")}, or a list of direction words.`,
      );
    }
  }
  return actions;
}
