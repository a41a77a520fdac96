import { beforeAll, describe, expect, test } from "vitest";
import { newFolder } from "../harness/folders.js";
import { headersFor, rawStdio, sendHttp, textOf, toolCall } from "../harness/raw-clients.js";
import { ResidentServer } from "../harness/resident-server.js";

const SPEC = String.raw`
specVersion: 1
server: { name: sieve, version: 1.0.0, http: {}, pipe: {} }
records:
  item:
    fields:
      title: { type: string, notBlank: true }
      nick?: { type: string, minLength: 2 }
      due?: { type: string, format: date }
      rank: { type: integer, default: 3 }
      pin?: { type: string, secret: true, pattern: '^\d{4}$' }
      parent?: { type: string, references: item }
      data?: object
tools:
  create_item: { description: Add., create: item }
  update_item: { description: Change., update: item }
  read_item: { description: Read., read: item }
  store:
    description: Store what the text spells.
    handler: ./store.ts
    needs: [create:item]
    input: { text: string }
  echo:
    description: Return the arguments as the handler got them.
    handler: ./echo.ts
    needs: []
    input:
      text?: string
      count?: integer
      size: { type: number, default: 7 }
      flag?: boolean
      tags?: string[]
      data?: object
      anything?: any
      either?: { anyOf: [integer, boolean] }
      colour?: { enum: [red, "null"] }
      code?: { type: string, pattern: '^[A-Z]+$' }
      rows?: { type: "row[]" }
      words?: { type: "string[]", pattern: '^([a-zA-Z0-9]+ ?)*$' }
      quoted?: { type: "string[]", pattern: '^(["''])([a-z]+ ?)*\1$' }
      link?: { type: string, format: url }
    output: { received: string }
  repeat:
    description: Return the texts.
    handler: ./repeat.ts
    needs: []
    input: { texts: "string[]" }
    output: { texts: { type: "string[]", pattern: '^(a+)+\1$' } }
types:
  row: { n: integer, on?: { type: string, format: date } }
permissions:
  roles: { member: { read: all, create: all, update: all } }
  defaultRole: member
  rateLimit: { calls: 100000, per: 1m }
`;
const server = ResidentServer.ofSpec(
  newFolder({
    "spec.yaml": SPEC,
    "echo.ts": "export default (input) => ({ received: JSON.stringify(input) });",
    "repeat.ts": "export default (input) => input;",
    "store.ts": "export default ({ text }, { records }) => records.item.create({ title: 'x', ...JSON.parse(text) });",
  }),
);

let token: string;
let url: string;
let frontEnd: ReturnType<typeof rawStdio>;
beforeAll(async () => {
  token = await server.account("ann");
  const pipeToken = await server.ok(["enable"]);
  ({ url } = await server.serve());
  frontEnd = rawStdio(server.words("stdio", "--token", pipeToken));
  await Promise.all([frontEnd.ask(toolCall(1, "echo")), server.approve()]);
});

const TRANSPORTS = {
  http: async (body: string) => (await sendHttp(url, { headers: headersFor(token), body })).body,
  pipe: (body: string) => frontEnd.write(`${body}\n`).then(frontEnd.next),
};
const call = async (tool: string, args: object) =>
  textOf(await TRANSPORTS.http(JSON.stringify(toolCall(1, tool, args)))) as string;
const result = async (tool: string, args: object) => JSON.parse(await call(tool, args));
const received = async (args: object) => JSON.parse((await result("echo", args)).received);

describe.each(["http", "pipe"] as const)("a number over %s", (transport) => {
  const send = async (tool: string, args: string) =>
    textOf(await TRANSPORTS[transport](JSON.stringify(toolCall(1, tool, "?")).replace('"?"', args))) as string;

  test.each(["1234567890123456789", "-1e999"])("%s is refused by name", async (literal) => {
    const data = `{"a":[0,{"b":${literal}}]}`;
    const whole = `{"title":"x","data":${data}}`;
    for (const args of [whole, JSON.stringify(whole), JSON.stringify({ title: "x", data })]) {
      expect(await send("create_item", args)).toMatch(/^invalid_arguments: data\.a\[1\]\.b: .*as text/);
    }
    for (const name of ["count", "size", "anything"]) {
      expect(await send("echo", `{"${name}":${literal}}`)).toMatch(
        new RegExp(`^invalid_arguments: ${name}: .*as text`),
      );
    }
  });

  test("is stored if it comes back the same, and so are digits in text", async () => {
    const data = '{"a":1e+21,"b":0.1,"c":1234567890123456800,"d":"[1234567890123456789"}';
    const created = await send("create_item", `{"title":"x","data":${data}}`);
    expect(await send("read_item", created)).toContain(data);
  });
});

