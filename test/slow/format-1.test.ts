import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { answersOf, asOwner, copyOf, expectWhole, FORMAT_1 } from "../fixtures/released.js";
import { connectHttp } from "../harness/clients.js";
import { newFolder, ROOT, writeInto } from "../harness/folders.js";
import { runNode, toolwright } from "../harness/processes.js";
import { ResidentServer } from "../harness/resident-server.js";
import { TestServer } from "../harness/server.js";

test.each(["helpdesk", "raindrop"])("a store of %s opens whole", async (name) => {
  await expectWhole(ResidentServer.built(name, copyOf(name)), name);
});

describe.each(["novara", "novara-encrypted"])("%s", (name) => {
  const exported = JSON.parse(readFileSync(join(FORMAT_1, `${name}-export.json`), "utf8"));
  const exportOf = async (server: TestServer) => {
    const file = join(newFolder(), "export.json");
    await asOwner(server, ["export", file]);
    return JSON.parse(readFileSync(file, "utf8"));
  };

  test("the vault opens whole, and what has become secret is masked and no longer found", async () => {
    const server = ResidentServer.built("novara", copyOf(name));
    const whileLocked = name === "novara" ? [] : [{ reason: "locked: while the vault was locked" }];
    const call = await expectWhole(server, name, whileLocked);
    expect(await exportOf(server)).toEqual(exported);

    const { item } = await call("", "read_item", { type: "memo", ...answersOf(name).shownInTheClear });
    expect(item.fields).toEqual(["PIN", "助记词", "note"].map((label) => ({ label, value: "****" })));
    const hits = async (query: string) => (await call("", "search_items", { query })).items.length;
    const counts = [];
    for (const query of ["480213", "48", "walrus", "sk-live", "助记词"]) counts.push(await hits(query));
    expect(counts).toEqual([0, 0, 0, 0, 1]);
  });

  test("its backup is restored whole", async () => {
    const server = ResidentServer.built("novara");
    await asOwner(server, ["restore", join(FORMAT_1, `${name}.backup`)]);
    expect(await exportOf(server)).toEqual(exported);
    for (const { words, rows } of answersOf(name).listings) {
      expect(JSON.parse(await asOwner(server, [...words, "--json"]))).toMatchObject(rows);
    }
  });

  test("its export is imported whole", async () => {
    const server = ResidentServer.built("novara");
    await server.ok(["import", join(FORMAT_1, `${name}-export.json`)]);
    expect(await exportOf(server)).toEqual(exported);
  });
});

describe("a project's generated code", () => {
  const project = copyOf("project");
  const modules = join(project, "node_modules");
  const npx = (...args: string[]) => runNode([join(ROOT, "node_modules", args[0]), ...args.slice(1)], { cwd: project });

  test("type-checks, serves and passes its own suite, without being generated again", {
    timeout: 180_000,
  }, async () => {
    const compilerOptions = { module: "nodenext", strict: true, skipLibCheck: true, types: ["node"], outDir: "dist" };
    writeInto(project, {
      "package.json": '{ "type": "module" }',
      "tsconfig.json": JSON.stringify({ compilerOptions, include: ["generated", "spec"] }),
      "node_modules/.keep": "",
    });
    symlinkSync(ROOT, join(modules, "toolwright"));
    for (const name of ["@types", "vitest"]) symlinkSync(join(ROOT, "node_modules", name), join(modules, name));
    expect(await npx("typescript/bin/tsc")).toMatchObject({ status: 0, stdout: "" });

    const server = new TestServer([join(project, "dist/generated/pantry/main.js")]);
    const { call } = await connectHttp((await server.serve()).url, await server.account("ada", "cook"));
    const details = [{ label: "door code", value: "4321" }];
    const { id } = await call("add_jar", { name: "Rice", grams: 2_000_000, lock: "17", details, toolCallId: "1" });
    expect(await call("get_jar", { id })).toMatchObject({ lock: "17", details: [{ value: "****" }] });
    expect(await call("weigh")).toEqual({ total: "1000000 g" });

    const suite = await npx("vitest/vitest.mjs", "run", "generated/pantry/conformance.test.ts", "--exclude", "dist");
    expect(suite.status, suite.stdout + suite.stderr).toBe(0);
  });

  test("its spec still passes check", async () => {
    expect(await toolwright(["check", join(project, "spec/pantry.yaml")])).toMatchObject({ status: 0 });
  });
});
