import { ToolError } from "../base/tool-error.js";
import type { Query } from "../definition/source.js";
import type { Tool } from "../definition/tool.js";
import { Misfit } from "../guards/from-outside.js";
import type { ToolQuery } from "../records/query.js";
import { runQuery } from "../records/query.js";
import type { Values } from "../schema/schema.js";
import type { Source } from "../sources/source.js";
import { STORE } from "../sources/sources.js";
import type { OwnAction } from "./action.js";

/** The query of a tool, with the schemas that the tool gives it. */
export function askedBy(query: Query, { input, output = {} }: Pick<Tool, "input" | "output">): ToolQuery {
  return { ...query, input, row: query.one ? output : (output.properties?.items?.items ?? {}) };
}

export function sqlQuery(query: Query): OwnAction<object> {
  let asked: ToolQuery | undefined;
  const run: OwnAction<object>["run"] = async (input, access) => {
    asked ??= askedBy(query, access.call.operation);
    const known = asked;
    const rows = await access.work
      .read(() => runQuery(access, known, input as Values, query.one ? 1 : query.maxRows + 1))
      .catch((error) =>
        Promise.reject(forCaller(error, access.recordStore.sources.get(query.source ?? STORE) as Source)),
      );
    if (!query.one) return { items: rows.slice(0, query.maxRows), truncated: rows.length > query.maxRows };
    if (rows[0]) return rows[0];
    throw new ToolError("not_found", "Nothing was found for these arguments.");
  };
  return { verb: "sql", query, run };
}

function forCaller(error: unknown, { kind }: Source): unknown {
  if (error instanceof Misfit)
    return new ToolError("internal", `A row has a value of ${error.path} that does not fit the spec.`);
  if (kind.refusalOf(error)?.why !== "value") return error;
  return new ToolError(
    "invalid_arguments",
    "The database cannot work with these arguments. Check their form and range.",
  );
}
