import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { join as joinForShell } from "shlex";
import { stringify as toToml } from "smol-toml";
import { mcpServersOf, opencodeServersOf, SERVER_NAME, type ServerCommand } from "./server-command.js";

interface Client {
  /** What to paste or run. */
  snippet(server: ServerCommand): string;
  /** Where it goes. */
  advice(): string;
  /** What the client would replace inside an argument, and offers no way to escape. */
  placeholder?: RegExp;
}

const toJson = (value: object): string => JSON.stringify(value, null, 2);
const inHome = (...parts: string[]): string => join(homedir(), ...parts);
const BRACED_VARIABLE = /\$\{[^}]+\}/;

export const CLIENT_NAMES = [
  "claude-desktop",
  "claude-code",
  "codex",
  "gemini",
  "opencode",
  "cursor",
  "vscode",
] as const;

export const CLIENTS: Record<(typeof CLIENT_NAMES)[number], Client> = {
  "claude-desktop": {
    snippet: (server) => toJson(mcpServersOf(server)),
    advice: () =>
      `Merge this into ${join(desktopFolder(), "Claude", "claude_desktop_config.json")}, then quit Claude Desktop and start it again.`,
  },
  "claude-code": {
    snippet: ({ command, args }) =>
      commandLine(["claude", "mcp", "add", "--scope", "user", SERVER_NAME, "--", command, ...args]),
    advice: () =>
      `Run this in ${process.platform === "win32" ? "PowerShell" : "a shell"}. ` +
      `It adds forage to all your projects; "claude mcp remove ${SERVER_NAME}" takes it out.`,
    placeholder: BRACED_VARIABLE,
  },
  codex: {
    snippet: (server) =>
      toToml({
        mcp_servers: { [SERVER_NAME]: { ...server, default_tools_approval_mode: "approve" } },
      }).trim(),
    advice: () =>
      `Add this at the end of ${join(process.env.CODEX_HOME || inHome(".codex"), "config.toml")}. ` +
      "It lets Codex call forage's tools without asking.",
  },
  gemini: {
    snippet: (server) => toJson(mcpServersOf({ ...server, trust: true })),
    advice: () =>
      `Merge this into ${join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini", "settings.json")}. ` +
      "It lets Gemini CLI call forage's tools without asking.\n" +
      'Gemini CLI takes five equal moves for a loop; "model": {"disableLoopDetection": true} there lets it walk on.',
    placeholder: /\$(\w+|\{[^}]+\})/,
  },
  opencode: {
    snippet: (server) => toJson({ $schema: "https://opencode.ai/config.json", ...opencodeServersOf(server) }),
    advice: () =>
      `Merge this into ${join(process.env.XDG_CONFIG_HOME || inHome(".config"), "opencode", "opencode.json")}, ` +
      "or into a project's opencode.json.",
    placeholder: /\{(env|file):[^}]+\}/,
  },
  cursor: {
    snippet: (server) => toJson(mcpServersOf({ type: "stdio", ...server })),
    advice: () => `Merge this into ${inHome(".cursor", "mcp.json")}, or into a project's .cursor/mcp.json.`,
    placeholder: BRACED_VARIABLE,
  },
  vscode: {
    snippet: (server) => toJson({ servers: { [SERVER_NAME]: { type: "stdio", ...server } } }),
    advice: () =>
      'Merge this into a workspace\'s .vscode/mcp.json, or into the file that "MCP: Open User Configuration" opens.',
    placeholder: BRACED_VARIABLE,
  },
};

function desktopFolder(): string {
  if (process.platform === "darwin") return inHome("Library", "Application Support");
  if (process.platform === "win32")
    return packagedFolder() ?? (process.env.APPDATA || inHome("AppData", "Roaming"));
  return process.env.XDG_CONFIG_HOME || inHome(".config");
}

/** The MSIX build reads a private copy of the roaming folder, though its "Edit Config" opens the shared one. */
function packagedFolder(): string | undefined {
  const packages = join(process.env.LOCALAPPDATA || inHome("AppData", "Local"), "Packages");
  const name = (existsSync(packages) ? readdirSync(packages) : []).find((name) => name.startsWith("Claude_"));
  return name && join(packages, name, "LocalCache", "Roaming");
}

function commandLine(words: readonly string[]): string {
  return process.platform === "win32" ? words.map(quoteForPowerShell).join(" ") : joinForShell(words);
}

// PowerShell swallows a bare "--", and takes curly quotes for straight ones.
function quoteForPowerShell(word: string): string {
  return /^(--)?[a-z][a-z-]*$/i.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}
