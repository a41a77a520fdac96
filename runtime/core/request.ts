import type { ToolError } from "../base/tool-error.js";
import type { Cell } from "../definition/policy.js";
import type { Confirm } from "../definition/tool.js";
import type { Grants } from "../policy/decide.js";
import type { Ruled } from "../policy/rules.js";
import type { Schema, Values } from "../schema/schema.js";
import type { Direction } from "../schema/validator.js";
import type { Caller, Sender } from "./caller.js";
import type { Cancellation } from "./cancellation.js";
import type { CallWork, CompleteEntry } from "./ports.js";
import type { Trace } from "./trace.js";

/** How a request ends: with what was asked for, or with a refusal or a `Question`, which has been audited. */
export type Outcome<Result> = Result | ToolError;

/** What one request has to show for itself. Each kind of caller has its own way of making these. */
export interface Credentials {
  /** As much as is known so far, for the entry of a refusal. */
  readonly sender: Sender;
  /** Refuses what can be refused without the store. */
  checkGate?(): void;
  /** One that waits calls `checkGates` now and then, since the owner may shut them meanwhile. */
  identify(checkGates: () => void): Caller | Promise<Caller>;
  /** Texts that an error may quote, and that have no shape by which the log would know them. */
  secrets?(): string[];
}

/** A request on its way in, which need not call anything. */
export interface Admission {
  readonly credentials: Credentials;
  checkGates(): void;
  caller: Caller;
}

/** Something that a caller can ask for: a tool, or a step in the console. */
export interface Operation<Result = unknown> extends Ruled {
  readonly direction: Direction;
  /** The argument that names the call's target in the audit log. */
  readonly target?: string;
  /** It reaches other services, where nothing can be undone. */
  readonly external?: boolean;
  readonly timeoutMs: number;
  /** Its writes take turns only with others to the same part of the store. */
  readonly writesOnePart?: boolean;
  readonly confirm?: Confirm;
  /** It has no arguments of its own, so whoever makes it asks the rules on arguments. */
  readonly isPlain?: boolean;
  /** Cells that a caller must hold as well, and that give it no way to any row. */
  readonly alsoNeeds?: readonly Cell[];
  /** What the audit log calls it, where a tool is reached as something else. */
  readonly auditedAs?: string;
  run(input: Values, call: Call): Promise<unknown>;
  /** Turns what `run` returned into what this role is given, or throws. */
  present(returned: unknown, role: string): Result;
}

/** Whether a call's client can put a question to its user, and the answer to the one that it last put. */
export interface Dialogue {
  readonly canAsk: boolean;
  readonly answer?: { readonly state: string; readonly isAgreed: boolean };
  /** What came back with the retry of a request that asked: the state as it was given, and responses by key. */
  readonly state?: string;
  readonly responses?: Values;
}

export interface Progress {
  readonly progress: number;
  readonly total?: number;
  readonly message?: string;
}

/** A reading of the switches that began after its request had arrived, beside the reading of the caller. */
export interface Ahead {
  readonly began: number;
  readonly switchedOff: Promise<readonly string[]>;
}

/** What a transport gives a call besides its arguments. */
export interface Line {
  readonly ahead?: Ahead;
  readonly cancellation?: Cancellation;
  readonly dialogue?: Dialogue;
  /** Set only if the client wants to hear of progress. */
  readonly onProgress?: (progress: Progress) => void;
}

/** What a call's signed state holds. A question goes by a digest of its key, its words and its form. */
export interface Inquiry {
  /** The responses so far, by question. */
  readonly answered: Readonly<Values>;
  /** The question that was put last. */
  readonly open: string;
  readonly expiresAt: number;
  /** For a call that a person has confirmed: what carries that agreement into the next round, once. */
  readonly agreement?: string;
}

/** One call of an admitted caller. Each stage fills in what the later ones read. */
export interface Call {
  readonly operation: Operation;
  readonly caller: Caller;
  readonly cancellation: Cancellation;
  readonly dialogue?: Dialogue;
  readonly onProgress?: Line["onProgress"];
  readonly ahead?: Ahead;
  readonly work: CallWork;
  readonly trace: Trace;
  grants: Grants;
  input: Values;
  /** What earlier rounds of this call have asked and been told. */
  inquiry?: Inquiry;
  result?: unknown;
  /** Set once the entry of an operation that reaches beyond the store has been begun. */
  completeEntry?: CompleteEntry;
  /** What it has done can no longer be undone. */
  stands?: boolean;
}

export const DEFAULT_TIMEOUT_MS = 10_000;

/** For an operation that has no arguments to check, and whose result stays in this process. */
export function plainOperation<Result>(
  name: string,
  needs: readonly Cell[],
  run: (call: Call) => Promise<Result>,
): Operation<Result> {
  const present = (returned: unknown) => returned as Result;
  return {
    name,
    needs,
    input: ANY_ARGUMENTS,
    isPlain: true,
    direction: "in",
    timeoutMs: DEFAULT_TIMEOUT_MS,
    run: (_, call) => run(call),
    present,
  };
}

const ANY_ARGUMENTS: Schema = {};
