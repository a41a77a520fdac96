import { expect, test } from "vitest";
import { newFolder } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";

/** A spec outside any project, whose tools are these handlers. One without code is a stub. */
function specOf(tools: Record<string, { code?: string; keys: string }>) {
  const lines = Object.entries(tools).map(
    ([name, { keys }]) => `  ${name}: { description: A tool., handler: ./${name}.ts, needs: [], ${keys} }`,
  );
  const handlers = Object.entries(tools).flatMap(([name, { code }]) => (code ? [[`${name}.ts`, code]] : []));
  const server = "server: { name: faulty, version: 1.0.0, protocols: [2025-11-25], http: {} }";
  return newFolder({
    "spec.yaml": ["specVersion: 1", server, "tools:", ...lines].join("\n"),
    ...Object.fromEntries(handlers),
  });
}

test("a shape that is wrong for some inputs, a stub and a hang each fail, with the least input and the command", async () => {
  const spec = specOf({
    half: {
      keys: "input: { n: { type: integer, minimum: 0, maximum: 100 }, note?: string }, output: { half: number }",
      code: "export default ({ n }) => ({ half: n > 90 ? 'much' : n / 2 });",
    },
    stub: { keys: "output: { text: string }" },
    hang: { keys: "timeout: 50ms", code: "export default () => new Promise(() => setInterval(() => {}, 1000));" },
  });
  const { status, stdout } = await toolwright(["test", spec, "--seed", "7"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/tool: +half\n +role: +anyone\n +transport: +http, in process\n +calls: +half \{"n":91\}\n/);
  expect(stdout).toContain("half: must be a number");
  expect(stdout).toContain("The handler of stub is still a stub.");
  expect(stdout).toMatch(/tool: +hang\n[\s\S]*time limit of 50 ms/);
  expect(stdout).toContain(`repeat:    toolwright test ${spec} --seed 7\n`);
});

test("a secret that is returned under another name, encoded or printed fails, the same way for the same seed", async () => {
  const keys = "input: { key: { type: string, secret: true } }, output: { text: string }";
  const spec = specOf({
    copies: { keys, code: "export default ({ key }) => ({ text: 'Using ' + key });" },
    encodes: { keys, code: "export default ({ key }) => ({ text: btoa(key) });" },
    prints: { keys, code: "export default ({ key }) => { console.log(key); return { text: '' }; };" },
  });
  const run = (reporter: string) => toolwright(["test", spec, "--runs", "2", "--reporter", reporter]);
  const [json, junit] = await Promise.all([run("json"), run("junit")]);
  expect([json.status, junit.status]).toEqual([1, 1]);

  const report = JSON.parse(json.stdout);
  expect(report).toMatchObject({ success: false, seed: 1, calls: report.allowed + report.refused });
  const failed = report.properties.filter(({ failures }) => failures.length > 0);
  expect(failed).toMatchObject([{ name: "Secrets", status: "failed" }]);
  const claims = failed[0].failures.map((text) => text.match(/the secret \w+ nowhere in the \w+/)[0]);
  expect(claims.map((claim) => claim.split(" ").at(-1))).toEqual(["reply", "reply", "server"]);
  for (const claim of claims) expect(junit.stdout).toContain(claim);
  expect(junit.stdout).toMatch(/^<\?xml/);
  expect(junit.stdout).toContain(`<testsuite name="faulty" tests="${report.properties.length}" failures="1"`);
});

test("a tool that refuses every input leaves its property vacuous", async () => {
  const spec = specOf({
    fine: { keys: "output: { text: string }", code: "export default () => ({ text: '' });" },
    choosy: {
      keys: "output: { text: string }",
      code: "import { ToolError } from 'toolwright/runtime'; export default () => { throw new ToolError('conflict', 'No.'); };",
    },
  });
  const { status, stdout } = await toolwright(["test", spec, "--prove"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/Valid in, valid out is vacuous\n +never met: a result of choosy\n/);
  expect(stdout).not.toContain("Caught by");
});

test("no real service is reached: an external tool needs a fake, and the global fetch is out of reach", async () => {
  const code = "export default () => fetch('http://127.0.0.1:9/').then(() => []);";
  const external = await toolwright(["test", specOf({ pay: { keys: "external: true", code } })]);
  expect(external).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/will not run pay.*testing\.fetch/),
  });
  const unmarked = await toolwright(["test", specOf({ pay: { keys: "", code } })]);
  expect(unmarked).toMatchObject({ status: 1, stdout: expect.stringContaining("lets no handler reach a service") });
});

test.each([[[]], [["a", "b"]], [["a", "--runs", "0"]], [["a", "--allow-writes"]], [["--prove", "--", "node"]]])(
  "wrong usage exits with 2: %j",
  async (args) => expect(await toolwright(["test", ...args])).toMatchObject({ status: 2, stdout: "" }),
);
