import type { VerbName } from "../../runtime/policy/verbs.js";
import { create } from "./create.js";
import { remove } from "./delete.js";
import type { VerbDescriptor } from "./descriptor.js";
import { handler } from "./handler.js";
import { list } from "./list.js";
import { read } from "./read.js";
import { request } from "./request.js";
import { search } from "./search.js";
import { sql } from "./sql.js";
import { update } from "./update.js";

const TABLE = { create, update, delete: remove, read, list, search, handler, sql, request };

/** Messages and editors list the verbs, and then their keys, in this order. */
export const TOOL_VERBS: Readonly<Record<VerbName, VerbDescriptor>> = TABLE;

export const VERB_NAMES = Object.keys(TABLE) as readonly VerbName[];

/** The schemas of the keys that any verb takes. A parameter turns the union of them into an intersection. */
export type VerbKeys = { [V in VerbName]: (keys: (typeof TABLE)[V]["keys"]) => void }[VerbName] extends (
  keys: infer All,
) => void
  ? All
  : never;
