// The API that a `request` tool and the bare proxy both call.
import { createServer } from "node:http";

const rows = [100, 99, 98, 97, 96].map((id) => ({ id, subject: `Ticket ${id}`, status: "open", priority: 3 }));
const body = JSON.stringify(rows);

const server = createServer((_, response) => response.setHeader("Content-Type", "application/json").end(body));
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
