import type { Catalogue, ListedTool, Revision } from "../../runtime/definition/catalogue.js";
import { normalOrigin } from "../language/origin.js";
import { HTTP_REVISIONS, REVISIONS, type ServerSpec } from "../language/server-spec.js";
import { defined } from "./defined.js";

export function catalogueModel(server: ServerSpec, tools: readonly ListedTool[]): Catalogue {
  const { name = "", command = name, version = "", instructions, protocols = REVISIONS, http, pipe } = server;
  const spoken = (carried: readonly Revision[]): Revision[] => carried.filter((each) => protocols.includes(each));
  return defined({
    name,
    command,
    version,
    instructions,
    ignoredArguments: server.ignoredArguments,
    http: http && {
      protocols: spoken(HTTP_REVISIONS),
      path: http.path ?? "/mcp",
      maxBodyBytes: http.maxBodyBytes ?? 65_536,
      allowedOrigins: [...new Set(http.allowedOrigins?.flatMap((origin) => normalOrigin(origin) ?? []))],
      ...(http.strictAccept && { strictAccept: true }),
    },
    pipe: pipe && { protocols: spoken(REVISIONS), tokenEnv: pipe.tokenEnv ?? defaultTokenEnv(command) },
    isSearched: server.catalogue === "search" || undefined,
    tools,
  });
}

function defaultTokenEnv(command: string): string {
  const words = command.toUpperCase().split(/[^A-Z0-9]+/);
  return [...words, ...(words.includes("MCP") ? [] : ["MCP"]), "TOKEN"].join("_");
}
