import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { PassThrough } from "node:stream";
import type { CallToolResult, Client } from "@modelcontextprotocol/client";
import type { Dialogue } from "../../core/request.js";
import type { Host } from "../../host/host.js";
import { mcpEndpoint } from "../../mcp/http/endpoint.js";
import { serveFrontEnd } from "../../mcp/pipe/front-end.js";
import { listenOnPipe } from "../../mcp/pipe/listen.js";
import { callTool } from "../../mcp/served.js";
import type { Values } from "../../schema/schema.js";
import { type Channel, nameOf } from "./channels.js";
import { clientOf, programOf, type Seat } from "./owner.js";
import { connectSdk } from "./sdk-client.js";

const LONGEST_LINE = 4 * 1024 * 1024;
/** Room for all that a message has beside its arguments. */
const ENVELOPE_BYTES = 600;
const INVALID_PARAMS = -32602;

/** Taken before the rig puts the global one out of handlers' reach. */
export const ownFetch: typeof fetch = fetch;

export interface Route {
  readonly channel: Channel;
  readonly seat: Seat;
  readonly token: string;
  /** What a client that can ask its user would add. Such a call is made in this process. */
  readonly dialogue?: Dialogue;
}

/** An HTTP request that was not admitted is given as the failure that its body spells, with its status. */
export type WireResult = CallToolResult & { readonly status?: number };

export interface FrontEnd {
  readonly to: PassThrough;
  readonly from: PassThrough;
  readonly ended: Promise<void>;
}

/** Both transports on real sockets, and the clients that are connected to them. */
export class Wires {
  readonly #clients = new Map<string, { readonly client: Client; readonly token: string; close(): Promise<void> }>();
  readonly #stops: (() => Promise<unknown>)[] = [];
  #listening: Promise<URL | undefined> | undefined;
  #sender: Omit<Route, "channel"> = { seat: 0, token: "" };
  #rejection: WireResult | undefined;

  constructor(private readonly host: Host) {}

  /** Gives nothing for a tool that does not exist. */
  async call(sender: Route, tool: string, args: Values): Promise<WireResult | undefined> {
    const text = JSON.stringify(args);
    const { transport, wire } = sender.channel;
    const limit = transport === "http" ? (this.host.server.catalogue.http?.maxBodyBytes ?? 0) : LONGEST_LINE;
    if (!wire || sender.dialogue || Buffer.byteLength(text) + ENVELOPE_BYTES > limit)
      return this.#callInProcess(sender, tool, JSON.parse(text));
    const client = await this.client(sender);
    this.#rejection = undefined;
    return client.callTool({ name: tool, arguments: args }).catch((error) => {
      if (this.#rejection) return this.#rejection;
      if (error.code === INVALID_PARAMS && !this.host.tools.has(tool)) return undefined;
      throw error;
    });
  }

  /** The sender's client, which stays connected. A front end is given its token once, so a new token replaces it. */
  async client({ channel, seat, token }: Route): Promise<Client> {
    const isHttp = channel.transport === "http";
    const key = `${nameOf(channel)} ${isHttp || seat}`;
    const url = await this.listen();
    this.#sender = { seat, token };
    const known = this.#clients.get(key);
    if (known && (isHttp || known.token === token)) return known.client;
    await known?.close();

    const frontEnd = isHttp ? undefined : this.frontEnd(seat, token);
    const ends = frontEnd ?? { url: url as URL, fetch: this.#fetch };
    const client = await connectSdk(channel.wire as NonNullable<Channel["wire"]>, ends);
    const close = async (): Promise<void> => {
      await client.close();
      frontEnd?.to.end();
      await frontEnd?.ended;
    };
    this.#clients.set(key, { client, token, close });
    return client;
  }

  /** The code that a client launches, on two streams. The host takes the next connection to be this seat's. */
  frontEnd(seat: Seat, token: string): FrontEnd {
    const [to, from] = [new PassThrough(), new PassThrough()];
    this.#sender = { seat, token };
    const { server, site } = this.host;
    return { to, from, ended: serveFrontEnd(server.catalogue, { site, token, input: to, output: from }) };
  }

  /** Gives the HTTP endpoint's address, if there is one. */
  listen(): Promise<URL | undefined> {
    this.#listening ??= this.#listen();
    return this.#listening;
  }

  async close(): Promise<void> {
    for (const { close } of this.#clients.values()) await close();
    for (const stop of this.#stops) await stop();
  }

  async #listen(): Promise<URL | undefined> {
    const { http, pipe } = this.host.server.catalogue;
    if (pipe) this.#stops.push(await listenOnPipe(this.host, () => programOf(this.#sender.seat)));
    if (!http) return undefined;
    // An idle connection stays open, or closing it could race with the next request.
    const server = createServer({ keepAliveTimeout: 0 }, mcpEndpoint(this.host, http));
    await once(server.listen(0, "127.0.0.1"), "listening");
    this.#stops.push(() => new Promise((resolve) => server.close(resolve).closeAllConnections()));
    return new URL(http.path, `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  }

  readonly #fetch: typeof fetch = async (url, init) => {
    const headers = new Headers(init?.headers);
    headers.set("Authorization", `Bearer ${this.#sender.token}`);
    // One signal for a connection's whole life would gather a listener from every request.
    const response = await ownFetch(url, { ...init, headers, signal: undefined });
    if (!response.ok && init?.method === "POST") {
      const { error } = (await response.clone().json()) as { error: { message: string } };
      this.#rejection = { content: [{ type: "text", text: error.message }], isError: true, status: response.status };
    }
    return response;
  };

  async #callInProcess(
    { channel, seat, token, dialogue }: Route,
    tool: string,
    args: Values,
  ): Promise<WireResult | undefined> {
    const host = this.host;
    const credentials =
      channel.transport === "http"
        ? host.callers.ofRequest({ headers: { authorization: `Bearer ${token}` } } as IncomingMessage)
        : host.callers.ofClient(clientOf(seat), token, () => false);
    const result = await callTool(host, await host.pipeline.admit(credentials, tool), tool, args, { dialogue });
    return result && JSON.parse(JSON.stringify(result));
  }
}
