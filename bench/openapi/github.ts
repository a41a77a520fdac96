import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { measureNode, newFolder, runNode, serve } from "../processes.js";
import { inRounds, median, printTable } from "../report.js";
import { ACCOUNT, callOf } from "../tickets.js";

const TOOLWRIGHT = "dist/cli/main.js";

/** GitHub's document, from its import to a tool's result. The service is a stand-in on loopback. */
export async function benchGitHub(modules: string): Promise<void> {
  const project = newFolder();
  const [spec, generated, built, data] = ["spec", "generated", "build", "data"].map((name) => join(project, name)) as [
    string,
    string,
    string,
    string,
  ];
  const document = join(modules, "@octokit/openapi/generated/api.github.com.json");
  const steps = {
    import: await measureNode([TOOLWRIGHT, "import", "--openapi", document, "--name", "github", "--out", spec]),
    check: await measureNode([TOOLWRIGHT, "check", spec]),
    generate: await measureNode([TOOLWRIGHT, "generate", spec, "--out", generated]),
    build: await measureNode([TOOLWRIGHT, "build", spec, "--out", built]),
  };
  printTable(
    `GitHub's document: ${/\d+ tools, from \d+ operations/.exec(steps.import.printed)}`,
    ["Command", "Seconds", "Peak memory MB"],
    Object.entries(steps).map(([command, { seconds, mb }]) => [command, seconds, mb]),
  );

  makeRunnable(project, generated);
  const launchers = {
    "the build": [join(built, "main.js")],
    "toolwright run": [TOOLWRIGHT, "run", spec],
    "generated/, compiled file by file": [join(generated, "github/main.js")],
  };
  const owner = (words: string, input?: string) =>
    runNode([...launchers["toolwright run"], ...words.split(" "), "--data", data], input);
  await owner(`account add ${ACCOUNT} --role writer --password-stdin`, "password");
  const token = await owner(`token create --account ${ACCOUNT} --name bench --days 30`);
  const service = createServer((_, response) =>
    response.setHeader("content-type", "application/json").end('{"login":"ada"}'),
  );
  await once(service.listen(0, "127.0.0.1"), "listening");
  const variables = { GITHUB_URL: `http://127.0.0.1:${(service.address() as AddressInfo).port}` };

  const runs = await inRounds(5, Object.values(launchers), async (launcher) => {
    const started = performance.now();
    const { url, stop } = await serve([...launcher, "serve", "--port", "0", "--data", data], variables);
    const call = callOf("2025-11-25", token, "call_read_tool", { name: "users_get_authenticated", arguments: {} });
    const list = await (await fetch(url, { ...call, body: '{"jsonrpc":"2.0","id":1,"method":"tools/list"}' })).text();
    const seconds = (performance.now() - started) / 1000;
    const result = await (await fetch(url, call)).text();
    await stop();
    if (!list.includes("find_tools") || !result.includes('"login":"ada"')) throw new Error(`${list}\n${result}`);
    return { seconds, bytes: Buffer.byteLength(list) };
  });
  service.close();
  printTable(
    "Its server",
    ["Launched as", "Seconds to the first tools/list", "Bytes of that list"],
    Object.keys(launchers).map((name, at) => [
      name,
      median(runs[at]?.map((run) => run.seconds) ?? []),
      `${runs[at]?.[0]?.bytes}`,
    ]),
  );
}

/** As `npm install` and `tsc` would, with the checkout's packages. */
function makeRunnable(project: string, generated: string): void {
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  symlinkSync(join(process.cwd(), "node_modules"), join(project, "build/node_modules"));
  mkdirSync(join(project, "node_modules"));
  symlinkSync(process.cwd(), join(project, "node_modules/toolwright"));
  for (const name of readdirSync(generated, { recursive: true, encoding: "utf8" }).filter((each) =>
    each.endsWith(".ts"),
  )) {
    const { code } = transformSync(readFileSync(join(generated, name), "utf8"), { loader: "ts" });
    writeFileSync(join(generated, name.replace(/ts$/, "js")), code);
  }
}
