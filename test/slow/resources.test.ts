import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ROOT } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";
import { HANDSHAKE, headersFor, message, post, STATELESS, sendHttp } from "../harness/raw-clients.js";
import { ResidentServer } from "../harness/resident-server.js";

process.env.ROOM_KEY = "key-of-the-room";

const SPEC = join(ROOT, "test/servers/reading-room");
const ELICITS = { "io.modelcontextprotocol/clientCapabilities": { elicitation: {} } };
const server = ResidentServer.ofSpec(SPEC);
const tokens = { guest: "", reader: "", other: "", keeper: "", pipe: "" };
const notes = { open: "", closed: "", keepers: "" };
const clients: Client[] = [];
let url: string;

type Who = keyof typeof tokens;

async function send(who: Who, method: string, params: Record<string, unknown> = {}, revision = STATELESS) {
  const body = message(1, method, params, revision);
  const headers = { ...headersFor(tokens[who], body, revision), "mcp-name": (params.name ?? params.uri) as string };
  const { status, body: reply } = await sendHttp(url, { headers, body });
  return { status, ...reply };
}
const read = (who: Who, uri: string, revision?: string) => send(who, "resources/read", { uri }, revision);
const call = (who: Who, name: string, args: object, more: object = {}) =>
  send(who, "tools/call", { name, arguments: args, _meta: ELICITS, ...more });
const titles = async (who: Who) =>
  (await call(who, "list_notes", {})).result.structuredContent.items.map(({ title }) => title);
const complete = async (who: Who, ref: object, name: string, value = "", others = {}) => {
  const params = { ref, argument: { name, value }, context: { arguments: others } };
  const { result, error } = await send(who, "completion/complete", params);
  return result?.completion.values ?? error.message;
};
/** What a client adds to its retry of a request that asked. */
const answering = ({ result }, content: object, action = "accept") => ({
  requestState: result.requestState,
  inputResponses: { [Object.keys(result.inputRequests)[0] as string]: { action, content } },
});

beforeAll(async () => {
  ({ url } = await server.serve());
  for (const [name, role] of [["guest"], ["reader"], ["other", "reader"], ["keeper"]] as [Who, string?][])
    tokens[name] = await server.account(name, role ?? name);
  const add = async (who: Who, args: object) => (await call(who, "add_note", args)).result.structuredContent.id;
  notes.open = await add("reader", { title: "Open", pin: "pin-of-the-reader" });
  notes.closed = await add("reader", { title: "Closed", shelf: "closed" });
  notes.keepers = await add("keeper", { title: "Kept", pin: "pin-of-the-keeper" });
});
afterAll(() => Promise.all(clients.map((client) => client.close())));

describe("a resource", () => {
  test("is listed only for those who may read it", async () => {
    expect((await send("reader", "resources/list")).result.resources).toEqual([
      { uri: "room://notes/rules", name: "rules", description: "The rules.", mimeType: "text/markdown" },
    ]);
    const templates = async (who: Who) =>
      (await send(who, "resources/templates/list")).result.resourceTemplates.map(({ name }) => name);
    expect([await templates("reader"), await templates("guest")]).toEqual([["note", "floor"], []]);
  });

  test("has its tool's masks, accounts and rules, and its own needs", async () => {
    const pin = async (who: Who, id: string) =>
      JSON.parse((await read(who, `room://notes/${id}`)).result.contents[0].text).pin;
    expect([await pin("reader", notes.open), await pin("keeper", notes.keepers)]).toEqual([
      "****",
      "pin-of-the-keeper",
    ]);
    for (const [who, uri, start] of [
      ["other", `room://notes/${notes.open}`, "not_found"],
      ["reader", `room://notes/${notes.closed}`, "not_found"],
      ["guest", `room://notes/${notes.open}`, "forbidden: You lack read:note"],
      ["guest", "room://floors/1/east.json", "forbidden: You lack read:note"],
      ["guest", "room://notes/rules", "forbidden: You lack create:note"],
      ["reader", "room://floors/1/west.json", "forbidden: The rule east_wing"],
      ["reader", "room://floors/one/east.json", "invalid_arguments: floor"],
      ["reader", "room://notes/%zz", "not_found: There is no such resource"],
    ] as [Who, string, string][])
      expect((await read(who, uri)).error.message).toMatch(new RegExp(`^${start}`));
    expect((await read("reader", "room://floors/2/%65ast.json")).result.contents[0].text).toBe(
      '{"floor":2,"wing":"east"}',
    );
  });

  test("that does not exist gets each revision's error", async () => {
    const data = { uri: "room://attic" };
    expect((await read("reader", data.uri)).error).toMatchObject({ code: -32602, data });
    expect((await read("reader", data.uri, HANDSHAKE)).error).toMatchObject({ code: -32002, data });
  });

  test("must be named in its header, and with the right types", async () => {
    const body = message(1, "resources/read", { uri: "room://notes/rules" }, STATELESS);
    expect((await post(url, tokens.reader, body, STATELESS)).body.error.code).toBe(-32020);
    for (const method of ["resources/read", "prompts/get", "completion/complete"])
      expect((await send("reader", method, { uri: 1, name: [], ref: 2 }, HANDSHAKE)).error.code).toBe(-32602);
  });
});

