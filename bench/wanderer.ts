import seedrandom from "seedrandom";

export type Call = <Reply>(tool: string, args: object, key: string) => Promise<Reply>;

interface Observation {
  episode: string;
  step: number;
  status: string;
  legal_moves: string[];
}

/** Plays a new session's first episode by seeded chance, with a key on each call, and says what it meant to do. */
export async function wander(
  call: Call,
  seed: number,
  steps: number,
): Promise<{ episode: string; moves: string[] }> {
  const random = seedrandom(String(seed));
  let seen = (await call<{ episodes: Observation[] }>("request_next_batch", {}, "start")).episodes[0]!;
  const { episode } = seen;
  const moves: string[] = [];
  while (seen.status === "open" && moves.length < steps) {
    const direction = seen.legal_moves[Math.floor(random() * seen.legal_moves.length)]!;
    seen = await call<Observation>("move", { episode, direction }, `move ${moves.push(direction)}`);
    if (seen.step !== moves.length)
      throw new Error(`${episode}: move ${moves.length} was answered as step ${seen.step}.`);
  }
  return { episode, moves };
}
