import { join } from "node:path";
import { newFolder, serve } from "./processes.js";
import { inRounds, median, printTable, timed } from "./report.js";
import { approvedFrontEnd, launch, launchWithSdk } from "./stdio-client.js";

const LAUNCHES = 21;
const ROUNDS = 11;
/** With the rounds, this stays inside Novara's 6,000 calls a minute. */
const CALLS_A_ROUND = 250;

export async function benchStdio(): Promise<void> {
  const data = newFolder();
  const words = (...args: string[]) => ["dist/generated/novara/main.js", ...args, "--data", data];
  const host = await serve(words("serve", "--port", "0"));
  const viaCommand = await approvedFrontEnd(words, "editor");
  const frontEnd = ["dist/generated/novara/stdio.js", ...viaCommand.slice(2)];
  const plain = ["bench/peers/sdk-stdio.js", join(data, "store.db")];

  const launches = await inRounds(LAUNCHES, [frontEnd, viaCommand, plain], async (args) => {
    const started = performance.now();
    const client = await launch(args);
    await client.ask("tools/list", {}, "search_items");
    const ms = performance.now() - started;
    await client.close();
    return ms;
  });

  const clients = await Promise.all([launch(frontEnd), launch(plain), launchWithSdk(frontEnd), launchWithSdk(plain)]);
  for (let note = 1; note <= 20; note++) {
    await clients[0].ask(
      "tools/call",
      { name: "create_note", arguments: { title: `Note ${note}`, content: "Text" } },
      '"id"',
    );
  }
  const list = { name: "list_items", arguments: { type: "note", limit: 5 } };
  const calls = await inRounds(ROUNDS, clients, async ({ ask }) => {
    const times: number[] = [];
    while (times.length < CALLS_A_ROUND) times.push(await timed(() => ask("tools/call", list, '"title":"Note 16"')));
    return median(times);
  });
  await Promise.all([...clients.map(({ close }) => close()), host.stop()]);

  const row = (name: string, ours: number[] = [], theirs: number[] = []) => [
    name,
    median(ours),
    median(theirs),
    median(ours) / median(theirs),
  ];
  printTable(
    "Stdio",
    ["Measure", "Toolwright ms", "Plain SDK server ms", "Ratio"],
    [
      row("`novara-mcp`, from launch to `tools/list`", launches[0], launches[2]),
      row("`novara stdio`, from launch to `tools/list`", launches[1], launches[2]),
      row("One call, from a client that only writes a line", calls[0], calls[1]),
      row("One call, from the SDK's client", calls[2], calls[3]),
    ],
  );
}
