import { shellWord } from "../text/shell-word.js";
import type { Exchange } from "./exchange.js";

export interface Configuration {
  readonly client: string;
  /** The file that it goes in. Without one, it is a command to run. */
  readonly file?: string;
  readonly text: string;
}

const json = (value: object): string => JSON.stringify(value, null, 2);
/** `claude mcp add` takes only letters, digits, `-` and `_`. */
const plainName = (name: string): string => name.replace(/[^\w-]/g, "-");

export function pipeConfigurations({ parts, options }: Exchange, token: string): Configuration[] {
  const { name, pipe } = parts.server.catalogue;
  const variable = pipe?.tokenEnv ?? "";
  const words = [...(options.frontEnd ?? [...parts.site.launcher, "stdio"]), "--data", parts.site.data];
  const server = { command: words[0], args: words.slice(1), env: { [variable]: token } };
  const command = [
    "claude",
    "mcp",
    "add",
    "--scope",
    "user",
    plainName(name),
    "--env",
    `${variable}=${token}`,
    "--",
    ...words,
  ];
  return [
    { client: "Claude Desktop", file: "claude_desktop_config.json", text: json({ mcpServers: { [name]: server } }) },
    ...editors(name, server, "stdio", command),
  ];
}

export function httpConfigurations(exchange: Exchange, token: string): Configuration[] {
  const { name } = exchange.parts.server.catalogue;
  const url = mcpUrl(exchange);
  const command = [
    "claude",
    "mcp",
    "add",
    "--transport",
    "http",
    plainName(name),
    url,
    "--header",
    `Authorization: Bearer ${token}`,
  ];
  return editors(name, { url, headers: { Authorization: `Bearer ${token}` } }, "http", command);
}

export function mcpUrl({ parts, options, place, request }: Exchange): string {
  const prefix = request.baseUrl ? "" : place.base;
  return place.origin + (options.mcpPath ?? prefix + parts.server.catalogue.http?.path);
}

function editors(name: string, server: object, type: string, command: readonly string[]): Configuration[] {
  return [
    { client: "Claude Code", text: command.map(shellWord).join(" ") },
    { client: "Cursor", file: "~/.cursor/mcp.json", text: json({ mcpServers: { [name]: server } }) },
    { client: "VS Code", file: "mcp.json", text: json({ servers: { [name]: { type, ...server } } }) },
  ];
}
