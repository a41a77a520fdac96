// A server on the plain SDK. `node planted-server.mjs http|stdio FAULT…` plants the named faults, and with none it is sound.
import { createServer } from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema, McpError } from "@modelcontextprotocol/sdk/types.js";
import { Ajv } from "ajv";

const [transport, ...faults] = process.argv.slice(2);
const has = (fault) => faults.includes(fault);
const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const readOnly = { readOnlyHint: true };

const TOOLS = [
  {
    name: "measure",
    inputSchema: object({ note: object({ text: { type: "string" } }) }),
    annotations: readOnly,
    run({ note }) {
      if (has("crash") && note.text.length > 10_000) process.exit(70);
      if (has("throw") && note.text.length > 10_000) throw new RangeError("too long");
      return { length: note.text.length };
    },
  },
  {
    name: "repeat",
    inputSchema: object({ times: { type: "integer", minimum: 1, maximum: 5 } }),
    annotations: readOnly,
    isTrusting: has("unvalidated"),
    run: ({ times }) => ({ times }),
  },
  {
    name: "halve",
    inputSchema: object({ n: { type: "integer" } }),
    outputSchema: object({ half: { type: "integer" } }),
    annotations: readOnly,
    run: ({ n }) => ({ half: has("output") ? n / 2 : Math.floor(n / 2) }),
  },
  {
    name: "tag",
    inputSchema: object({ tags: { type: "array", ...(has("schema") ? {} : { items: { type: "string" } }) } }),
    run() {
      if (has("write")) throw new Error("A write was made.");
      return {};
    },
  },
];

const ajv = new Ajv();

function build() {
  const server = new Server({ name: "planted", version: "1.0.0" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
    const at = Number(params?.cursor ?? 0);
    const tools = TOOLS.slice(at, at + 2).map(({ run, isTrusting, ...tool }) => tool);
    return { tools, nextCursor: at === 0 ? "2" : undefined };
  });
  server.setRequestHandler(CallToolRequestSchema, ({ params: { name, arguments: args = {} } }) => {
    const tool = TOOLS.find((each) => each.name === name);
    if (!tool) throw new McpError(-32602, "Unknown tool.");
    if (!tool.isTrusting && !ajv.validate(tool.inputSchema, args)) {
      return { isError: true, content: [{ type: "text", text: ajv.errorsText() }] };
    }
    const result = tool.run(args);
    return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent: result };
  });
  return server;
}

if (transport === "stdio") {
  const server = build();
  if (has("framing")) server.onerror = () => process.exit(71);
  await server.connect(new StdioServerTransport());
} else {
  const listener = createServer(async (request, response) => {
    const { authorization } = request.headers;
    if (authorization !== "Bearer open-sesame")
      return void response.writeHead(401).end(`Not ${authorization?.slice(7)}`);
    if (request.method !== "POST") return void response.writeHead(405).end();
    const exchange = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await build().connect(exchange);
    await exchange.handleRequest(request, response);
  }).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${listener.address().port}/mcp`));
}
