// A plain stdio server with Novara's tools. The SDK's low-level class starts soonest, since it compiles no schema.
import { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import Sqlite from "better-sqlite3";
import { catalogue } from "../../dist/generated/novara/catalogue.js";

const query = new Sqlite(process.argv[2], { readonly: true }).prepare(
  `select 'note' as type, id, title, createdAt, updatedAt, isPinned, isStarred from record_note
   where _deletedAt is null order by createdAt desc, id desc limit ?`,
);
const server = new Server({ name: catalogue.name, version: catalogue.version }, { capabilities: { tools: {} } });
server.setRequestHandler("tools/list", () => ({ tools: catalogue.tools }));
server.setRequestHandler("tools/call", ({ params }) => {
  const page = { items: query.all(params.arguments.limit), nextCursor: null };
  return { content: [{ type: "text", text: JSON.stringify(page) }], structuredContent: page };
});
await server.connect(new StdioServerTransport());
