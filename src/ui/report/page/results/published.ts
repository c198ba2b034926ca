import { counted } from "../../../../common/text.js";
import type { PublishedResult, Reference } from "../../data.js";

// How published results are told from the user's, in every table and chart.

export function publishedTag(index: number): string {
  return `P${index + 1}`;
}

export function publishedCount({ episodes }: PublishedResult): string {
  return episodes === null ? "published" : `published, ${counted(episodes, "episode")}`;
}

export function describeReference({ file }: Reference): string {
  return `Grey rings, numbered with a P, are published results from ${file}. They were not measured here, and have no intervals.`;
}
