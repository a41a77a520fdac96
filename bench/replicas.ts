import { farAway } from "./far-away.js";
import { type Served, serve } from "./processes.js";
import { inRounds, median, printTable } from "./report.js";
import { callOf, NEW_TICKET, ownerOf } from "./tickets.js";
import { withPostgres } from "./toolbox.js";

const ACCOUNTS = 16;
const TRIP_MS = 20;
const WRITES_EACH = 15;

/** Each account writes one ticket after another, on one of two replicas that are far from their database. */
export function benchReplicas(): Promise<void> {
  return withPostgres(async (newDatabase) => {
    const near = await newDatabase();
    const far = await farAway(near, TRIP_MS);
    const [owner, tokens] = [ownerOf("bench/tickets.yaml", ["--database", near]), [] as string[]];
    while (tokens.length < ACCOUNTS) tokens.push(await owner.account(`agent${tokens.length}`));
    const serving = ownerOf("bench/tickets.yaml", ["--database", far.url]).words("serve", "--port", "0");
    const replicas = [await serve(serving), await serve(serving)];

    const write = async (at: number, tool: string, args: object): Promise<string> => {
      const reply = await fetch(
        (replicas[at % 2] as Served).url,
        callOf("2025-11-25", tokens[at] as string, tool, args),
      );
      const text = await reply.text();
      return JSON.parse(text).result?.structuredContent?.id ?? Promise.reject(new Error(text));
    };
    const ids = await Promise.all(tokens.map((_, at) => write(at, "create_ticket", NEW_TICKET)));
    let priority = 3;
    const kinds = {
      Create: (at: number) => write(at, "create_ticket", NEW_TICKET),
      Update: (at: number) => write(at, "update_ticket", { id: ids[at], priority: ++priority }),
    };

    const rows = [];
    for (const [kind, once] of Object.entries(kinds)) {
      const rounds = await inRounds(4, [1, ACCOUNTS], async (accounts) => {
        const started = performance.now();
        const writers = tokens.slice(0, accounts).map(async (_, at) => {
          for (let done = 0; done < WRITES_EACH; done++) await once(at);
        });
        await Promise.all(writers);
        return (accounts * WRITES_EACH * 1000) / (performance.now() - started);
      });
      const [one = 0, all = 0] = rounds.map(([_warmUp, ...kept]) => median(kept));
      rows.push([kind, one, all, all / one]);
    }
    await Promise.all(replicas.map(({ stop }) => stop()));
    far.close();
    printTable(
      `Writes a second on two replicas, ${TRIP_MS} ms from PostgreSQL`,
      ["Write", "One account", `${ACCOUNTS} accounts`, "Ratio"],
      rows,
    );
  });
}
