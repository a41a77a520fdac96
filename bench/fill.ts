import { v7 as uuid } from "uuid";
import { OWNER_ACCOUNT } from "../runtime/definition/identify.js";
import type { RecordDefinition } from "../runtime/definition/record.js";
import type { Host } from "../runtime/host/host.js";
import { withAccess } from "../runtime/records/access.js";
import { createRow } from "../runtime/records/write-row.js";
import { encodeFields, OWNER, tableOf } from "../runtime/store/layout.js";
import { anyTables } from "../runtime/store/tables.js";
import { tables } from "../servers/raindrop/store/tables.js";

const AT_ONCE = 1000;
const FEEDS = 100;
/** Whatever the size, ten rows have this word. */
export const RARE_WORD = "zeppelin";

const WORDS = Array.from({ length: 5000 }, (_, at) =>
  (Math.imul(at + 1, 2654435761) >>> 0).toString(36).slice(0, 3 + (at % 5)),
);

function textOf(row: number, size: number, words: number): string {
  const common = Array.from(
    { length: words },
    (_, at) => WORDS[(Math.imul(row * 31 + at, 40503) >>> 4) % WORDS.length],
  );
  return [...common, ...(row % (size / 10) === 7 ? [RARE_WORD] : [])].join(" ");
}

/** Items of the five kinds in turn, written as a tool writes them. */
export async function fillNovara(host: Host, size: number): Promise<void> {
  for (let first = 0; first < size; first += AT_ONCE) {
    await withAccess(host.recordStore, OWNER_ACCOUNT, async (access) => {
      for (let row = first; row < first + AT_ONCE; row++) {
        const [title, text] = [`Item ${row}`, textOf(row, size, 30)];
        const kinds = Object.entries({
          memo: { name: title, type: "账户", keyInfo: text, fields: [{ label: "password", value: "secret" }] },
          todo: { title, mainText: text },
          note: { title, content: text },
          diary: { title, content: text },
          path: { name: title, path: "/", note: text },
        });
        const [kind = "", values = {}] = kinds[row % kinds.length] ?? [];
        await createRow(access, host.recordStore.named.get(kind) as RecordDefinition, values);
      }
    });
  }
}

/** One account's entries in a hundred feeds. Only the oldest are unread, which is the worst place for them. */
export async function fillRaindrop(host: Host, size: number): Promise<void> {
  const { write } = host.extensionContext();
  const timeOf = (row: number): string => new Date(1.6e12 + row * 60_000).toISOString();
  const feedIds = Array.from({ length: FEEDS }, () => uuid());
  await write(async ({ db }) => {
    for (const [at, id] of feedIds.entries()) {
      const feed = { id, addressDigest: id, address: `file:///${at}`, title: `Feed ${at}`, failures: 0 };
      const subscription = { id, account: OWNER_ACCOUNT, feedId: id, unreadCount: 10, subscribedAt: timeOf(at) };
      await tables(db).insertInto("feeds").values(feed).execute();
      await tables(db).insertInto("subscriptions").values(subscription).execute();
    }
  });
  for (let first = 0; first < size; first += AT_ONCE) {
    const entries = Array.from({ length: AT_ONCE }, (_, at) => {
      const [row, id, text] = [first + at, uuid(), textOf(first + at, size, 6)];
      const place = { id, feedId: feedIds[row % FEEDS] ?? "", publishedAt: timeOf(row) };
      return { ...place, identity: id, digest: "", title: `Entry ${row}`, summary: text, content: text };
    });
    const marks = entries.map(({ id, feedId, publishedAt }) => ({
      ...{ account: OWNER_ACCOUNT, entryId: id, feedId, publishedAt },
      ...{ isRead: Number(first >= FEEDS * 10), isStarred: 0 },
    }));
    await write(async ({ db, index }) => {
      await tables(db).insertInto("entries").values(entries).execute();
      await tables(db).insertInto("marks").values(marks).execute();
      for (const { id, content } of entries) await index("entry", id, [content]);
    });
  }
}

/** One deal in a thousand is the team `few`'s. Of the team `many`'s, one in a thousand is not another seller's own. */
export async function fillCrm(host: Host, size: number): Promise<void> {
  const deal = host.recordStore.named.get("deal") as RecordDefinition;
  for (let first = 0; first < size; first += AT_ONCE) {
    const rows = Array.from({ length: AT_ONCE }, (_, at) => {
      const time = new Date(1.6e12 + (first + at) * 60_000).toISOString();
      const fields = {
        title: `Deal ${first + at}`,
        amount: String(at),
        stage: "open",
        discount: 0,
        private: at > 1,
        owner: "other",
      };
      const columns = encodeFields(deal, { ...fields, team: at === 0 ? "few" : "many" });
      return { ...columns, id: uuid(), createdAt: time, updatedAt: time, [OWNER]: "other" };
    });
    await anyTables(host.store.writer).insertInto(tableOf(deal)).values(rows).execute();
  }
}

/** The statements that give a migrated Novara store so many notes. */
export const notesInPostgres = (size: number): string => `
  insert into record_note (id, "_owner", "createdAt", "updatedAt", title, content)
  select gen_random_uuid(), '${OWNER_ACCOUNT}', time, time, 'Note ' || n,
    overlay(md5(n::text) placing ' ' from 8) || case when n % ${size / 10} = 7 then ' ${RARE_WORD}' else '' end
  from generate_series(1, ${size}) n, to_char(to_timestamp(1.6e9 + n * 60), 'YYYY-MM-DD"T"HH24:MI:SS.000"Z"') time;
  insert into tw_text_note (id, text) select id, lower(title) || 'X' || content from record_note`;
