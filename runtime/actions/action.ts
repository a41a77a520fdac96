import type { Log } from "../base/log.js";
import type { Asked } from "../core/inquiry.js";
import type { Call } from "../core/request.js";
import type { Action } from "../definition/tool.js";
import type { Scrub } from "../guards/scrubber.js";
import type { VerbName } from "../policy/verbs.js";
import type { Access, RecordStore } from "../records/access.js";
import type { Values } from "../schema/schema.js";
import type { Service } from "../services/service.js";

/** What the wiring gives every action. */
export interface Services {
  readonly recordStore: RecordStore;
  readonly config: Readonly<Values>;
  /** What an external tool calls out through. */
  readonly fetch: typeof fetch;
  readonly apis: ReadonlyMap<string, Service>;
  readonly log: Log;
  readonly scrub?: Scrub;
  /** Answers a handler's questions in the client's place. Only the conformance suite sets it. */
  readonly respond?: (asked: Asked) => Values;
}

/** One authorized call, as an action sees it. */
export interface ActionCall extends Access {
  readonly call: Call;
  readonly services: Services;
}

/** What a verb does when it is called. */
export interface OwnAction<Input = Values> extends Action<Input> {
  readonly verb: VerbName;
  readonly run: (input: Input, call: ActionCall) => Promise<unknown>;
}
