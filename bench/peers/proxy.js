// Passes one call on to the API in argv[2], with no guard. argv[3] says how: by `fetch`, or by `node:http`.
import { createServer, get } from "node:http";

const [api, way] = process.argv.slice(2);
const options = { headers: { Authorization: "Bearer bench-credential" } };

function readJson(stream, then) {
  const chunks = [];
  stream.on("data", (chunk) => chunks.push(chunk)).on("end", () => then(JSON.parse(Buffer.concat(chunks))));
}

const ask =
  way === "fetch"
    ? async (url, then) => then(await (await fetch(url, options)).json())
    : (url, then) => get(url, options, (reply) => readJson(reply, then));

const server = createServer((request, response) =>
  readJson(request, ({ id, params }) =>
    ask(`${api}/tickets?limit=${params.arguments.limit}`, (items) => {
      const result = { content: [{ type: "text", text: JSON.stringify({ items }) }], structuredContent: { items } };
      response.setHeader("Content-Type", "application/json").end(JSON.stringify({ jsonrpc: "2.0", id, result }));
    }),
  ),
);
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
