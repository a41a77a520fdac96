import type { Caller } from "../../core/caller.js";
import type { Call } from "../../core/request.js";
import type { Stages } from "../../core/stages.js";
import { type CALL, STAGES } from "../../core/stages.js";
import { allCells } from "../../definition/policy.js";
import { ROW_GUARDS } from "../../records/row-guards.js";
import { allFields } from "../../schema/walk.js";
import { RESOURCES } from "../properties/resources.js";
import { ACCOUNTS } from "../rig/owner.js";
import type { Damage } from "../rig/rig.js";
import type { Tested, TestedTool } from "../tested.js";
import type { Fault } from "./fault.js";
import { altering, feeding, presenting, showing } from "./fault.js";

export function resourceFaults({ resources, prompts, roles }: Tested): Fault[] {
  const isGuarded = (all: readonly { readonly asTool: TestedTool }[]): boolean =>
    all.some(({ asTool }) => asTool.needs.length > 0);
  const overVerbs = resources.flatMap(({ tool, variables }) => (tool?.cell ? [{ ...tool, variables }] : []));
  const isMasked = overVerbs.some(({ output = {} }) =>
    allFields(output).some(({ secret, revealTo = [] }) => secret && revealTo.length < roles.size),
  );
  const takesOwnedId = overVerbs.some(
    ({ cell, key, variables, records }) =>
      cell === "read" && variables.includes(key) && records.some(({ owned, keys }) => owned && !keys),
  );
  const asAnother = (call: Call): Partial<Call> => ({
    caller: { ...call.caller, account: call.caller.account === ACCOUNTS[0] ? ACCOUNTS[1] : ACCOUNTS[0] },
  });
  const unaudited: Stages["audit"] = (call) => call.work.commit();

  return [
    ...showing(RESOURCES, /forbidden for the resource/, {
      "a resource needs no cell": [isGuarded(resources), within("resource", "authorize", () => {})],
    }),
    ...showing(RESOURCES, /what its tool gives|from the resource the outcome/, {
      "a resource is not masked": [isMasked, unmaskedResources()],
      "a resource has another account's rows": [
        takesOwnedId,
        within("resource", "run", feeding("run", asAnother).stages?.run),
      ],
    }),
    ...showing(RESOURCES, /one audit entry of the resource/, {
      "no audit of a resource": [resources.some(({ tool }) => !tool?.external), within("resource", "audit", unaudited)],
    }),
    ...showing(RESOURCES, /forbidden for the prompt/, {
      "a prompt needs no cell": [prompts.some(({ stated }) => stated.length > 0), openPrompts()],
    }),
    ...showing(RESOURCES, /invalid_arguments for the prompt/, {
      "no input check of a prompt": [prompts.length > 0, within("prompt", "validateInput", () => {})],
    }),
    ...showing(RESOURCES, /one audit entry of the prompt/, {
      "no audit of a prompt": [
        prompts.some(({ embedded }) => embedded.length < 3),
        within("prompt", "audit", unaudited),
      ],
    }),
    ...showing(RESOURCES, /a list without the/, {
      "lists show what the caller may not use": [isGuarded([...resources, ...prompts]), listingAll()],
    }),
    ...showing(RESOURCES, /only what the caller can read/, {
      "completion has another account's ids": [
        takesOwnedId,
        within("complete", "run", feeding("run", asAnother).stages?.run),
      ],
    }),
  ];
}

const isOfKind = (kind: string, { operation }: Call): boolean =>
  (operation.auditedAs ?? operation.name).startsWith(`${kind}:`);

/** Replaces a stage for one kind of operation, and leaves tools as they are. */
function within(kind: string, stage: keyof typeof CALL, faulty: Stages["run"] | undefined): Damage {
  const chosen: Stages["run"] = (call, ports) => ((isOfKind(kind, call) && faulty) || STAGES[stage])(call, ports);
  return { stages: { [stage]: chosen } };
}

/** Both places that mask do nothing while a resource is read. */
function unmaskedResources(): Damage {
  let isResource = false;
  const run: Stages["run"] = (call, ports) => {
    isResource = isOfKind("resource", call);
    return STAGES.run(call, ports);
  };
  return {
    stages: { run, ...within("resource", "present", presenting(altering("secret")).stages?.present).stages },
    rowGuards: { mask: (schema, values, role) => (isResource ? values : ROW_GUARDS.mask(schema, values, role)) },
  };
}

/** Its resources would still refuse a caller, so they are opened to it as well. */
function openPrompts(): Damage {
  const ofPrompts = new WeakSet<Caller>();
  const authorize: Stages["authorize"] = (call, ports) => {
    if (isOfKind("prompt", call)) ofPrompts.add(call.caller);
    return ofPrompts.has(call.caller) || STAGES.authorize(call, ports);
  };
  return { stages: { authorize } };
}

function listingAll(): Damage {
  return {
    tamper({ pipeline, server }) {
      pipeline.grantsOf = async () => ({ cells: new Set(allCells(server.policy)), switchedOff: [] });
    },
  };
}
