// What every HTTP peer serves: Toolwright's own query on Toolwright's own file, with no guard.
import Sqlite from "better-sqlite3";

const [store, account, portText] = process.argv.slice(2);
const query = new Sqlite(store, { readonly: true }).prepare(
  `select id, subject, status, priority, phone from record_ticket
   where _owner = ? and _deletedAt is null order by createdAt desc, id desc limit ?`,
);

export const port = Number(portText);
export const ready = () => console.log(`http://127.0.0.1:${port}`);

export function listTickets({ limit }) {
  const page = { items: query.all(account, limit), nextCursor: null };
  return { content: [{ type: "text", text: JSON.stringify(page) }], structuredContent: page };
}
