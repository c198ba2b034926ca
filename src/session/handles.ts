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
  const { episodes, open } = session.history;
  if (handle !== undefined) {
    const episode = episodes[parseHandle(handle).number - 1];
    if (!episode) throw unknownEpisode(handle);
    return episode;
  }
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
  const how = episode.status === "open" ? "" : ` (${episode.status})`;
  throw new InputError(
    `The episode "${session.handleOf(episode)}" has ended${how}. No step was spent. Call request_next_batch for the next.`,
  );
}
