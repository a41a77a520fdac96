import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { requireModels } from "../../cli/compile.js";
import { generateModels } from "../../cli/generate.js";
import { filesOf, linkPackages } from "../cli/project.js";
import { newFolder, ROOT, writeInto } from "../harness/folders.js";
import { runNode, toolwright } from "../harness/processes.js";
import { TestServer } from "../harness/server.js";

const AWKWARD = join(ROOT, "test/cases/specs/awkward-but-valid.yaml");

describe("a new project", () => {
  const project = join(newFolder(), "Café Notes");
  beforeAll(async () => {
    const { status, stdout, stderr } = await toolwright(["init", project]);
    expect(status, stderr).toBe(0);
    expect(stdout).toContain(`cd '${project}'`);
  });

  test("carries the Toolwright that made it, which installs with no build", () => {
    const { dependencies } = JSON.parse(readFileSync(join(project, "package.json"), "utf8"));
    const read = ["-xOf", dependencies.toolwright.replace("file:", ""), "package/package.json"];
    const packed = JSON.parse(execFileSync("tar", read, { cwd: project, encoding: "utf8" }));
    expect(packed.bin).toHaveProperty("toolwright");
    expect(packed).not.toHaveProperty("scripts");
  });

  test("points each YAML file at a schema that accepts it", () => {
    const texts = Object.entries(filesOf(join(project, "spec"))).flatMap(([name, text]) =>
      name.endsWith(".yaml") ? text : [],
    );
    const modelines = new Set(texts.map((text) => /^# yaml-language-server: \$schema=(.+)/.exec(text)?.[1]));
    expect(modelines.size).toBe(1);
    const schema = JSON.parse(readFileSync(join(project, "spec", ...(modelines as Set<string>)), "utf8"));
    const validate = new Ajv({ strict: false }).compile(schema);
    expect(texts.map((text) => validate(parse(text)))).toEqual([true, true, true, true]);
  });

  test("compiles with awkward names and a stub, and tsc rejects just the handlers that leave their spec", async () => {
    const tool = (name: string) =>
      `  ${name}: { description: X., handler: ./${name}.ts, needs: [read:note], output: { count: integer } }\n`;
    const handler = (
      name: string,
      body: string,
    ) => `import type { Handler } from "../generated/cafe-notes/tools/${name}.js";
      export default (async (_, { records }) => ${body}) satisfies Handler;`;
    writeInto(join(project, "spec"), {
      "more.yaml": `records: { tag: { fields: { title: string } } }\ntools:\n${["stub", "pry", "write", "shape"].map(tool).join("")}`,
      "pry.ts": handler("pry", "({ count: (await records.tag.list()).items.length })"),
      "write.ts": handler("write", '({ count: (await records.note.delete("1")).id.length })'),
      "shape.ts": handler("shape", '({ count: (await records.note.read("1")).title })'),
    });
    await generateModels(
      requireModels([join(project, "spec"), AWKWARD]),
      { out: join(project, "generated") },
      process.stderr,
    );
    linkPackages(project);

    const { stdout } = await runNode([join(ROOT, "node_modules/typescript/bin/tsc")], { cwd: project });
    expect(stdout.match(/^spec\/\w+\.ts/gm)).toEqual(["spec/pry.ts", "spec/shape.ts", "spec/write.ts"]);
    expect(stdout.match(/^generated\/[\w/-]+\.ts/gm)).toEqual(["generated/cafe-notes/tools/shape.ts"]);
    expect(stdout).toMatch(
      /'tag' does not exist[\s\S]*'string' is not assignable to type 'number'[\s\S]*'delete' does not exist/,
    );
    expect(existsSync(join(project, "spec/stub.ts"))).toBe(true);
  });

  test("has generated code that passes the linter", async () => {
    const lint = [
      join(ROOT, "node_modules/@biomejs/biome/bin/biome"),
      "lint",
      "--error-on-warnings",
      "generated",
      "spec/stub.ts",
    ];
    const { status, stderr } = await runNode(lint, { cwd: project });
    expect(status, stderr).toBe(0);
  });

  test("serves what tsc built, with awkward names and descriptions unchanged", async () => {
    const server = new TestServer([join(project, "dist/generated/awkward/main.js")]);
    const token = await server.account("ada");
    const { url, stop } = await server.serve();
    const { sdk, call } = await server.connect(url, token);
    const [created] = (await sdk.listTools()).tools;
    const { tools, records } = parse(readFileSync(AWKWARD, "utf8"), { merge: true });
    expect(created).toMatchObject({
      name: "new",
      description: tools.new.description,
      inputSchema: { properties: { class: { description: records.order.fields["class?"].description } } },
    });
    const order = { title: "a", class: "b", default: "it's", constructor: "c", "x-request-id": "d", group: 1 };
    const { id } = await call("new", order);
    expect(await call("import", { id })).toMatchObject(order);
    expect((await call("index", { default: "it's" })).items).toMatchObject([{ id }]);
    await stop();
  });
});
