import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { connectHttp } from "../harness/clients.js";
import { newFolder, ROOT } from "../harness/folders.js";
import { runNode, start, toolwright } from "../harness/processes.js";
import { sendHttp } from "../harness/raw-clients.js";

const page = readFileSync(join(ROOT, "docs/library.md"), "utf8");
const examples = [...page.matchAll(/^```(?:ts|yaml)\n(?:\/\/|#) (\S+)\n(.*?)^```/gms)];
const cwd = newFolder({
  ...Object.fromEntries(examples.map(([, name, content]) => [name, content])),
  "package.json": '{ "type": "module" }',
  "tsconfig.json": readFileSync(join(ROOT, "generator/init/templates/tsconfig.json.hbs"), "utf8").replace(
    /"include": .*/,
    '"include": ["."]',
  ),
  "sign-in.ts": `export const findEmployee = async (header?: string) =>
    header === "Bearer badge-7" ? { id: "e7", limitCents: 100 } : undefined;`,
  "listen.ts": `import { app } from "./app.js";
    const listener = app.listen(0, "127.0.0.1", () => console.log(JSON.stringify(listener.address())));`,
});

beforeAll(async () => {
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/toolwright"));
  for (const name of ["express", "tsx", "@types"]) {
    symlinkSync(join(ROOT, "node_modules", name), join(cwd, "node_modules", name));
  }
  expect(examples).toHaveLength(page.match(/^```(ts|yaml)$/gm)?.length as number);
  expect(await toolwright(["generate"], { cwd })).toMatchObject({ status: 0 });
});

test("the examples type-check", async () => {
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  expect(await runNode([tsc, "--noEmit"], { cwd })).toMatchObject({ status: 0, stdout: "" });
});

test("the unit test passes", async () => {
  const { status, stdout } = await runNode(["--import", "tsx", "expenses.test.ts"], { cwd });
  expect(stdout).toMatch(/pass 1\b/);
  expect(status).toBe(0);
});

test("the app serves the company's own sign-in, and the console", async () => {
  const { output } = start(["--import", "tsx", "listen.ts"], { cwd });
  await vi.waitFor(() => expect(output.stdout, output.stderr).toContain("\n"), { timeout: 50_000 });
  const address = `http://127.0.0.1:${JSON.parse(output.stdout).port}`;

  const { call, refusal } = await connectHttp(`${address}/mcp`, "badge-7");
  const { id } = await call("file_expense", { title: "Tea", cents: 100 });
  expect(await refusal("file_expense", { title: "Cake", cents: 101 })).toMatch(/^forbidden: Your limit is 100 /);
  expect((await call("list_expenses")).items).toEqual([{ id, title: "Tea", cents: 100 }]);
  await expect(connectHttp(`${address}/mcp`, "badge-8")).rejects.toThrow();
  await expect.poll(() => output.stderr).toContain("e7 went over the limit.");

  const { status, body } = await sendHttp(`${address}/admin/sign-in`, { method: "GET" });
  expect(status).toBe(200);
  expect(body).toContain('action="/admin/sign-in');
});
