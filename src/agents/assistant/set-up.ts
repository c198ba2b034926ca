import { chmodSync } from "node:fs";
import { InputError } from "../../common/errors.js";
import { didYouMean, listed, quote } from "../../common/text.js";
import type { AgentOptions } from "../../conditions/condition.js";
import type { Workspace } from "../../conditions/workspace.js";
import type { ScratchFolder } from "../process/scratch-folder.js";
import { type Assistant, allows, type Program, type SetUp } from "./program.js";

export function setUpOf(
  name: string,
  program: Program,
  model: string | undefined,
  { tools: named, allowTools, workspace, promptFile, reasoning }: AgentOptions<"assistant">,
): SetUp {
  const files = workspace?.map(({ path }) => path);
  const { folders, tool } = program.skills;
  const isSkill = (path: string): boolean =>
    path.endsWith("/SKILL.md") && folders.some((folder) => path.startsWith(`${folder}/`));
  const hasSkills = files?.some(isSkill) ?? false;
  const chosen = (named ?? []).flatMap((given) => toolsFor(given, name, program));
  // Without the tool that opens them, it does not tell its model of the skills.
  const tools =
    allowTools && !named ? "all" : [...new Set([...chosen, ...(hasSkills && tool ? [tool] : [])])];
  return { model, tools, files, hasSkills, promptFile, reasoning };
}

function toolsFor(given: string, name: string, { ownTools }: Program): readonly string[] {
  const together = ownTools.map((entry) => [entry].flat()).find((names) => names.includes(given));
  if (together) return together;
  const known = ownTools.flat();
  throw new InputError(
    `--tools cannot hold ${quote(given)} for ${name}.${didYouMean(given, known)} Use ${listed(known, "or")}.`,
  );
}

/** Where a set-up will do less, or more, than its user may think. */
export function warningsOf({ name, program, setUp, options }: Assistant): string[] {
  const { files, hasSkills, tools } = setUp;
  const { instructionFiles, skills } = program;
  const warnings: string[] = [];
  if (files && !hasSkills && !instructionFiles.some((file) => files.includes(file))) {
    const places = [...instructionFiles, ...skills.folders.map((folder) => `${folder}/NAME/SKILL.md`)];
    warnings.push(`${name} finds no instructions in --workspace. It looks for ${listed(places, "or")}.`);
  }
  if (hasSkills && !skills.tool && !allows(tools, "exec_command"))
    warnings.push(
      `${name} opens a skill with its shell. Without --tools exec_command it sees only their list.`,
    );
  const named = options.tools ?? [];
  const added = tools === "all" ? [] : tools.filter((tool) => !named.includes(tool) && tool !== skills.tool);
  if (added.length > 0) warnings.push(`${name} cannot offer these --tools without ${listed(added, "and")}.`);
  if (named.length > 0) warnings.push(reachWarning(name, named));
  return warnings;
}

export function reachWarning(name: string, named: readonly string[]): string {
  return `${name} will use ${listed(named, "and")} unasked. A file or shell tool reaches whatever your account can, the maps included. An episode that is seen to touch forage's files is tainted.`;
}

export function copyWorkspace(workspace: Workspace, scratch: ScratchFolder): void {
  for (const { path, base64, isExecutable } of workspace) {
    const copy = scratch.write(`work/${path}`, Buffer.from(base64, "base64"));
    if (isExecutable) chmodSync(copy, 0o700);
  }
}
