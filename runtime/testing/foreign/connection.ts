import { setTimeout as sleep } from "node:timers/promises";
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  type StandardSchemaV1,
  type Transport,
} from "@modelcontextprotocol/client";
import { Refusal } from "../../command-line/program.js";
import { scrubber } from "../../guards/scrubber.js";
import type { Values } from "../../schema/schema.js";
import { shorten } from "../../text/code-points.js";
import { maskCredentials } from "../../text/credentials.js";
import { printable } from "../../text/printable.js";
import { headersOf, type Target, transportTo } from "./target.js";

const ANSWER_WAIT_MS = 10_000;
/** `npx` may first have to install the server. */
const START_WAIT_MS = 60_000;
const LONGEST_BACKOFF_S = 120;
const KEPT_STDERR = 2000;
const LONGEST_QUOTE = 300;

/** The SDK would refuse a malformed result, which is just what is to be reported. */
const AS_SENT: StandardSchemaV1<unknown, Values> = {
  "~standard": { version: 1, vendor: "toolwright", validate: (value) => ({ value: value as Values }) },
};

export type Ending =
  | { readonly kind: "result"; readonly result: Values }
  /** `code` is JSON-RPC's, which is negative, or an HTTP status. */
  | { readonly kind: "error"; readonly code: number; readonly message: string }
  | { readonly kind: "silence" | "broken"; readonly message: string };

/** A connection that says how each request ended, and can be made again after the server has crashed. */
export class Connection {
  #open: { readonly client: Client; readonly transport: Transport } | undefined;
  #response: Response | undefined;
  #stderr = "";

  constructor(private readonly target: Target) {}

  /** Starts with a handshake, since a server may well crash on a method that it does not know. */
  async open(): Promise<Client> {
    await this.close();
    try {
      return await this.#connect("legacy").catch((error) => {
        if (error instanceof ProtocolError || this.#response?.status === 400) return this.#connect("auto");
        throw error;
      });
    } catch (error) {
      if (error instanceof Refusal) throw error;
      const needsToken = this.#response?.status === 401 || this.#response?.status === 403;
      const fix = needsToken ? 'Give it a token, with --header "Authorization: Bearer TOKEN".' : this.#howToReach();
      throw new Refusal(`No MCP server answered: ${this.#explain(error)}\n${fix}`);
    }
  }

  async close(): Promise<void> {
    await this.#open?.client.close();
    this.#open = undefined;
  }

  /** Waits out a rate limit once, where the server says how long it lasts. */
  async request(method: string, params: Values = {}): Promise<Ending> {
    const answer = await this.#send(method, params);
    const waitS = this.#response?.status === 429 ? Number(this.#response.headers.get("retry-after")) : 0;
    if (!(waitS > 0 && waitS <= LONGEST_BACKOFF_S)) return answer;
    await sleep(waitS * 1000);
    return this.#send(method, params);
  }

  /** Sends what is no request, or with `undefined` not even JSON. Over HTTP it gives the status. */
  async sendMangled(message: unknown): Promise<number | undefined> {
    if ("command" in this.target) return void (await this.#open?.transport.send(message as never).catch(() => {}));
    const headers = headersOf(this.target.headers);
    const session = this.#open?.transport.sessionId;
    headers.set("content-type", "application/json");
    headers.set("accept", "application/json, text/event-stream");
    if (session) headers.set("mcp-session-id", session);
    const signal = AbortSignal.timeout(ANSWER_WAIT_MS);
    const body = String(JSON.stringify(message));
    const init = { method: "POST", headers, body, signal, redirect: "manual" } as const;
    const response = await fetch(this.target.url, init).catch(() => undefined);
    await response?.body?.cancel();
    return response?.status;
  }

  async #connect(mode: "legacy" | "auto"): Promise<Client> {
    this.#stderr = "";
    const client = new Client({ name: "toolwright", version: "1" }, { versionNegotiation: { mode } });
    const transport = transportTo(this.target, {
      stderr: (text) => {
        this.#stderr = (this.#stderr + text).slice(-KEPT_STDERR);
      },
      response: (response) => {
        this.#response = response;
      },
    });
    await client.connect(transport, { timeout: START_WAIT_MS }).catch(async (error) => {
      await transport.close();
      throw error;
    });
    this.#open = { client, transport };
    return client;
  }

  async #send(method: string, params: Values): Promise<Ending> {
    if (!this.#open) return { kind: "broken", message: "not connected" };
    this.#response = undefined;
    try {
      const result = await this.#open.client.request({ method, params }, AS_SENT, { timeout: ANSWER_WAIT_MS });
      return { kind: "result", result };
    } catch (error) {
      return this.#answerOf(error);
    }
  }

  #answerOf(error: unknown): Ending {
    const message = this.#explain(error);
    if (error instanceof ProtocolError) return { kind: "error", code: error.code, message };
    if (this.#response?.ok === false) return { kind: "error", code: this.#response.status, message };
    if (!(error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)) return { kind: "broken", message };
    return { kind: "silence", message: `no answer in ${ANSWER_WAIT_MS / 1000} s` };
  }

  #explain(error: unknown): string {
    const { message, cause } = error as Error;
    const lines = error instanceof ProtocolError ? [] : this.#stderr.trim().split("\n");
    const lastWords = lines.findLast((line) => /Error\b|Exception\b|panic/.test(line)) ?? lines.at(-1);
    const status = this.#response?.ok === false && `HTTP ${this.#response.status}`;
    const printed = lastWords && `it last printed ${lastWords}`;
    const parts = [status, message, cause instanceof Error && cause.message, printed];
    return this.quote(parts.filter(Boolean).join("; "));
  }

  /** Makes the server's text fit to print. It may have echoed a token that it was sent. */
  quote(text: string): string {
    const values = "headers" in this.target ? [...headersOf(this.target.headers).values()] : [];
    const tokens = values.flatMap((value) => value.split(" ").at(-1) ?? []).filter((token) => token.length >= 8);
    return shorten(printable(maskCredentials(scrubber(tokens)(text).slice(0, KEPT_STDERR))), LONGEST_QUOTE);
  }

  #howToReach(): string {
    return "command" in this.target
      ? "Check that the command starts a server that speaks MCP on standard input and output."
      : "Check that the server is running, and that the address ends in its endpoint, such as /mcp.";
  }
}