test("a handler cannot store a number that would become null", async () => {
  expect(await call("store", { text: '{"data":{"a":[1e999]}}' })).toMatch(/^invalid_arguments: item\.data\.a\[0\]: /);
});

test("long digits that are sent as text for any value stay text", async () => {
  expect(await received({ anything: "1234567890123456789" })).toMatchObject({ anything: "1234567890123456789" });
});

describe("text for no value", () => {
  test.each(["", "null"])("%j counts as absent where it cannot be the value, at any depth", async (none) => {
    const names = ["count", "size", "flag", "tags", "data", "either", "code", "link"];
    const args = { ...Object.fromEntries(names.map((name) => [name, none])), rows: [{ n: 1, on: none }] };
    expect(await received(args)).toEqual({ size: 7, rows: [{ n: 1 }] });
    expect(await call("echo", { rows: [{ n: none }] })).toMatch(/^invalid_arguments: rows\[0\]\.n: /);
  });

  test("stays where it is a value", async () => {
    for (const args of [{ text: "null", colour: "null" }, { text: "", anything: "" }, { tags: ["", "null"] }]) {
      expect(await received(args)).toEqual({ ...args, size: 7 });
    }
  });

  test("leaves a field as it is in an update, but neither blanks a text nor stops clearing a reference", async () => {
    const { id: parent } = await result("create_item", { title: "parent", nick: "" });
    const { id } = await result("create_item", { title: "x", due: "2026-01-31", rank: 9, pin: "1234", parent });
    await result("update_item", { id, due: "", rank: "null", pin: "", parent: "" });
    const row = await result("read_item", { id });
    expect(row).toMatchObject({ due: "2026-01-31", rank: 9, pin: "****" });
    expect(row).not.toHaveProperty("parent");
    expect(await call("update_item", { id, title: "", nick: "" })).toMatch(/title: must not be blank.*nick: must have/);
  });

  test("is still a mistake in what a handler stores", async () => {
    expect(await call("store", { text: '{"due":""}' })).toMatch(/^invalid_arguments: item\.due: /);
  });
});

describe("a pattern that backtracks", () => {
  const many = (text: string) => Array(1000).fill(text);

  test("refuses and accepts as any other", async () => {
    const text = "Quarterly infrastructure maintenance";
    expect(await call("echo", { words: [`${text}!`] })).toBe(
      'invalid_arguments: words[0]: must match pattern "^([a-zA-Z0-9]+ ?)*$".',
    );
    expect(await call("echo", { words: many(`${text}!`) })).toMatch(/and 950 more/);
    await received({ words: many(text), quoted: many("'some words'") });
  });

  test("with a back-reference has one allowance of time for a whole list, in and out", async () => {
    const slow = `${"a".repeat(60)}!`;
    expect(await call("echo", { quoted: many(`'${slow}`) })).toMatch(/^invalid_arguments: quoted\[0\]: .*too long/);
    expect(await call("repeat", { texts: many(slow) })).toMatch(/^internal/);
    await received({ quoted: ["'still fine'"] });
  });

  test("is no trouble in the format url", async () => {
    expect(await call("echo", { link: `http://${":".repeat(60_000)}` })).toBe(
      "invalid_arguments: link: must have the format url.",
    );
    await received({ link: `https://example.org/${"a:@".repeat(20_000)}` });
  });
});

test.each([
  ["titel", "the nearest real one is title"],
  ["TITLE", "the nearest real one is title"],
  ["_par_ent_", "the nearest real one is parent"],
  ["limit", "the names are title, nick, due, rank, pin, parent, data"],
])("the unknown argument %s is told: %s", async (name, hint) => {
  expect(await call("create_item", { title: "x", [name]: 1 })).toContain(`${name}: is not a known name (${hint})`);
});
