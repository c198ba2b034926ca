import { InputError } from "../common/errors.js";
import { listed, quote } from "../common/text.js";
import { actionOf, UNKNOWN_ACTION, type World } from "../worlds/game.js";

const UNPARSED_LETTER = "X";

/** Reads a list of direction words, or a string with a letter for each action. */
export function parseActions(world: World, actions: unknown): number[] {
  if (typeof actions === "string") return fromLetters(world, actions);
  const forms = `a list of direction words, or a string over ${[...world.letters, UNPARSED_LETTER].join(" ")}`;
  if (!Array.isArray(actions))
    throw new InputError(`"actions" must be ${forms}, but it is ${quote(actions)}.`);
  const isLetter = (word: unknown): boolean =>
    typeof word === "string" && word.length === 1 && world.letters.includes(word.toUpperCase());
  // Read as words, these would all be invalid actions, and the score would look like a real one.
  if (actions.some(isLetter) && actions.every((word) => isLetter(word) || word === UNPARSED_LETTER)) {
    throw new InputError(`"actions" is a list of letters. Write ${forms}.`);
  }
  return actions.map((word) => actionOf(world, word));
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
