import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compileSpec } from "../../generator/compile-spec.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { Connection } from "../../runtime/testing/foreign/connection.js";
import { listTools } from "../../runtime/testing/foreign/list-tools.js";
import type { Report } from "../../runtime/testing/foreign/report.js";
import { checkSchemas } from "../../runtime/testing/foreign/schema-rules.js";
import { expectSameInputs } from "../foreign/same-inputs.js";
import { newFolder, ROOT } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";

const SERVERS = {
  memory: ["--allow-writes"],
  filesystem: [],
  // The first fetches a URL, the second returns the environment, and the third waits for as long as it is asked to.
  everything: ["gzip-file-as-resource", "get-env", "trigger-long-running-operation"].flatMap((tool) => [
    "--skip",
    tool,
  ]),
};

describe.each(Object.entries(SERVERS))("the reference server %s", (name, flags) => {
  const cwd = newFolder();
  const files = join(cwd, "files");
  mkdirSync(files);
  const program = join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
  const command = [process.execPath, program, ...(name === "filesystem" ? [files] : [])];
  const options = { cwd, env: { MEMORY_FILE_PATH: join(cwd, "memory.jsonl") } };

  test("is tested", async () => {
    const { status, stdout, stderr } = await toolwright(
      ["test", ...flags, "--reporter", "json", "--", ...command],
      options,
    );
    expect(stdout, stderr).not.toBe("");
    const { called, findings }: Report = JSON.parse(stdout);
    expect(called.filter(({ accepted, refused }) => accepted > 0 && refused > 0).length).toBeGreaterThan(1);
    expect(status).toBe(findings.some(({ severity }) => severity === "fault") ? 1 : 0);
  });

  test("is imported into a spec that passes check, and takes the same inputs", async () => {
    expect(await toolwright(["import", "--out", "spec", "--", ...command], options)).toMatchObject({ status: 0 });
    const { model, diagnostics } = compileSpec(join(cwd, "spec"));
    expect(diagnostics).toEqual([]);
    expect(checkSchemas(model?.catalogue.tools ?? [])).toEqual([]);

    const connection = new Connection({ command });
    await connection.open();
    const tools = await listTools(connection).finally(() => connection.close());
    expect(model?.tools).toHaveLength(tools.length);
    for (const [at, { inputSchema }] of tools.entries())
      expectSameInputs(inputSchema as object, model?.tools[at]?.input as Schema);
  });
});
