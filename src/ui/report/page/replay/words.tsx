import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { printable } from "../../../../common/text.js";
import { describeSpan } from "../../../../evaluate/format/wording.js";
import type { Trace } from "../../../../trace/trace.js";
import { partsOf, patternOf, type Remark, remarkAt, searchRemarks } from "../../../../transcript/said.js";
import type { EpisodeEntry } from "../../data.js";
import { linkTo } from "../route.js";
import { useReport } from "../store.js";
import type { Playback } from "./playback.js";

interface WordsProps {
  remarks: Remark[];
  trace: Trace;
  playback: Playback;
  search: string | undefined;
}

/** What the agent said in the turn that made the step, and a search through all that it said. */
export function Words({ remarks, trace, playback, search = "" }: WordsProps): VNode {
  const [wanted, setWanted] = useState(search);
  const box = useRef<HTMLDivElement>(null);
  const found = useMemo(() => searchRemarks(remarks, wanted), [remarks, wanted]);
  const step = Math.min(playback.step, trace.length);
  const remark = remarkAt(remarks, step);
  useLayoutEffect(() => {
    const { current } = box;
    if (current)
      current.scrollTop = Math.max(
        0,
        (current.querySelector("mark")?.offsetTop ?? 0) - current.clientHeight / 2,
      );
  }, [remark, wanted]);
  if (remarks.length === 0) return <p class="note">This episode has no words.</p>;

  const next = found.find(({ first }) => first > step) ?? found[0];
  const previous = found.findLast(({ last }) => last < step) ?? found.at(-1);
  const place = remark ? found.indexOf(remark) + 1 : 0;
  const jump = (name: string, text: string, to: Remark | undefined): VNode => (
    <button type="button" aria-label={name} aria-disabled={!to} onClick={() => playback.seek(to?.first)}>
      {text}
    </button>
  );
  return (
    <section class="words" aria-label="The agent's words">
      <div ref={box} class="said" tabindex={0}>
        {remark ? (
          <Parts remark={remark} pattern={patternOf(wanted)} />
        ) : (
          <p class="muted">No words at this step.</p>
        )}
      </div>
      <div class="find">
        <input
          type="search"
          aria-label="Search the agent's words"
          placeholder="Search its words"
          value={wanted}
          onInput={(event) => setWanted(event.currentTarget.value)}
          onKeyDown={({ key, shiftKey }) =>
            key === "Enter" && playback.seek((shiftKey ? previous : next)?.first)
          }
        />
        {jump("Previous match", "‹", previous)}
        {jump("Next match", "›", next)}
        <span class="note" role="status">
          {wanted.trim() && `${place > 0 ? `${place} of ` : ""}${found.length} found`}
        </span>
      </div>
    </section>
  );
}

/** In a list of episodes: a link to the first step whose words hold the search. */
export function WordsFound({ entry, search }: { entry: EpisodeEntry; search: string }): VNode | null {
  const [first, ...more] = searchRemarks(useReport().words.get(entry) ?? [], search);
  if (!first) return null;
  return (
    <a class="words-found" href={linkTo("replay", { episode: entry.key, step: first.first, words: search })}>
      said at step {first.first}
      {more.length > 0 && `, and ${more.length} more`}
    </a>
  );
}

function Parts({ remark, pattern }: { remark: Remark; pattern: RegExp | undefined }): VNode {
  const steps = describeSpan(remark);
  return (
    <>
      {partsOf(remark).map(({ label, words }) => {
        const text = words.replace(/\r\n/g, "\n").replace(/[^\n\t]+/g, printable);
        return (
          <p key={label}>
            <b>
              {label}
              {steps}:
            </b>{" "}
            <bdi>
              {(pattern ? text.split(pattern) : [text]).map((piece, at) =>
                at % 2 ? <mark key={at}>{piece}</mark> : piece,
              )}
            </bdi>
          </p>
        );
      })}
    </>
  );
}
