import type { ConsoleParts } from "../parts.js";

const MOST_IN_MEMORY = 20_000;
const PREFIX = "form:";

/** Named texts that each last for a while. */
export interface Ledger {
  /** Whether the name was free. Of two that race for one, just one gets true. */
  add(name: string, text: string, lifetimeMs: number): Promise<boolean>;
  replace(name: string, text: string, lifetimeMs: number): Promise<void>;
  read(name: string): Promise<string | undefined>;
  remove(name: string): Promise<void>;
}

/** Replicas and workers share their store. One process alone uses memory, which also works while its store is locked. */
export function ledgerOf(parts: ConsoleParts): Ledger {
  return parts.site.database || parts.isShared ? inDatabase(parts) : inMemory(parts);
}

function inMemory({ now }: ConsoleParts): Ledger {
  const entries = new Map<string, { text: string; ends: number }>();
  const find = (name: string) => {
    const entry = entries.get(name);
    return entry && entry.ends > now().getTime() ? entry.text : undefined;
  };
  const put = (name: string, text: string, lifetimeMs: number) => {
    const time = now().getTime();
    for (const [oldest, { ends }] of entries) {
      if (ends > time && entries.size < MOST_IN_MEMORY) break;
      entries.delete(oldest);
    }
    entries.set(name, { text, ends: time + lifetimeMs });
  };
  return {
    async add(name, text, lifetimeMs) {
      const isFree = find(name) === undefined;
      if (isFree) put(name, text, lifetimeMs);
      return isFree;
    },
    replace: async (name, text, lifetimeMs) => put(name, text, lifetimeMs),
    read: async (name) => find(name),
    remove: async (name) => void entries.delete(name),
  };
}

/** Each value starts with the time of its end, so that comparing texts finds those that are over. */
function inDatabase({ store, now }: ConsoleParts): Ledger {
  const timeIn = (ms: number) => new Date(now().getTime() + ms).toISOString();
  const rows = () => store.writer.selectFrom("tw_meta");
  const remove = async (names: string[]) => {
    await store.writer.deleteFrom("tw_meta").where("name", "in", names).execute();
  };
  const read = async (name: string) => {
    const [row] = await rows().select("value").where("name", "=", `${PREFIX}${name}`).execute();
    const time = timeIn(0);
    return row && row.value > time ? row.value.slice(time.length) : undefined;
  };
  return {
    async add(name, text, lifetimeMs) {
      // Found first and removed by name, since a delete over a range would make MySQL lock out the other inserts.
      const ours = rows().select("name").where("name", "like", `${PREFIX}%`);
      const over = await ours.where("value", "<", timeIn(0)).limit(1000).execute();
      if (over.length > 0) await remove(over.map((row) => row.name));
      const row = { name: PREFIX + name, value: timeIn(lifetimeMs) + text };
      try {
        await store.writer.insertInto("tw_meta").values(row).execute();
        return true;
      } catch (error) {
        if ((await read(name)) === undefined) throw error;
        return false;
      }
    },
    async replace(name, text, lifetimeMs) {
      const value = timeIn(lifetimeMs) + text;
      await store.writer.updateTable("tw_meta").set({ value }).where("name", "=", `${PREFIX}${name}`).execute();
    },
    read,
    remove: (name) => remove([PREFIX + name]),
  };
}