describe("a prompt", () => {
  const review = (who: Who, args: object) => send(who, "prompts/get", { name: "review", arguments: args });

  test("reads its resources as the caller, and fills in just its text", async () => {
    const [note, ...rest] = (await review("reader", { which: notes.open, tone: "kind" })).result.messages;
    expect(JSON.parse(note.content.resource.text)).toMatchObject({ title: "Open", pin: "****" });
    expect(rest).toEqual([
      { role: "assistant", content: { type: "text", text: "Tone: kind. Keep {tone}." } },
      { role: "user", content: { type: "text", text: "Be quiet. {tone} stays as it is.\n" } },
    ]);
    expect((await review("reader", {})).result.messages).toHaveLength(2);
    const entries = (await server.json(["audit"])).map(({ tool, outcome }) => `${tool} ${outcome}`);
    expect(entries).toEqual(expect.arrayContaining(["prompt:review ok", "resource:note ok", "resource:note refused"]));
  });

  test("is refused as a whole", async () => {
    expect((await send("guest", "prompts/list")).result.prompts).toEqual([]);
    expect((await review("guest", {})).error.message).toMatch(/^forbidden: You lack read:note/);
    expect((await review("other", { which: notes.open })).error.message).toMatch(/^not_found/);
    expect((await review("reader", { which: "../floors/1/east.json" })).error.message).toMatch(/^not_found/);
    expect((await review("reader", { tone: "rude" })).error).toMatchObject({ code: -32602 });
    expect((await send("reader", "prompts/get", { name: "nothing" })).error).toMatchObject({ code: -32602 });
  });
});

test("completion gives choices and ids that the caller could use", async () => {
  const [note, floor] = ["room://notes/{id}", "room://floors/{floor}/{wing}.json"].map((uri) => ({
    type: "ref/resource",
    uri,
  }));
  const review = { type: "ref/prompt", name: "review" };
  expect(await complete("reader", review, "tone", "B")).toEqual(["brief", "blunt"]);
  expect(await complete("reader", review, "which")).toEqual([notes.open]);
  expect(await complete("reader", review, "which", "", { tone: { toString: 1 } })).toMatch(/arguments is text/);
  expect(await complete("reader", note, "id", notes.open.slice(0, -3).toUpperCase())).toEqual([notes.open]);
  expect(await complete("reader", note, "id", notes.closed)).toEqual([]);
  expect(await complete("other", note, "id")).toEqual([]);
  expect(await complete("guest", note, "id")).toMatch(/^forbidden/);
  expect([await complete("reader", floor, "wing"), await complete("keeper", floor, "wing")]).toEqual([
    ["east"],
    ["east", "west"],
  ]);
  expect(await complete("reader", note, "shelf")).toMatch(/^invalid_arguments/);
});

test("a reply is a stream only for a request with a progressToken that accepts one", async () => {
  const typeOf = async (_meta: object, accept = "application/json, text/event-stream") => {
    const body = message(1, "tools/call", { name: "count", _meta });
    return (await sendHttp(url, { headers: { ...headersFor(tokens.reader, body), accept }, body })).headers[
      "content-type"
    ];
  };
  expect(await typeOf({ progressToken: 0 })).toBe("text/event-stream");
  expect(await typeOf({})).toBe("application/json");
  expect(await typeOf({ progressToken: 0 }, "application/json")).toBe("application/json");
});

