import fc, { type Arbitrary } from "fast-check";
import type { Revision } from "../../definition/catalogue.js";
import { demand, demandEqual } from "../mismatch.js";
import { type Property, scenario } from "../property.js";
import { hasHandshake } from "../rig/channels.js";
import { converse, headersFor, post, type RawReply, type RawRequest, request } from "../rig/raw-wire.js";
import type { Tested } from "../tested.js";
import { A_REFUSED_CALL, AN_ALLOWED_CALL, type Trial } from "../trial.js";

const INTERNAL_ERROR = -32603;
const NEXT_ID = "the next 请求\u2028";

interface Mangled {
  readonly text: string;
  /** What the headers are made for. */
  readonly message: RawRequest;
  /** The error's code, or `none` for no reply. Where JSON-RPC leaves it open, any answer but a crash will do. */
  readonly expected?: number | "none";
}

type Case = [status: number, headers: Record<string, string>, init?: RequestInit, query?: string];
type Mangle = (revision: Revision) => Mangled;

export const PROTOCOL: Property = {
  name: "Protocol",
  scenarios: (tested) => [
    scenario({
      values: fc.tuple(
        fc.array(mangles(tested), { minLength: 1, maxLength: 20, size: "max" }),
        fc.nat(999),
        fc.constantFrom("\n", "\r\n", "\n\n"),
      ),
      runs: "on wires",
      async check(trial, [all, split, newline]) {
        const { transport, wire } = trial.channel;
        const revision = wire?.revision as Revision;
        const [role = ""] = tested.roles.keys();
        const token = await trial.rig.owner.arrange(transport, { seat: 0, role });
        const url = (await trial.rig.wires.listen()) as URL;
        const next = request(revision, NEXT_ID, "tools/list");

        for (const { text, message, expected } of all.map((mangle) => mangle(revision))) {
          trial.retell(`Sent: ${text}`);
          let replies: RawReply[];
          if (transport === "http") {
            const first = await post(url, { body: text, headers: headersFor(revision, token, message) });
            demand(first.status < 500, "no error of the server's own", first);
            const second = await post(url, { body: JSON.stringify(next), headers: headersFor(revision, token, next) });
            replies = [...first.replies, ...second.replies];
          } else {
            const bytes = Buffer.from(text + newline + JSON.stringify(next) + newline);
            const at = split % bytes.length;
            replies = await converse(trial.rig.wires.frontEnd(0, token), bytes.subarray(0, at), bytes.subarray(at));
          }
          isAnswered(trial, replies, expected);
        }
      },
    }),
    ...(tested.server.catalogue.http?.protocols ?? []).map((revision) =>
      scenario({ values: fc.constant(revision), runs: "once", check: refusesBadHeaders }),
    ),
  ],
  mustSee: () => [AN_ALLOWED_CALL, A_REFUSED_CALL],
};

function mangles({ tools: [tool] }: Tested): Arbitrary<Mangle> {
  const call = (revision: Revision): RawRequest =>
    request(revision, 1, "tools/call", { name: tool?.name, arguments: { "no such": 1 } });
  const of =
    (expected: Mangled["expected"], change: (message: RawRequest) => unknown): Mangle =>
    (revision) => {
      const [message, changed] = [call(revision), change(call(revision))];
      return { text: typeof changed === "string" ? changed : JSON.stringify(changed), message, expected };
    };
  const whole =
    (expected: Mangled["expected"], id: unknown, method: string, params?: RawRequest["params"]): Mangle =>
    (revision) => {
      const message = request(revision, id, method, params);
      return { text: JSON.stringify(message), message, expected };
    };
  const junk = fc.constantFrom<unknown>(null, undefined, true, -1, 1.5, "", "x", [], [[]], {}, { a: {} });
  return fc.oneof(
    fc.nat(60).map((kept) => of(-32700, (message) => JSON.stringify(message).slice(0, kept + 1))),
    fc.constantFrom("null", "1", '"text"', "[]", "{}").map((text) => of(-32600, () => text)),
    fc.constantFrom(
      of(-32600, (message) => ({ ...message, jsonrpc: "1.0" })),
      of(-32600, (message) => ({ ...message, method: 7 })),
      whole(-32601, 1, "no/such"),
      whole(-32602, 0, "tools/call", { name: "no_such_tool_at_all" }),
      whole("none", undefined, "notifications/no_such"),
    ),
    fc
      .tuple(fc.constantFrom("jsonrpc", "id", "method", "params"), junk)
      .map(([key, value]) => of(undefined, (message) => ({ ...message, [key]: value }))),
    fc
      .tuple(fc.constantFrom("name", "arguments", "_meta"), junk)
      .map(([key, value]) => of(undefined, (message) => ({ ...message, params: { ...message.params, [key]: value } }))),
  );
}

function isAnswered(trial: Trial, replies: readonly RawReply[], expected: Mangled["expected"]): void {
  const others = replies.filter(({ id }) => id !== NEXT_ID);
  const isNextAnswered = replies.some(({ id, result }) => id === NEXT_ID && result?.tools);
  demand(isNextAnswered, "an answer to the next good request", replies);
  const error = others[0] ? others[0].error?.code : "none";
  demand(others.length <= 1 && error !== INTERNAL_ERROR, "at most one reply, and no internal error", others);
  if (expected !== undefined) demandEqual("the error", expected, error);
  trial.count(false);
  trial.count(true);
}

async function refusesBadHeaders(trial: Trial, revision: Revision): Promise<void> {
  const { tested, owner, wires } = trial.rig;
  const [[role = ""], url] = [tested.roles.keys(), (await wires.listen()) as URL];
  const message = request(revision, 1, "tools/list");
  const good = headersFor(revision, await owner.arrange("http", { seat: 0, role }), message);
  const [body, limit] = [JSON.stringify(message), tested.server.catalogue.http?.maxBodyBytes ?? 0];
  const cases: Case[] = [
    [405, {}, { method: "DELETE" }],
    [413, {}, { body: body.padEnd(limit + 1) }],
    [403, { origin: "https://elsewhere.invalid" }],
    [422, {}, {}, "?token=x"],
    [401, { authorization: "Basic eA==" }],
    [415, { "content-type": "text/plain" }],
    [406, { accept: "text/html" }],
    ...["", "application/json"].map((accept): Case => [tested.strictAccept ? 406 : 200, { accept }]),
    [400, { "mcp-protocol-version": "1999-01-01" }],
    hasHandshake(revision) ? [200, { "mcp-session-id": "stray" }] : [400, { "mcp-method": "ping" }],
    [200, { "content-type": "Application/JSON; charset=utf-8", accept: "*/*" }],
  ];
  for (const [expected, headers, init, query = ""] of cases) {
    trial.retell(
      `Sent in ${revision}: ${init?.method ?? "POST"} ${url.pathname}${query} with ${JSON.stringify(headers)}`,
    );
    const { status } = await post(new URL(url + query), { body, headers: { ...good, ...headers }, ...init });
    demandEqual("the status", expected, status);
    trial.count(status === 200);
  }
}
