import { FastMCP } from "fastmcp";
import { z } from "zod";
import { listTickets, port, ready } from "./tickets.js";

const quiet = () => {};
const logger = { debug: quiet, info: quiet, log: quiet, warn: quiet, error: console.error };
const server = new FastMCP({ name: "tickets", version: "1.0.0", logger });
server.addTool({
  name: "list_tickets",
  description: "List tickets.",
  parameters: z.object({ limit: z.number().int() }),
  execute: async (input) => listTickets(input),
});
await server.start({
  transportType: "httpStream",
  httpStream: { port, host: "127.0.0.1", stateless: true, enableJsonResponse: true },
});
ready();
