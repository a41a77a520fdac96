import type { Readable, Writable } from "node:stream";
import { Client, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { StdioServerTransport as Streams1 } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StdioServerTransport as Streams } from "@modelcontextprotocol/server/stdio";
import { demand } from "../mismatch.js";
import { type Channel, hasHandshake } from "./channels.js";

export const CLIENT_INFO = { name: "conformance", version: "1.0.0" };

export type Ends =
  { readonly url: URL; readonly fetch: typeof fetch } | { readonly from: Readable; readonly to: Writable };

/** One of the SDK's clients, which has agreed on just that revision and holds results against their schemas. */
export async function connectSdk({ sdk, revision }: NonNullable<Channel["wire"]>, ends: Ends): Promise<Client> {
  const isOld = sdk === "1.x";
  // The SDKs' client transports for stdio start a process. Those for servers frame the same way on any two streams.
  const transport = (
    "url" in ends
      ? new (isOld ? Http1 : StreamableHTTPClientTransport)(ends.url, { fetch: ends.fetch })
      : new (isOld ? Streams1 : Streams)(ends.from, ends.to)
  ) as Transport;
  let agreed: string | undefined;
  const [send, setVersion] = [transport.send.bind(transport), transport.setProtocolVersion?.bind(transport)];
  // 1.x always asks for its newest revision.
  transport.send = (message, options) =>
    send(
      "method" in message && message.method === "initialize"
        ? { ...message, params: { ...message.params, protocolVersion: revision } }
        : message,
      options,
    );
  transport.setProtocolVersion = (version) => {
    agreed = version;
    setVersion?.(version);
  };

  const mode = hasHandshake(revision) ? "legacy" : { pin: revision };
  const client = isOld
    ? (new Client1(CLIENT_INFO) as unknown as Client)
    : new Client(CLIENT_INFO, { versionNegotiation: { mode } });
  await client.connect(transport);
  demand(agreed === revision, `the revision ${revision}`, agreed);
  await client.listTools();
  return client;
}
