import { customAlphabet } from "nanoid";
import { InputError } from "../common/errors.js";
import { listed, quote } from "../common/text.js";
import type { Episode } from "../log/episode.js";
import type { Session } from "./session.js";

/** An unguessable name: holding it is what gives access to a session. */
export const newSessionId: () => string = customAlphabet(
  "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
  16,
);

/** Splits `SESSION.N`. A bare number has no session. */
export function parseHandle(handle: string): { session: string | undefined; number: number } {
  const text = handle.trim();
  const dot = text.lastIndexOf(".");
  const digits = text.slice(dot + 1);
  if (!/^\d{1,9}$/.test(digits)) throw unknownEpisode(handle);
  return { session: dot < 0 ? undefined : text.slice(0, dot), number: Number(digits) };
}

export function unknownEpisode(handle: string): InputError {
  return new InputError(
    `There is no episode ${quote(handle)}. No step was spent. Pass an "episode" as request_next_batch returned it.`,
  );
}

/** The episode that a call means: the one it names, or else the only one that is open. */
export function findEpisode(session: Session, handle: string | undefined): Episode {
  const { history } = session;
  if (handle !== undefined) {
    const { number } = parseHandle(handle);
    const episode = history.episode(number);
    if (episode) return episode;
    throw number >= 1 && number <= history.handedOut
      ? hasEnded(`${session.name}.${number}`)
      : unknownEpisode(handle);
  }
  const { open } = history;
  if (open.length === 1) return open[0]!;
  if (open.length === 0)
    throw new InputError("No episode is open. No step was spent. Call request_next_batch for one.");
  const handles = open.map((episode) => `"${session.handleOf(episode)}"`);
  throw new InputError(
    `Several episodes are open. No step was spent. Set "episode" to ${listed(handles, "or")}.`,
  );
}

export function findOpenEpisode(session: Session, handle: string | undefined): Episode {
  const episode = findEpisode(session, handle);
  if (episode.isOpen) return episode;
  throw hasEnded(session.handleOf(episode), episode.status === "open" ? "" : ` (${episode.status})`);
}

function hasEnded(handle: string, how = ""): InputError {
  return new InputError(
    `The episode "${handle}" has ended${how}. No step was spent. Call request_next_batch for the next.`,
  );
}
