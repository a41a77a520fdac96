import type { Token } from "../access/tokens.js";
import type { Entry } from "../core/ports.js";
import { STAGES, type Stages } from "../core/stages.js";
import { allCells, VERBS } from "../definition/policy.js";
import { outputOf } from "../guards/output.js";
import { repairInput } from "../guards/repair-input.js";
import type { Grants } from "../policy/decide.js";
import { ROW_GUARDS } from "../records/row-guards.js";
import { conditionsOf } from "../schema/condition.js";
import { isAnyJson } from "../schema/members.js";
import { fieldsOf, type Schema, type Values } from "../schema/schema.js";
import { allFields } from "../schema/walk.js";
import type { Work } from "../store/work.js";
import { isRequired } from "./inputs/json-schema.js";
import { cellsOfTool } from "./oracle/matrix.js";
import { pairedInOrder } from "./paired-in-order.js";
import { ACCOUNTS } from "./properties/accounts.js";
import { AUDIT } from "./properties/audit.js";
import { CLIPPING } from "./properties/clipping.js";
import { FAULTY_HANDLERS } from "./properties/faulty-handlers.js";
import { GATES } from "./properties/gates.js";
import { HTML } from "./properties/html.js";
import { INVALID_INPUT } from "./properties/invalid-input.js";
import { MATRIX } from "./properties/matrix.js";
import { MIXED_LISTS } from "./properties/mixed-lists.js";
import { MODEL } from "./properties/model.js";
import { RATE_LIMIT } from "./properties/rate-limit.js";
import { SECRETS } from "./properties/secrets.js";
import { VALID_INPUT } from "./properties/valid-input.js";
import type { Property } from "./property.js";
import type { Damage } from "./rig/rig.js";
import { looksLike } from "./steps/field-values.js";
import { hasMaskedList } from "./steps/masked-lists.js";
import { has, isListing, isWriting, type Tested, type TestedTool, touches } from "./tested.js";

/** A guard left out or weakened. Only the kit can put one into a host. */
export interface Fault {
  readonly name: string;
  readonly damage: Damage;
  /** The property to try first. */
  readonly suspect: Property;
  /** False where no call could tell the fault from the real guard. */
  readonly canShow: boolean;
}

const NEVER = "9999-01-01T00:00:00.000Z";

const nothing = (): void => {};

/** Lets a call through `authorize` on other grants than the caller's. */
function granting(change: (grants: Grants) => Grants): Damage {
  const authorize: Stages["authorize"] = (call, ports) => {
    call.grants = change(call.grants);
    return STAGES.authorize(call, ports);
  };
  return { stages: { authorize } };
}

/** Gives a stage another input than the call's. */
function feeding(stage: "repairInput" | "validateInput", change: (input: Values) => Values): Damage {
  const fed: Stages[typeof stage] = (call, ports) => {
    call.input = change(call.input);
    return STAGES[stage](call, ports);
  };
  return { stages: { [stage]: fed } };
}

/** Has the store give each token as `change` makes it. */
function findingTokens(change: Partial<Token>): Damage {
  return {
    tamper({ tokens }) {
      const find = tokens.find.bind(tokens);
      tokens.find = (secret) => find(secret).then((token) => token && { ...token, ...change });
    },
  };
}

/** The schema with the annotations that `change` gives on each secret field. */
function withSecrets(schema: Schema, change: (field: Schema) => Schema, keyword: keyof Schema = "secret"): Schema {
  const changed = (part: Schema): Schema => withSecrets(part, change, keyword);
  const fields = fieldsOf(schema).map(([name, field]) => [name, changed(field)]);
  return {
    ...schema,
    ...(schema.properties && { properties: Object.fromEntries(fields) }),
    ...(schema.items && { items: changed(schema.items) }),
    ...(schema.anyOf && { anyOf: schema.anyOf.map(changed) }),
    ...(schema[keyword] !== undefined && change(schema)),
  };
}

