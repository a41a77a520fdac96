import type { VerbName } from "../policy/verbs.js";
import { handler } from "./handler.js";
import { list, search } from "./list.js";
import { read } from "./read.js";
import { request } from "./request.js";
import { sqlQuery } from "./sql.js";
import { create, remove, update } from "./write.js";

/** The action of each verb of the spec. Generated code only names one, so fixing it regenerates nothing. */
export const verbs = {
  create,
  update,
  delete: remove,
  read,
  list,
  search,
  handler,
  sql: sqlQuery,
  request,
} as const satisfies Record<VerbName, unknown>;
