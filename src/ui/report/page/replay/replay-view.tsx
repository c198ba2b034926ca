import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { printable } from "../../../../common/text.js";
import type { EpisodeEntry, Recordings } from "../../data.js";
import { endingWords } from "../outcome.js";
import { adjust, linkTo, type Route } from "../route.js";
import { useReport } from "../store.js";
import { Controls } from "./controls.js";
import { Key } from "./key.js";
import { Panel } from "./panel.js";
import { Reel } from "./reel.js";
import { usePlayback } from "./use-playback.js";

/** Browsers refuse to change the address many times a second. */
const ADDRESS_DELAY_MS = 200;

export function ReplayView({ settings }: Pick<Route, "settings">): VNode {
  const report = useReport();
  const [recordings, setRecordings] = useState<Recordings>();
  useEffect(() => void report.recordings().then(setRecordings), [report]);
  const [first, second] = [settings.episode, settings.beside].map((key) =>
    report.entries.find((entry) => entry.key === key),
  );
  const reels = useMemo(() => {
    const shown = [first, second].filter((entry) => entry !== undefined);
    return (
      recordings &&
      shown.map((entry) => new Reel(entry, recordings.plays[report.entries.indexOf(entry)]!, recordings.maps))
    );
  }, [report, recordings, first, second]);
  if (!first) {
    return (
      <p class="warning">
        This report has no such episode. <a href={linkTo("episodes")}>See those that it has.</a>
      </p>
    );
  }
  return reels ? (
    <Player key={first.key} reels={reels} settings={settings} />
  ) : (
    <p class="muted">Unpacking…</p>
  );
}

function Player({ reels, settings }: { reels: Reel[] } & Pick<Route, "settings">): VNode {
  const [entry, beside] = reels.map((reel) => reel.entry) as [EpisodeEntry, EpisodeEntry?];
  const playback = usePlayback(reels, settings);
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
        {reels.map((reel, side) => (
          <Panel key={side} reel={reel} playback={playback} />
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
