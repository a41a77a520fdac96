import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { listTickets, port, ready } from "./tickets.js";

const inputSchema = z.object({ limit: z.number().int() });

function newServer() {
  const server = new McpServer({ name: "tickets", version: "1.0.0" });
  server.registerTool("list_tickets", { description: "List tickets.", inputSchema }, listTickets);
  return server;
}

createServer(toNodeHandler(createMcpHandler(newServer))).listen(port, "127.0.0.1", ready);
