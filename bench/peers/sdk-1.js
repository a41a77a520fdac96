import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";
import { listTickets, port, ready } from "./tickets.js";

const inputSchema = z.object({ limit: z.number().int() });

createServer(async (request, response) => {
  const server = new McpServer({ name: "tickets", version: "1.0.0" });
  server.registerTool("list_tickets", { description: "List tickets.", inputSchema }, listTickets);
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  response.on("close", () => server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response);
}).listen(port, "127.0.0.1", ready);
