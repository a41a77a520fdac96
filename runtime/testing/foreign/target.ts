import { StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Refusal } from "../../command-line/program.js";

/** A server that someone else wrote. Headers are as typed: `Name: value`. */
export type Target =
  { readonly url: string; readonly headers: readonly string[] } | { readonly command: readonly string[] };

/** What a transport learns beside the protocol. */
export interface Observer {
  stderr(text: string): void;
  response(response: Response): void;
}

export function transportTo(target: Target, observer: Observer): Transport {
  if ("command" in target) {
    const [command = "", ...args] = target.command;
    // It is the user's own command, so it gets their environment, as it would in their shell.
    const env = process.env as Record<string, string>;
    const transport = new StdioClientTransport({ command, args, env, stderr: "pipe" });
    transport.stderr?.on("data", (chunk) => observer.stderr(String(chunk)));
    return transport;
  }
  return new StreamableHTTPClientTransport(endpoint(target.url), {
    requestInit: { headers: headersOf(target.headers) },
    async fetch(url, init) {
      const response = await fetch(url, init);
      if (init?.method === "POST") observer.response(response);
      return response;
    },
  });
}

function endpoint(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.username === "" && url.password === "") return url;
  throw new Refusal("--url must be a whole address such as http://127.0.0.1:8080/mcp. Credentials go in --header.");
}

export function headersOf(lines: readonly string[]): Headers {
  const headers = new Headers();
  for (const [index, line] of lines.entries()) {
    const [, name = "", value = ""] = /^([^:]*):(.*)$/s.exec(line) ?? [];
    try {
      headers.append(name.trim(), value);
    } catch {
      // The error would quote the header, which is most likely a token.
      throw new Refusal(`--header number ${index + 1} is not a header. Write it as "Name: value".`);
    }
  }
  return headers;
}
