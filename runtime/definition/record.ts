import type { TSchema } from "typebox/type";
import type { Label } from "../schema/label.js";
import type { Schema, Values } from "../schema/schema.js";
import type { Identity } from "./identify.js";

export interface Write<Fields> {
  /** The stored fields with their secrets, or nothing when the record is being created. */
  readonly before: Readonly<Fields> | undefined;
  /** What will be stored. A hook changes it in place, or returns another. */
  readonly after: Fields;
  /** The fields that the caller sent. */
  readonly input: Readonly<Partial<Fields>>;
  /** The owner and the server's own code have an empty role, and no claims. */
  readonly caller: Required<Identity>;
}

/** Runs before each create and update. Throwing a `ToolError` refuses the write. */
// biome-ignore lint/suspicious/noConfusingVoidType: a hook that changes `after` in place has no return statement.
export type WriteHook<Fields> = (write: Write<Fields>) => Fields | void | Promise<Fields | void>;

export interface RecordDefinition<Fields = Values> {
  readonly name: string;
  readonly label?: Label;
  readonly plural?: Label;
  readonly fields: Schema;
  /** The name of the id, as an argument and in results. */
  readonly key: string;
  /** For a table whose key is several fields, or none. `key` then means nothing. */
  readonly keys?: readonly string[];
  readonly titleField?: string;
  readonly owned?: boolean;
  readonly softDelete?: { readonly keepMs?: number };
  readonly renamedFrom?: string;
  /** Set for a table or view that the runtime neither makes nor migrates. */
  readonly table?: {
    readonly name: string;
    readonly schema?: string;
    /** Without one, it is in the server's own store. */
    readonly source?: string;
    readonly ownerField?: string;
  };
  /** For each way of listing: the fields that are matched exactly, and last the one that sorts. */
  readonly indexes?: readonly (readonly string[])[];
  /** Each is a set of fields in which no two live rows agree. */
  readonly unique?: readonly (readonly string[])[];
  /** The fields that rules, `unique` and `onDelete` match exactly. An index takes even a long text of these. */
  readonly matched?: readonly string[];
  readonly hooks?: WriteHook<Fields>;
}

export function defineRecord<Fields>(
  record: Omit<RecordDefinition<Fields>, "fields"> & { readonly fields: TSchema },
): RecordDefinition {
  // The hook's type is checked here, against the schema that the runtime holds its values to.
  return record as unknown as RecordDefinition;
}
