import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../harness/folders.js";
import { headersFor, sendHttp, toolCall } from "../harness/raw-clients.js";
import type { TestServer } from "../harness/server.js";

export const RACING = join(ROOT, "test/racing/spec.yaml");
const SHARING = ["own", "shared"] as const;

/** Each call has a connection of its own, so that workers take them in turn. It gives the result, or the error's code. */
export async function callAt(url: string, token: string, tool: string, args: object = {}) {
  const sent = toolCall(1, tool, args);
  const { body } = await sendHttp(url, { headers: headersFor(token, sent), body: sent, agent: false });
  return body.result?.structuredContent ?? (body.result?.content[0].text ?? body.error.message).split(":")[0];
}

export function tally(outcomes: unknown[]) {
  const counts: Record<string, number> = {};
  for (const code of outcomes.map((outcome) => (typeof outcome === "string" ? outcome : "ok")))
    counts[code] = (counts[code] ?? 0) + 1;
  return counts;
}

export const times = <T>(count: number, each: (at: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, at) => each(at)));

/** Writers race over two processes, and must end as they could have one after another. */
export function racingSuite(serving: () => { server: TestServer; urls: string[] }) {
  let [accounts, turn] = [0, 0];
  const newCaller = async () => {
    const { server, urls } = serving();
    const token = await server.account(`racer${++accounts}`);
    return Object.assign((tool: string, args?: object) => callAt(urls[turn++ % urls.length], token, tool, args), {
      account: `racer${accounts}`,
    });
  };
  /** Shared rows are raced for by several accounts, since one account's writes might merely wait for each other. */
  const racers = async (kind: string) => {
    const callers = [await newCaller(), ...(kind === "shared" ? [await newCaller(), await newCaller()] : [])];
    return (at: number) => callers[at % callers.length];
  };

  test.each(SHARING)("%s rows: one save of each version wins", async (kind) => {
    const as = await racers(kind);
    const { id } = await as(0)(`add_${kind}_page`, { version: 0 });
    for (const version of [1, 2, 3, 4]) {
      const saves = await times(10, (at) => as(at)(`save_${kind}_page`, { id, version }));
      expect(tally(saves)).toEqual({ ok: 1, conflict: 9 });
    }
  });

  test.each(SHARING)("%s rows: one gets a unique value, whether it is made or renamed", async (kind) => {
    const as = await racers(kind);
    const tags = await times(5, (at) => as(at)(`add_${kind}_tag`, { name: `tag ${at}` }));
    for (const name of ["a", "b", "c", "d"]) {
      const tries = await times(10, (at) =>
        at % 2 ? as(at)(`add_${kind}_tag`, { name }) : as(at)(`rename_${kind}_tag`, { id: tags[at / 2].id, name }),
      );
      expect(tally(tries)).toEqual({ ok: 1, conflict: 9 });
    }
  });

  test.each(SHARING)("%s rows: one is deleted or referred to, and never both", async (kind) => {
    const as = await racers(kind);
    for (let round = 0; round < 12; round++) {
      const { id } = await as(0)(`add_${kind}_folder`, { name: "folder" });
      const outcomes = await times(4, (at) =>
        at === round % 4 ? as(at)(`delete_${kind}_folder`, { id }) : as(at)("add_file", { [kind]: id }),
      );
      expect([
        { ok: 1, invalid_arguments: 3 },
        { ok: 3, conflict: 1 },
      ]).toContainEqual(tally(outcomes));
    }
  });

  test.each(SHARING)("%s rows: a handler's limit holds", async (kind) => {
    const as = await racers(kind);
    for (const show of ["early", "late"]) {
      expect(tally(await times(12, (at) => as(at)(`book_${kind}_seat`, { show })))).toEqual({ ok: 3, conflict: 9 });
    }
  });

  test("the rate limit is exact, and each write that was acknowledged is stored and audited once", async () => {
    const call = await newCaller();
    const outcomes = await times(230, (at) => call("add_note", { text: `note ${at}` }));
    expect(tally(outcomes)).toEqual({ ok: 200, rate_limited: 30 });
    const entries = await serving().server.json(["audit", "--limit", "1000"]);
    const audited = entries.filter(({ caller, outcome }) => caller.startsWith(`${call.account} `) && outcome === "ok");
    expect(audited.map(({ target }) => target).sort()).toEqual(outcomes.flatMap(({ id }) => id ?? []).sort());
  });

  test("an agreement is used once, and a switch and a revocation hold on the next call everywhere", async () => {
    const [call, { server }] = [await newCaller(), serving()];
    const note = await call("add_note", { text: "doomed" });
    expect(await call("delete_note", note)).toBe("approval_pending");
    await server.ok(["approvals", "allow", (await server.json(["approvals"]))[0].id]);
    expect(tally(await times(6, () => call("delete_note", note)))).toEqual({ ok: 1, approval_pending: 5 });

    const lists = async () => tally(await times(6, () => call("list_notes")));
    await server.ok(["switch", "reads", "off"]);
    expect(await lists()).toEqual({ forbidden: 6 });
    await server.ok(["switch", "reads", "on"]);
    expect(await lists()).toEqual({ ok: 6 });
    const { id } = (await server.json(["token", "list"])).find(({ account }) => account === call.account);
    await server.ok(["token", "revoke", id]);
    expect(await lists()).toEqual({ unauthorized: 6 });
  });
}
