/** How a client starts the server on stdio. */
export interface ServerCommand {
  command: string;
  args: string[];
}

/** The server's name in every client, which most of them put in front of its tools' names. */
export const SERVER_NAME = "forage";

/** The shape that most clients read. */
export function mcpServersOf<Server extends ServerCommand>(
  server: Server,
): { mcpServers: Record<string, Server> } {
  return { mcpServers: { [SERVER_NAME]: server } };
}

export function opencodeServersOf(
  { command, args }: ServerCommand,
  timeout?: number,
): { mcp: Record<string, object> } {
  return { mcp: { [SERVER_NAME]: { type: "local", command: [command, ...args], enabled: true, timeout } } };
}