describe("a question", () => {
  test("undoes the writes before it, and its state is good for one caller and one call", async () => {
    const args = { title: "Letter" };
    const first = await call("other", "sign", args);
    expect(Object.values<{ params: object }>(first.result.inputRequests)[0]?.params).toEqual({
      message: "Who signs?",
      requestedSchema: {
        type: "object",
        properties: { name: { type: "string" }, age: { type: "integer", minimum: 0 } },
        required: ["name"],
      },
    });
    const answer = answering(first, { name: "Ada" });
    const { requestState, inputResponses } = answer;
    for (const refused of [
      await call("reader", "sign", args, answer),
      await call("other", "sign", { title: "Will" }, answer),
      await call("other", "sign_sure", args, answer),
      await call("other", "sign", args, { inputResponses, requestState: `x${requestState}` }),
      await call("other", "sign", args, { inputResponses, requestState: requestState.replace(".e", ".f") }),
    ])
      expect(refused.error).toMatchObject({ code: -32602, message: expect.stringContaining("requestState") });
    expect((await call("other", "sign", args, { inputResponses })).result.inputRequests).toEqual(
      first.result.inputRequests,
    );

    const textOf = async (more: object) => (await call("other", "sign", args, more)).result.content[0].text;
    expect(await textOf(answering(first, { name: 1, age: -1 }))).toMatch(/^invalid_arguments: .* name, age/);
    expect(await textOf(answering(first, {}, "decline"))).toMatch(/^forbidden/);
    const second = await call("other", "sign", args, answer);
    expect(await titles("other")).toEqual([]);
    expect(await textOf(answering(second, {}))).toBe("Ada signed in blue.");
    expect(await titles("other")).toEqual(["Letter"]);
  });

  test("after a confirmation carries the agreement on, once", async () => {
    const sure = (more?: object) => call("keeper", "sign_sure", { title: "Deed" }, more);
    const asked = await sure(answering(await sure(), {}));
    const last = answering(await sure(answering(asked, { name: "Bo" })), { ink: "red" });
    expect((await sure(last)).result.content[0].text).toBe("Bo signed in red.");
    expect((await sure(last)).error.code).toBe(-32602);
    expect(await titles("keeper")).toEqual(["Deed", "Kept"]);
  });

  test("is a clear error where the client cannot be asked", async () => {
    const params = { name: "sign", arguments: { title: "Never" } };
    expect(await send("reader", "tools/call", params)).toMatchObject({
      status: 400,
      error: { code: -32021, data: { requiredCapabilities: { elicitation: {} } } },
    });
    expect((await send("reader", "tools/call", params, HANDSHAKE)).result).toEqual({
      isError: true,
      content: [{ type: "text", text: expect.stringMatching(/^unavailable: .*cannot be asked/) }],
    });
    expect(await titles("reader")).toEqual(["Open"]);
  });
});

describe("the SDK's client", () => {
  async function connect(transport: string, revision: string) {
    const mode = revision === STATELESS ? { pin: revision } : "legacy";
    const client = new Client(
      { name: "test", version: "1" },
      { capabilities: { elicitation: {} }, versionNegotiation: { mode } },
    );
    client.setRequestHandler("elicitation/create", () => ({
      action: "accept",
      content: { name: "Cy", ink: "red", focus: "Style" },
    }));
    clients.push(client);
    const headers = { Authorization: `Bearer ${tokens.keeper}` };
    await client.connect(
      transport === "http"
        ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } })
        : new StdioClientTransport({ command: process.execPath, args: server.words("stdio", "--token", tokens.pipe) }),
    );
    return client;
  }

  let onPipe: Client;
  test("is shown nothing over stdio until it is approved, and does not wait for that", async () => {
    tokens.pipe = await server.ok(["enable"]);
    onPipe = await connect("stdio", HANDSHAKE);
    expect((await onPipe.listPrompts()).prompts).toEqual([]);
    await server.approve("reader");
    expect((await onPipe.listPrompts()).prompts.map(({ name }) => name)).toEqual(["review", "latest"]);
  });

  test.each([
    ["stdio", HANDSHAKE],
    ["stdio", STATELESS],
    ["http", STATELESS],
    ["http", HANDSHAKE],
  ])("hears of progress and answers questions over %s in %s", async (transport, revision) => {
    const client = transport === "stdio" && revision === HANDSHAKE ? onPipe : await connect(transport, revision);
    // The SDK drops the handler of a call's own notes if they arrive along with its reply.
    const heard: unknown[] = [];
    client.setNotificationHandler("notifications/progress", ({ params }) => void heard.push(params));
    await client.callTool({ name: "count", _meta: { progressToken: "p" } });
    expect((await client.readResource({ uri: "room://notes/rules" })).contents[0]).toMatchObject({
      mimeType: "text/markdown",
    });
    expect(heard).toEqual(
      [1, 2, 3].map((progress) => ({ progressToken: "p", progress, total: 3, message: `Step ${progress} with ****` })),
    );
    if (transport === "http" && revision === HANDSHAKE) return;

    const title = `${transport} ${revision}`;
    expect((await client.callTool({ name: "sign", arguments: { title } })).content).toEqual([
      { type: "text", text: "Cy signed in red." },
    ]);
    expect((await client.getPrompt({ name: "latest" })).messages).toMatchObject([
      { content: { resource: { text: expect.stringContaining(title) } } },
      { content: { text: "Style: read,list,search,count" } },
    ]);
  });
});

test("a switch and the rate limit hold for them", async () => {
  await server.ok(["switch", "reading", "off"]);
  expect((await read("reader", `room://notes/${notes.open}`)).error.message).toMatch(/The switch reading is off/);
  expect((await send("reader", "prompts/list")).result.prompts).toEqual([]);
  const replies = await Promise.all(Array.from({ length: 200 }, () => read("reader", "room://notes/rules")));
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200, 429]));
  expect(await server.json(["audit"])).toContainEqual(
    expect.objectContaining({ tool: "resource:rules", reason: expect.stringMatching(/^rate_limited/) }),
  );
});

test("the conformance suite passes, with handlers that ask", async () => {
  const { status, stdout, stderr } = await toolwright(["test", SPEC, "--runs", "1"]);
  expect(status, stdout + stderr).toBe(0);
});
