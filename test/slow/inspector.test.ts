import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../harness/folders.js";
import { runNode } from "../harness/processes.js";
import { ResidentServer } from "../harness/resident-server.js";

const BUILD = join(ROOT, "node_modules/@modelcontextprotocol/inspector-cli/build");

test("the Inspector's command line lists and uses Helpdesk's tools, resources and prompt", async () => {
  const server = ResidentServer.built("helpdesk");
  const { url } = await server.serve();
  const target = [
    url,
    "--transport",
    "http",
    "--header",
    `Authorization: Bearer ${await server.account("ada", "agent")}`,
  ];
  const inspect = async (method: string, ...args: string[]) => {
    // It finds its own package.json from the folder that it is started in.
    const { status, stdout, stderr } = await runNode(
      [join(BUILD, "index.js"), ...target, "--method", method, ...args],
      { cwd: BUILD },
    );
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  };

  const args = ["subject=Printer", "body=It smokes.", "customerPhone=555-0100 ext 7"];
  const { id } = (await inspect("tools/call", "--tool-name", "create_ticket", "--tool-arg", ...args)).structuredContent;
  const [{ tools }, { resources }, { resourceTemplates }, { prompts }, { contents }, { messages }] = await Promise.all([
    ...["tools", "resources", "resources/templates", "prompts"].map((kind) => inspect(`${kind}/list`)),
    inspect("resources/read", "--uri", `helpdesk://tickets/${id}`),
    inspect("prompts/get", "--prompt-name", "triage", "--prompt-args", `id=${id}`, "tone=thorough"),
  ]);

  expect(tools.map(({ name }) => name)).toContain("get_ticket");
  expect([resources, resourceTemplates, prompts]).toMatchObject([
    [{ uri: "helpdesk://guide" }],
    [{ uriTemplate: "helpdesk://tickets/{id}" }],
    [
      {
        name: "triage",
        arguments: [
          { name: "id", required: true },
          { name: "tone", required: false },
        ],
      },
    ],
  ]);
  expect(JSON.parse(contents[0].text)).toMatchObject({ id, subject: "Printer", customerPhone: "****" });
  expect(messages.map(({ content }) => content)).toEqual([
    { type: "resource", resource: contents[0] },
    { type: "text", text: "Triage this ticket. Be thorough." },
  ]);
});
