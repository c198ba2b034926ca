import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Remark } from "../../../transcript/said.js";
import type { EpisodeEntry, Recordings, ReportSummary } from "../data.js";

export interface Report extends ReportSummary {
  entries: EpisodeEntry[];
  /** Each entry's words. A report made without `--transcripts` has none. */
  words: Map<EpisodeEntry, Remark[]>;
  /** They are most of the file, and are unpacked for the first replay. */
  recordings(): Promise<Recordings>;
}

export const ReportContext = createContext<Report | undefined>(undefined);

export function useReport(): Report {
  return useContext(ReportContext)!;
}

export async function loadReport(): Promise<Report> {
  const [summary, entries] = await Promise.all([
    unpack<ReportSummary>("summary"),
    unpack<EpisodeEntry[]>("entries"),
  ]);
  const remarks = document.getElementById("words") ? await unpack<Remark[][]>("words") : [];
  const words = new Map(remarks.map((own, index) => [entries[index]!, own]));
  let recordings: Promise<Recordings> | undefined;
  return { ...summary, entries, words, recordings: () => (recordings ??= unpack("recordings")) };
}

function unpack<Value>(id: string): Promise<Value> {
  const binary = atob(document.getElementById(id)!.textContent!);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Response(bytes).body!.pipeThrough(new DecompressionStream("gzip"))).json();
}
