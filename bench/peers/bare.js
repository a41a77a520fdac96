// The practical limit: it speaks no protocol beyond this one call.
import { createServer } from "node:http";
import { Ajv } from "ajv";
import { listTickets, port, ready } from "./tickets.js";

const isValid = new Ajv().compile({ type: "object", properties: { limit: { type: "integer" } }, required: ["limit"] });

createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const { id, params } = JSON.parse(Buffer.concat(chunks));
    if (!isValid(params.arguments)) return response.writeHead(400).end();
    response.setHeader("Content-Type", "application/json");
    response.end(JSON.stringify({ jsonrpc: "2.0", id, result: listTickets(params.arguments) }));
  });
}).listen(port, "127.0.0.1", ready);
