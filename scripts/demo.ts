// Starts the built servers on temporary data, and drives them as an MCP client and their owner would.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { Client, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const FEED = `<rss version="2.0"><channel><title>Harbour notices</title><link>https://harbour.example/</link>
  <item><title>Spring tides this week</title><link>/tides</link><pubDate>Tue, 03 Mar 2026 08:00:00 GMT</pubDate></item>
  <item><title>New ferry timetable</title><link>/ferry</link><pubDate>Mon, 02 Mar 2026 08:00:00 GMT</pubDate></item>
  <item><title>Slipway closed</title><link>/slipway</link><pubDate>Sun, 01 Mar 2026 08:00:00 GMT</pubDate></item>
</channel></rss>`;

const scratch = mkdtempSync(join(tmpdir(), "toolwright-demo-"));
const hosts: ChildProcess[] = [];
const clients: Client[] = [];
const program = (server: string, file = "main"): string => resolve("dist/generated", server, `${file}.js`);
const dataOf = (server: string): string[] => ["--data", join(scratch, server)];
const heading = (text: string): void => console.log(`\n## ${text}\n`);

async function owner(server: string, words: string[], input = ""): Promise<string> {
  const running = promisify(execFile)(process.execPath, [program(server), ...words, ...dataOf(server)]);
  running.child.stdin?.end(input);
  return (await running).stdout.trim();
}

async function serve(server: string): Promise<string> {
  const host = spawn(process.execPath, [program(server), "serve", "--port", "0", ...dataOf(server)]);
  hosts.push(host);
  const [printed] = await once(host.stdout, "data", { signal: AbortSignal.timeout(30_000) });
  return String(printed).split("\n")[0] ?? "";
}

/** Returns a function that shows a call with its answer, and stops the demo if that is not the expected kind. */
async function connect(transport: Transport) {
  const client = new Client({ name: "demo", version: "1.0.0" });
  clients.push(client);
  await client.connect(transport);
  return async (name: string, args: Record<string, unknown>, isRefused = false): Promise<Record<string, unknown>> => {
    const { content, structuredContent = {}, isError = false } = await client.callTool({ name, arguments: args });
    const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
    console.log(`→ ${name} ${JSON.stringify(args)}\n← ${text}\n`);
    if (isError !== isRefused) throw new Error(`${name} was not answered as the demo expects.`);
    return structuredContent as Record<string, unknown>;
  };
}

async function showNovara(): Promise<void> {
  heading("Novara, over stdio: a new client waits until its owner approves it");
  await serve("novara");
  const args = [program("novara", "stdio"), "--token", await owner("novara", ["enable"]), ...dataOf("novara")];
  const call = await connect(new StdioClientTransport({ command: process.execPath, args }));
  const waiting = call("list_items", {});
  let id: string | undefined;
  while (!id) id = JSON.parse(await owner("novara", ["clients", "--json"]))[0]?.id;
  console.log(`$ novara clients approve ${id}\n$ novara clients grant ${id} create:memo read:memo\n`);
  await owner("novara", ["clients", "approve", id]);
  await owner("novara", ["clients", "grant", id, "create:memo", "read:memo"]);
  await waiting;

  heading("A secret goes in, and does not come out");
  const fields = [{ label: "Password", value: "hunter2-hunter2" }];
  const memo = await call("create_memo", { name: "Home router", type: "WiFi", fields });
  await call("read_item", { type: "memo", id: memo.id });

  heading("A delete needs a cell and a switch, and this client has neither");
  await call("delete_item", { type: "memo", id: memo.id }, true);

  heading("Every call is in the audit log");
  console.log(`$ novara audit\n${await owner("novara", ["audit"])}`);
}

async function showRaindrop(): Promise<void> {
  heading("Raindrop, over stateless HTTP: a page of feed entries");
  const feed = join(scratch, "harbour.xml");
  writeFileSync(feed, FEED);
  const url = new URL("/mcp", await serve("raindrop"));
  await owner("raindrop", ["account", "add", "demo", "--password-stdin"], "a password for the demo");
  await owner("raindrop", ["subscribe", "--account", "demo", feed]);
  const token = await owner("raindrop", ["token", "create", "--account", "demo", "--name", "demo", "--days", "30"]);
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  const call = await connect(new StreamableHTTPClientTransport(url, { requestInit }));
  await call("list_entries", { limit: 2 });
}

function showNextSteps(): void {
  heading("Add a tool");
  console.log(`Put three lines in spec/helpdesk/tools.yaml, and run \`npm run generate\`:

  get_article:
    description: Read one article.
    read: article`);

  heading("Connect a real client");
  const server = { command: "node", args: [program("novara", "stdio")], env: { NOVARA_MCP_TOKEN: "TOKEN" } };
  console.log(`  npx novara enable    # prints the token
  npx novara serve     # keep it running

Give the client this configuration, and approve its first call with \`npx novara clients approve ID\`:

${JSON.stringify({ mcpServers: { novara: server } }, null, 2)}`);
}

try {
  await showNovara();
  await showRaindrop();
  showNextSteps();
} finally {
  await Promise.all(clients.map((client) => client.close()));
  await Promise.all(hosts.map((host) => host.kill() && once(host, "exit")));
  rmSync(scratch, { recursive: true });
}
