import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { printable } from "../../../../common/text.js";
import { parseActions } from "../../../../suite/actions.js";
import { Trace } from "../../../../trace/trace.js";
import { Board } from "../../../../worlds/board.js";
import { WORLDS } from "../../../../worlds/registry.js";
import type { EpisodeEntry, Recordings } from "../../data.js";
import { endingWords } from "../labels.js";
import { adjust, linkTo, type Route } from "../route.js";
import { useReport } from "../store.js";
import { Key } from "./key.js";
import { Panel } from "./panel.js";
import { Controls, usePlayback } from "./playback.js";

/** Browsers refuse to change the address many times a second. */
const ADDRESS_DELAY_MS = 200;

export function ReplayView({ settings }: Pick<Route, "settings">): VNode {
  const report = useReport();
  const [recordings, setRecordings] = useState<Recordings>();
  useEffect(() => void report.recordings().then(setRecordings), [report]);
  const [first, second] = [settings.episode, settings.beside].map((key) =>
    report.entries.find((entry) => entry.key === key),
  );
  const shown = useMemo(() => [first, second].filter((entry) => entry !== undefined), [first, second]);
  const traces = useMemo(
    () =>
      recordings &&
      shown.map((entry) => {
        const { map, world: name, actions } = recordings.plays[report.entries.indexOf(entry)]!;
        const [world, board] = [WORLDS[name], new Board(recordings.maps[map]!)];
        return new Trace({
          world,
          board,
          budget: entry.action_budget,
          actions: parseActions(world, actions),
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
  const playback = usePlayback(traces, settings);
  const link = linkTo("replay", { episode: entry.key, beside: beside?.key, step: playback.step });
  useEffect(() => {
    const from = location.hash;
    // The reader may have followed a link in the meantime.
    const timer = setTimeout(
      () => location.hash === from && history.replaceState(null, "", link),
      ADDRESS_DELAY_MS,
    );
    return () => clearTimeout(timer);
  }, [link]);

  return (
    <section>
      <div class="heading wraps">
        <h2>Replay of {printable(entry.map_id)}</h2>
        <Rivals
          entry={entry}
          beside={beside}
          onPick={(key) => adjust("replay", { beside: key, step: playback.step })}
        />
      </div>
      <Controls playback={playback} link={link} />
      <div class={beside ? "panels pair" : "panels"}>
        {shown.map((each, side) => (
          <Panel key={`${side} ${each.key}`} entry={each} trace={traces[side]!} playback={playback} />
        ))}
      </div>
      <Key />
    </section>
  );
}

interface RivalsProps {
  entry: EpisodeEntry;
  beside: EpisodeEntry | undefined;
  onPick(key: string): void;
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
            {groups[other.group]!.label}
            {other.replicate > 0 && `, replicate ${other.replicate}`} ({endingWords(other)})
          </option>
        )),
    [entries, groups, entry],
  );
  if (options.length === 0) return null;
  return (
    <label class="field inline">
      <span>Side by side with</span>
      <select value={beside?.key ?? ""} onChange={(event) => onPick(event.currentTarget.value)}>
        <option value="">No one</option>
        {options}
      </select>
    </label>
  );
}
