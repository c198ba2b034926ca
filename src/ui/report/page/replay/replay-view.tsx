import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { printable } from "../../../../common/text.js";
import { CAUSE_NAMES, CAUSES } from "../../../../evaluate/diagnose/causes.js";
import { parseActions } from "../../../../suite/actions.js";
import { Trace } from "../../../../trace/trace.js";
import { Board } from "../../../../worlds/board.js";
import { WORLDS } from "../../../../worlds/registry.js";
import type { EpisodeEntry, Recordings } from "../../data.js";
import { stepsWith } from "../../step-causes.js";
import { endingWords, replicateOf } from "../labels.js";
import { adjust, linkTo, type Route } from "../route.js";
import { useReport } from "../store.js";
import { StraySettings } from "../stray-settings.js";
import { Key } from "./key.js";
import { Panel } from "./panel.js";
import { Controls, usePlayback } from "./playback.js";

/** Browsers refuse to change the address many times a second. */
const ADDRESS_DELAY_MS = 200;

export function ReplayView({ settings }: Pick<Route, "settings">): VNode {
  const report = useReport();
  const [recordings, setRecordings] = useState<Recordings>();
  useEffect(() => void report.recordings().then(setRecordings), [report]);
  const first = report.entries.find(({ key }) => key === settings.episode);
  const second = report.entries.find(
    ({ key, map_hash }) => key === settings.beside && map_hash === first?.map_hash,
  );
  const shown = useMemo(() => [first, second].filter((entry) => entry !== undefined), [first, second]);
  const traces = useMemo(
    () =>
      recordings &&
      shown.map((entry) => {
        const { map, world: name, actions, sentAt } = recordings.plays[report.entries.indexOf(entry)]!;
        const [world, board] = [WORLDS[name], new Board(recordings.maps[map]!)];
        return new Trace({
          world,
          board,
          budget: entry.action_budget,
          actions: parseActions(world, actions),
          sentAt: new Map(sentAt),
        });
      }),
    [report, recordings, shown],
  );
  if (!first) {
    return (
      <p class="warning">
        This report has no such episode. <a href={linkTo("episodes")}>See those that it has.</a>
      </p>
    );
  }
  return traces ? (
    <Replays key={first.key} shown={shown} traces={traces} settings={settings} />
  ) : (
    <p class="muted">Unpacking…</p>
  );
}

function Replays({
  shown,
  traces,
  settings,
}: { shown: EpisodeEntry[]; traces: Trace[] } & Pick<Route, "settings">): VNode {
  const [entry, beside] = shown as [EpisodeEntry, EpisodeEntry?];
  const cause = CAUSE_NAMES.find((name) => name === settings.cause);
  const stops = useMemo(
    () => cause && new Set(shown.flatMap(({ causes }) => stepsWith(causes, cause))),
    [shown, cause],
  );
  const playback = usePlayback(traces, settings, stops);
  const { step, length } = playback;
  const link = linkTo("replay", {
    episode: entry.key,
    beside: beside?.key,
    step,
    cause,
    words: settings.words,
  });
  const hasStep = /^\d+$/.test(settings.step ?? "") && Number(settings.step) <= length + 1;
  useEffect(() => {
    const from = location.hash;
    // The reader may have followed a link in the meantime.
    const timer = setTimeout(
      () => location.hash === from && history.replaceState(history.state, "", link),
      ADDRESS_DELAY_MS,
    );
    return () => clearTimeout(timer);
  }, [link]);

  return (
    <section>
      <StraySettings settings={settings} used={{ beside, cause, step: hasStep || undefined }} />
      <div class="heading wraps">
        <h2>Replay of {printable(entry.map_id)}</h2>
        <Rivals
          entry={entry}
          beside={beside}
          onPick={(rival) =>
            adjust("replay", {
              beside: rival?.key,
              step: Math.min(step, Math.max(entry.steps, rival?.steps ?? 0) + 1),
            })
          }
        />
      </div>
      {cause && (
        <p class="note">
          The jumps between errors keep to “{CAUSES[cause].name}”.{" "}
          <a href={linkTo("replay", { episode: entry.key, beside: beside?.key, step })}>
            Take in every error.
          </a>
        </p>
      )}
      <Controls playback={playback} link={link} />
      <div class={beside ? "panels pair" : "panels"}>
        {shown.map((each, side) => (
          <Panel
            key={`${side} ${each.key}`}
            entry={each}
            trace={traces[side]!}
            playback={playback}
            search={settings.words}
          />
        ))}
      </div>
      <Key />
    </section>
  );
}

interface RivalsProps {
  entry: EpisodeEntry;
  beside: EpisodeEntry | undefined;
  onPick(rival: EpisodeEntry | undefined): void;
}

/** The other episodes on the same map. */
function Rivals({ entry, beside, onPick }: RivalsProps): VNode | null {
  const { entries, groups } = useReport();
  const options = useMemo(
    () =>
      entries
        .filter((other) => other !== entry && other.map_hash === entry.map_hash)
        .sort((a, b) => a.group - b.group || a.replicate - b.replicate)
        .map((other) => (
          <option key={other.key} value={other.key}>
            {[groups[other.group]!.label, replicateOf(other, groups)].filter(Boolean).join(", ")} (
            {endingWords(other)})
          </option>
        )),
    [entries, groups, entry],
  );
  if (options.length === 0) return null;
  return (
    <label class="field inline">
      <span>Side by side with</span>
      <select
        value={beside?.key ?? ""}
        onChange={(event) => onPick(entries.find(({ key }) => key === event.currentTarget.value))}
      >
        <option value="">No one</option>
        {options}
      </select>
    </label>
  );
}
