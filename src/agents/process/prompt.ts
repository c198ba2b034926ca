/** Raised whenever these words change: wording moves results. It is part of the condition. */
export const PROMPT_VERSION = 1;

// Each is one line with no "@", "%" or quotation mark, which an assistant or cmd.exe would act on.
// How to play is left to the server's rules, so that it is the same for every agent.
export const OPENING =
  "Play one episode of the forage benchmark with the tools of the MCP server named forage. " +
  "Call request_next_batch first, and follow the rules in its reply. " +
  "Nobody is here to answer questions, so play on until the status of the episode is no longer open.";

export const NUDGE =
  "The episode is still open. Go on playing it with the forage tools until its status is no longer open.";

/** For a program that has no system prompt within forage's reach. */
export function withPromptFile(prompt: string, promptFile: string | undefined): string {
  return promptFile === undefined ? prompt : `${prompt}\n\n${promptFile}`;
}
