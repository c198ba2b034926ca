import { JobError } from "../../common/errors.js";
import { counted } from "../../common/text.js";

const MINUTE = 60_000;

/**
 * For `beforeNewSession`: a token bucket. A minute's allowance may be used at once, and comes back evenly.
 */
export function limitSessionRate(perMinute: number, now = (): number => performance.now()): () => void {
  let allowance = perMinute;
  let countedAt = now();
  return () => {
    const time = now();
    allowance = Math.min(perMinute, allowance + ((time - countedAt) * perMinute) / MINUTE);
    countedAt = time;
    if (allowance < 1) {
      const seconds = Math.ceil(((1 - allowance) * 60) / perMinute);
      throw new JobError(
        `Too many new sessions: this server's limit is ${perMinute} a minute. ` +
          `Go on with a session that you have, or try again in ${counted(seconds, "second")}.`,
      );
    }
    allowance -= 1;
  };
}