export function faultsOf({ server, tools, switches, roles }: Tested, hasVault: boolean): Fault[] {
  const { http, pipe } = server.catalogue;
  const needed = tools.flatMap(cellsOfTool);
  const ofVerbs = tools.filter(({ verb }) => verb !== "handler");
  const outputs = tools.flatMap(({ output }) => (output ? allFields(output) : []));
  const storedFields = ({ records }: TestedTool): Schema[] => records.flatMap(({ fields }) => allFields(fields));
  const isSearching = ({ verb, filters = {} }: TestedTool): boolean =>
    verb === "search" || Object.values(filters).some((filter) => "matches" in filter);
  const updates = tools.filter(({ verb }) => verb === "update");
  const fault = (name: string, suspect: Property, canShow: unknown, damage: Damage): Fault => ({
    name,
    suspect,
    canShow: Boolean(canShow),
    damage,
  });
  const presenting = (show: (output: Schema, returned: Values, role: string) => Values): Damage => ({
    stages: {
      present(call, ports) {
        const output = tools.find(({ name }) => name === call.operation.name)?.output;
        if (!output) return STAGES.present(call, ports);
        const value = show(output, call.result as Values, call.caller.role);
        call.result = { content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value };
        return undefined;
      },
    },
  });
  /** Both places that mask, as if the secret fields had other annotations. */
  const masking = (change: (field: Schema) => Schema): Damage => ({
    ...presenting((output, returned, role) => outputOf(withSecrets(output, change))(returned, role).value),
    rowGuards: { mask: (schema, values, role) => ROW_GUARDS.mask(withSecrets(schema, change), values, role) },
  });
  const auditing = (isSkipped: (entry: Entry) => boolean): Damage => ({
    ports: ({ audit }) => ({
      audit: {
        begin: (share, entry) => audit.begin(share, entry),
        write: async (share, entry) => (isSkipped(entry) ? undefined : audit.write(share, entry)),
        commit: (work, entry) => (isSkipped(entry) ? (work as Work).commit() : audit.commit(work, entry)),
      },
    }),
  });

  return [
    fault("no authorization", MATRIX, needed.length > 0, { stages: { authorize: nothing } }),
    ...VERBS.map((verb) => {
      const given = allCells(server.policy).filter((cell) => cell.startsWith(`${verb}:`));
      return fault(
        `${verb} cell ignored`,
        MATRIX,
        given.some((cell) => needed.includes(cell)),
        granting((grants) => ({ ...grants, cells: new Set([...grants.cells, ...given]) })),
      );
    }),
    fault(
      "a switch ignored",
      MATRIX,
      Object.values(switches)
        .flat()
        .some((cell) => needed.includes(cell)),
      granting((grants) => ({ ...grants, switchedOff: [] })),
    ),
    fault(
      "no account filter",
      ACCOUNTS,
      ofVerbs.some(({ verb, records }) => verb !== "create" && records.some(({ owned }) => owned)),
      { rowGuards: { onlyOwned: (rows) => rows } },
    ),
    fault(
      "no filter in mixed lists",
      MIXED_LISTS,
      tools.some((tool) => isListing(tool) && tool.records.length > 1),
      {
        stages: {
          authorize(call, ports) {
            STAGES.authorize(call, ports);
            call.grants = { cells: new Set(allCells(server.policy)), switchedOff: [] };
          },
        },
      },
    ),
    fault(
      "no masking",
      SECRETS,
      ofVerbs.some(({ output }) => has(output, "secret")),
      masking(() => ({ secret: undefined })),
    ),
    fault(
      "secrets revealed to every role",
      SECRETS,
      ofVerbs.some(
        ({ verb, output }) =>
          verb === "read" &&
          output &&
          allFields(output).some(({ revealTo }) => revealTo && revealTo.length < roles.size),
      ),
      masking(({ revealTo }) => ({ revealTo: revealTo && [...roles.keys()] })),
    ),
    fault(
      "secrets searchable",
      SECRETS,
      tools.some(
        (tool) =>
          isSearching(tool) &&
          tool.records.some(
            ({ table, fields }) =>
              !table &&
              allFields(fields).some(({ secret, type, items }) => secret && (items?.type ?? type) === "string"),
          ),
      ),
      {
        rowGuards: {
          searchTexts: (schema, values) =>
            ROW_GUARDS.searchTexts(
              withSecrets(schema, () => ({ secret: undefined, searchable: true })),
              values,
            ),
        },
      },
    ),
    fault(
      "relabelling allowed",
      SECRETS,
      updates.some((tool) =>
        storedFields(tool).some(({ secret }) =>
          conditionsOf(secret).some(
            (test) =>
              !looksLike("credential")(test) && JSON.stringify(tool.input).includes(`${JSON.stringify(test.field)}:{`),
          ),
        ),
      ),
      {
        rowGuards: {
          keepSecrets: (schema, stored, written) =>
            ROW_GUARDS.keepSecrets(
              withSecrets(schema, () => ({ secret: true })),
              stored,
              written,
            ),
        },
      },
    ),
    ...(["secretName", "credential"] as const).map((what) => {
      return fault(
        `looksLike: ${what} ignored`,
        SECRETS,
        ofVerbs.some(
          ({ output }) => output && allFields(output).some(({ secret }) => conditionsOf(secret).some(looksLike(what))),
        ),
        masking(({ secret }) => ({
          secret: secret === true || conditionsOf(secret).filter((test) => !looksLike(what)(test)),
        })),
      );
    }),
    fault(
      "a mask takes another item's secret",
      SECRETS,
      updates.some(({ input }) => hasMaskedList(input)),
      {
        rowGuards: {
          keepSecrets: (schema, stored, written) =>
            ROW_GUARDS.keepSecrets(schema, stored, pairedInOrder(schema, stored, written)),
        },
      },
    ),
    fault(
      "a mask overwrites its secret",
      MODEL,
      updates.some((tool) => touches(tool, "secret")),
      { rowGuards: { keepSecrets: (_, __, written) => written } },
    ),
    fault("no input check", INVALID_INPUT, true, { stages: { validateInput: nothing } }),
    fault(
      "no input repair",
      VALID_INPUT,
      tools.some(({ input }) => Object.values(input.properties ?? {}).some(({ type = "string" }) => type !== "string")),
      { stages: { repairInput: nothing } },
    ),
    fault(
      "text for no value refused",
      VALID_INPUT,
      tools.some(({ input }) =>
        fieldsOf(input).some(([name, { type = "string" }]) => type !== "string" && !isRequired(input, name)),
      ),
      {
        stages: {
          repairInput: (call) => Object.assign(call, { input: repairInput(call.operation.input, call.input) }),
        },
      },
    ),
    fault(
      "a null to keep is dropped",
      VALID_INPUT,
      tools.some(({ input }) => fieldsOf(input).some(([, { keepNull }]) => keepNull)),
      feeding("repairInput", (input) =>
        Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null)),
      ),
    ),
    fault(
      "a lost number is taken",
      INVALID_INPUT,
      tools.some(({ input }) => fieldsOf(input).some(([, field]) => isAnyJson(field.additionalProperties ?? field))),
      feeding("validateInput", (input) => JSON.parse(JSON.stringify(input))),
    ),
    fault(
      "no output check",
      FAULTY_HANDLERS,
      outputs.some(({ type, secret }) => type && !secret) || tools.some(({ output }) => !output),
      {
        stages: {
          present(call, ports) {
            try {
              STAGES.present(call, ports);
            } catch {
              call.result = { content: [] };
            }
          },
        },
      },
    ),
    fault(
      "undeclared fields returned",
      FAULTY_HANDLERS,
      tools.some(({ output }) => output),
      presenting((output, returned, role) => ({ ...returned, ...outputOf(output)(returned, role).value })),
    ),
    fault("no time limit", FAULTY_HANDLERS, true, { stages: { limitTime: nothing } }),
    fault(
      "no HTML cleaning",
      HTML,
      ofVerbs.some((tool) => isWriting(tool) && has(tool.input, "html")),
      { rowGuards: { cleanMarkup: (_, values) => values } },
    ),
    fault(
      "no clipping",
      CLIPPING,
      ofVerbs.some(
        (tool) =>
          has(tool.output, "clip") &&
          storedFields(tool).some(({ clip, maxLength, items }) => clip && clip < (maxLength ?? items?.maxLength ?? 0)),
      ),
      presenting(
        (output, returned, role) =>
          outputOf(withSecrets(output, () => ({ clip: undefined }), "clip"))(returned, role).value,
      ),
    ),
    fault(
      "deleted rows listed",
      MODEL,
      ofVerbs.some(({ verb, records }) => verb !== "create" && records.some(({ softDelete }) => softDelete)),
      { rowGuards: { onlyLive: (rows) => rows } },
    ),
    fault(
      "no audit on refusal",
      AUDIT,
      true,
      auditing(({ outcome }) => outcome === "refused"),
    ),
    fault(
      "no audit on success",
      AUDIT,
      tools.some(({ external }) => !external),
      auditing(({ outcome }) => outcome === "ok"),
    ),
    fault("revoked and expired tokens accepted", GATES, http, findingTokens({ revokedAt: null, expiresAt: NEVER })),
    fault("only revoked tokens accepted", GATES, http, findingTokens({ revokedAt: null })),
    fault("only expired tokens accepted", GATES, http, findingTokens({ expiresAt: NEVER })),
    fault("a disabled pipe answers", GATES, pipe, { stages: { checkGate: nothing } }),
    fault("a locked vault answers", GATES, pipe && hasVault, { stages: { checkLock: nothing } }),
    fault("no client approval", GATES, pipe, {
      tamper({ clients }) {
        const meet = clients.meet.bind(clients);
        const approved = { status: "approved", role: server.policy.defaultRole ?? null } as const;
        clients.meet = (identity) =>
          meet(identity).then((client) => (client.status === "pending" ? { ...client, ...approved } : client));
      },
    }),
    fault("no rate limit", RATE_LIMIT, true, { stages: { limitRate: nothing } }),
    fault("one rate limit for all callers", RATE_LIMIT, true, {
      stages: { limitRate: (_, { rates }) => rates.limit("all") },
    }),
  ];
}
