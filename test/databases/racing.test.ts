import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { ResidentServer } from "../harness/resident-server.js";
import { callAt, RACING, racingSuite, tally, times } from "../racing/suite.js";
import { KINDS, newDatabase } from "./new-database.js";
import { query } from "./servers.js";

describe.each(KINDS)("two replicas on %s", (kind) => {
  let database: string;
  let server: ResidentServer;
  let replicas: Awaited<ReturnType<ResidentServer["serve"]>>[];
  beforeAll(async () => {
    database = await newDatabase(kind);
    server = ResidentServer.ofSpec(RACING, undefined, ["--database", database]);
    replicas = [await server.serve(), await server.serve()];
  });
  afterAll(() => Promise.all(replicas.map(({ stop }) => stop())));

  racingSuite(() => ({ server, urls: replicas.map(({ url }) => url) }));

  test("an account's slow write holds up its own next one, and no other account's", async () => {
    const [slow, other, [one, two]] = [await server.account("slow"), await server.account("other"), replicas];
    const order: string[] = [];
    const noting = (name: string, call: Promise<unknown>) => call.then((outcome) => order.push(name) && outcome);
    const holding = noting("slow", callAt(one.url, slow, "book_own_seat", { show: "long", holdMs: 3000 }));
    await vi.waitUntil(() => one.output.stderr.includes("holding"), { timeout: 30_000 });
    const outcomes = await Promise.all([
      holding,
      // More of them than a replica has connections.
      times(12, (at) => callAt(two.url, slow, "add_own_tag", { name: `${at}` })).then(
        ([first]) => order.push("own") && first,
      ),
      ...[one, two].map(({ url }) => noting("other", callAt(url, other, "add_own_tag", { name: url }))),
    ]);
    expect(tally(outcomes)).toEqual({ ok: 4 });
    expect(order).toEqual(["other", "other", "slow", "own"]);
  });

  test("a row that the database refuses fails alone, though it shared a commit", async () => {
    await query(database, `alter table record_note add constraint not_bad check (text <> 'bad')`);
    const token = await server.account("mixed");
    const outcomes = await times(20, (at) =>
      callAt(replicas[0].url, token, "add_note", { text: at % 10 === 5 ? "bad" : "good" }),
    );
    expect(tally(outcomes)).toEqual({ ok: 18, internal: 2 });
    expect((await callAt(replicas[1].url, token, "list_notes")).items).toHaveLength(18);
  });
});
