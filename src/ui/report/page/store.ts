import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { EpisodeEntry, Recordings, Summary } from "../data.js";

export interface Report extends Summary {
  entries: EpisodeEntry[];
  /** They are most of the file, and are unpacked for the first replay. */
  recordings(): Promise<Recordings>;
}

export const ReportContext = createContext<Report | undefined>(undefined);

export function useReport(): Report {
  return useContext(ReportContext)!;
}

export async function loadReport(): Promise<Report> {
  const [summary, entries] = await Promise.all([
    unpack<Summary>("summary"),
    unpack<EpisodeEntry[]>("entries"),
  ]);
  let recordings: Promise<Recordings> | undefined;
  return { ...summary, entries, recordings: () => (recordings ??= unpack("recordings")) };
}

function unpack<Value>(id: string): Promise<Value> {
  const binary = atob(document.getElementById(id)!.textContent!);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Response(bytes).body!.pipeThrough(new DecompressionStream("gzip"))).json();
}
