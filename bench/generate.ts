import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { measureNode, newFolder } from "./processes.js";
import { inRounds, median, printTable } from "./report.js";

const VERBS = ["create", "read", "update", "delete", "list"];

/** A record for every five tools. JSON is YAML too. */
function specOf(tools: number): string {
  const names = Array.from({ length: tools / VERBS.length }, (_, at) => `thing${at}`);
  const fields = {
    title: { type: "string", summary: true, searchable: true },
    "count?": "integer",
    "tags?": "string[]",
  };
  const toolsOf = (name: string) =>
    VERBS.map((verb) => [`${verb}_${name}`, { description: `Does ${verb}.`, [verb]: name }]);
  return JSON.stringify(
    {
      specVersion: 1,
      server: { name: "things", version: "1.0.0", pipe: {} },
      records: Object.fromEntries(names.map((name) => [name, { fields }])),
      tools: Object.fromEntries(names.flatMap(toolsOf)),
    },
    null,
    2,
  );
}

export async function benchGenerate(): Promise<void> {
  const sizes = [100, 1000];
  const runs = await inRounds(3, sizes, async (tools) => {
    const folder = newFolder();
    const spec = join(folder, "spec.yaml");
    writeFileSync(spec, specOf(tools));
    return measureNode(["dist/cli/main.js", "generate", spec, "--out", folder]);
  });
  const seconds = runs.map((each) => median(each.map((run) => run.seconds)));
  printTable(
    "generate",
    ["Tools", "Seconds", "Ratio", "Peak memory MB"],
    sizes.map((tools, at) => {
      const [time = 0, base = 0] = [seconds[at], seconds[0]];
      return [tools, time, time / base, Math.max(...(runs[at] ?? []).map(({ mb }) => mb))];
    }),
  );
}
