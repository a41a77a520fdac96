import { createHash } from "node:crypto";
import { relative, sep } from "node:path";
import type { Model } from "../model/model.js";
import { block, Code } from "./literal.js";
import { NOTICE, type OutputFile } from "./output-file.js";

/** The server's test file. It only points to the spec, since the suite takes the generator's word for nothing. */
export function emitConformance({ source }: Model, folder: string): OutputFile[] {
  const spec = relative(folder, source.path).split(sep).join("/");
  // The suite works out the same digest from the files, and so can tell when they are newer than this code.
  const digest = createHash("sha256").update(JSON.stringify(source.data, withSortedKeys)).digest("hex").slice(0, 16);
  const text = `// ${NOTICE}

import { conformance } from "toolwright/testing";
import { server } from "./server.js";

conformance(server, ${block({ from: new Code("import.meta.url"), spec, digest })});
`;
  return [{ path: "conformance.test.ts", text }];
}

function withSortedKeys(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, Reflect.get(value, key)]),
  );
}
