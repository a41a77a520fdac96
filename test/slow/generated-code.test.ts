import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { newFolder, ROOT } from "../harness/folders.js";
import { runNode, toolwright } from "../harness/processes.js";
import { TestServer } from "../harness/server.js";
import { exampleFiles, loopbackService } from "../services/example.js";
import { shopSpec } from "../sources/shop.js";

const SHAPES = `
specVersion: 1
server: { name: shapes, version: 1.0.0, http: {}, pipe: {} }
types:
  point: { x: number, y: { type: number, exclusiveMinimum: 0 } }
records:
  drawing:
    fields:
      title: string
      size: { fields: { width: integer, pin?: { type: string, secret: true } } }
      labels?: { values: string, summary: true }
      grid?: integer[][]
      options?: object
      agreed?: { enum: [true] }
      marks?: { type: "any[]", anyOf: [point, string] }
tools:
  add: { description: Add., create: drawing }
  change: { description: Change., update: drawing }
  get: { description: Get., read: drawing }
  all: { description: List., list: drawing }
  reshape:
    title: Reshape
    description: Reshape.
    handler: ./reshape.ts
    needs: []
    input: { _meta?: any, sure?: { enum: [true] }, page.size: { enum: [10, 20] }, points: { values: point }, either: { anyOf: [integer, "string[]"] } }
    output: { xs: "number[][]", either: { anyOf: [integer, "string[]"] }, meta?: any }
permissions: { roles: { all: { read: all, create: all, update: all } }, defaultRole: all }
`;

/** Each of these names makes one that the runtime exports too. */
const CLASHES = `
specVersion: 1
server: { name: clashes, version: 1.0.0, http: {} }
records: { define: { fields: { title: string } } }
tools: { define: { description: Define., create: define } }
prompts: { tool: { description: Tool., handler: ./tool.ts, needs: [] } }
permissions: { roles: { all: { create: all } }, defaultRole: all }
`;

const RESHAPE = `import type { Handler } from "../generated/shapes/tools/reshape.js";

const reshape: Handler = (input, context) => {
  // @ts-expect-error Only an external tool has it.
  context.fetch;
  // @ts-expect-error It may be a list.
  input.either satisfies number;
  input.sure satisfies true | undefined;
  const xs = Object.values(input.points).map(({ x }) => [x, input["page.size"]]);
  return { xs, either: input.either, meta: input._meta };
};

export default reshape;
`;

const RECOUNT = `import type { Handler } from "../generated/shop/tools/recount.js";

const recount: Handler = async (_, { records }) => {
  const { id } = await records.order.create({ customerId: 1, total: "1" });
  // @ts-expect-error A line has two keys.
  await records.line.read(id);
  return records.line.read({ order: id, item: "a" });
};

export default recount;
`;

const cwd = newFolder({
  ...exampleFiles(),
  "awkward.yaml": readFileSync("test/cases/specs/awkward-but-valid.yaml"),
  "clashes/spec.yaml": CLASHES,
  "shapes/spec.yaml": SHAPES,
  "shapes/reshape.ts": RESHAPE,
  "shop/spec.yaml": shopSpec(
    { kind: "postgres", url: "" },
    "  recount: { description: Count., handler: ./recount.ts, needs: [read:line, create:order], output: { count?: integer } }",
  ),
  "shop/recount.ts": RECOUNT,
  "package.json": '{ "type": "module" }',
  "biome.json": '{ "formatter": { "indentStyle": "space", "lineWidth": 120 } }',
  "tsconfig.json": JSON.stringify({
    compilerOptions: { module: "nodenext", strict: true, noEmit: true, skipLibCheck: true, types: ["node"] },
    exclude: ["**/*.test.ts"],
  }),
});

beforeAll(async () => {
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/toolwright"));
  symlinkSync(join(ROOT, "node_modules/@types"), join(cwd, "node_modules/@types"));
  const { status, stderr } = await toolwright(["generate", "awkward.yaml", "clashes", "shapes", "billing", "shop"], {
    cwd,
  });
  expect(status, stderr).toBe(0);
});

async function clientOf(spec: string) {
  const server = TestServer.ofSpec(join(cwd, spec));
  const token = await server.account("ada");
  return server.connect((await server.serve()).url, token);
}

test("generated code type-checks with its handlers, is lint-clean and has no any", async () => {
  const tsc = await runNode([join(ROOT, "node_modules/typescript/bin/tsc")], { cwd });
  expect(tsc).toMatchObject({ status: 0, stdout: "" });
  const biome = join(ROOT, "node_modules/@biomejs/biome/bin/biome");
  const lint = await runNode([biome, "ci", "--error-on-warnings", "generated"], { cwd });
  expect(lint.status, lint.stderr).toBe(0);
  const files = readdirSync(join(cwd, "generated"), { recursive: true, encoding: "utf8" });
  for (const file of files.filter((name) => name.endsWith(".ts"))) {
    expect(readFileSync(join(cwd, "generated", file), "utf8"), file).not.toMatch(/\bany\b|Type\.Any/);
  }
});

test("awkward names work from end to end", async () => {
  const client = await clientOf("awkward.yaml");
  const order = { title: "a", class: "b", default: "no", constructor: "c", "x-request-id": "d", group: 1 };
  expect(await client.call("import", await client.call("new", order))).toMatchObject(order);
  const bare = await client.call("import", await client.call("new", { title: "bare" }));
  expect(Object.keys(bare)).toEqual(["id", "title", "createdAt", "updatedAt"]);
  expect((await client.call("index", { default: "no" })).items).toMatchObject([{ title: "a" }]);
});

test("a tool and a record may have the names of what generated code imports", async () => {
  const client = await clientOf("clashes");
  expect(await client.call("define", { title: "a" })).toHaveProperty("id");
});

test("objects, maps, unions and nested lists are stored, masked and returned", async () => {
  const client = await clientOf("shapes");
  const drawing = {
    title: "a",
    labels: { "x y": "1" },
    grid: [[1], []],
    options: { a: [null] },
    marks: [{ x: 0, y: 1 }, "7"],
  };
  const { id } = await client.call("add", { ...drawing, size: { width: 1, pin: "1234" } });
  await client.call("change", { id, size: { width: 2, pin: "****" } });
  expect(await client.call("get", { id })).toMatchObject({ ...drawing, size: { width: 2, pin: "****" } });
  expect((await client.call("all")).items).toEqual([{ id, labels: drawing.labels }]);

  const input = { _meta: '{"a":1}', "page.size": "20", points: { p: { x: "3", y: 1 } }, either: '["a"]' };
  expect(await client.call("reshape", input)).toEqual({ xs: [[3, 20]], either: ["a"], meta: { a: 1 } });
});

test.each(["shapes", "awkward.yaml"])("%s passes its conformance suite", async (spec) => {
  const { status, stdout, stderr } = await toolwright(["test", spec], { cwd });
  expect(status, stdout + stderr).toBe(0);
});

test("the manual's wrapper of a service passes its conformance suite without one request to it", async () => {
  let requests = 0;
  const service = await loopbackService((_, response) => response.end(String(++requests)));
  const env = { BILLING_URL: service.url, BILLING_KEY: "the real key" };
  const { status, stdout, stderr } = await toolwright(["test", "billing"], { cwd, env }).finally(service.close);
  expect(status, stdout + stderr).toBe(0);
  expect(requests).toBe(0);
});
