import { meetClient } from "../access/clients.js";
import { allCells, VERBS } from "../definition/policy.js";
import { GUARDS, type Guards } from "../guards/guards.js";
import { conditionsOf } from "../schema/condition.js";
import { isAnyJson } from "../schema/members.js";
import { fieldsOf, type Schema } from "../schema/schema.js";
import { allFields } from "../schema/walk.js";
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
import { looksLike } from "./steps/field-values.js";
import { hasMaskedList } from "./steps/masked-lists.js";
import { has, isListing, isWriting, type Tested, type TestedTool, touches } from "./tested.js";

/** A guard left out or weakened. Only the kit can put one into a host. */
export interface Fault {
  readonly name: string;
  readonly guards: Partial<Guards>;
  /** The property to try first. */
  readonly suspect: Property;
  /** False where no call could tell the fault from the real guard. */
  readonly canShow: boolean;
}

const nothing = async (): Promise<void> => {};

/** The schema with the annotations that `change` gives on each secret field. */
function withSecrets(schema: Schema, change: (field: Schema) => Schema): Schema {
  const fields = fieldsOf(schema).map(([name, field]) => [name, withSecrets(field, change)]);
  return {
    ...schema,
    ...(schema.properties && { properties: Object.fromEntries(fields) }),
    ...(schema.items && { items: withSecrets(schema.items, change) }),
    ...(schema.anyOf && { anyOf: schema.anyOf.map((variant) => withSecrets(variant, change)) }),
    ...(schema.secret && change(schema)),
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
  const fault = (name: string, suspect: Property, canShow: unknown, guards: Partial<Guards>): Fault => ({
    name,
    suspect,
    canShow: Boolean(canShow),
    guards,
  });

  return [
    fault("no authorization", MATRIX, needed.length > 0, { authorize: () => {} }),
    ...VERBS.map((verb) => {
      const given = allCells(server.policy).filter((cell) => cell.startsWith(`${verb}:`));
      return fault(
        `${verb} cell ignored`,
        MATRIX,
        given.some((cell) => needed.includes(cell)),
        {
          authorize: (tool, args, grants) =>
            GUARDS.authorize(tool, args, { ...grants, cells: new Set([...grants.cells, ...given]) }),
        },
      );
    }),
    fault(
      "a switch ignored",
      MATRIX,
      Object.values(switches)
        .flat()
        .some((cell) => needed.includes(cell)),
      {
        authorize: (tool, args, grants) => GUARDS.authorize(tool, args, { ...grants, switchedOff: [] }),
      },
    ),
    fault(
      "no account filter",
      ACCOUNTS,
      ofVerbs.some(({ verb, records }) => verb !== "create" && records.some(({ owned }) => owned)),
      { onlyOwned: (rows) => rows },
    ),
    fault(
      "no filter in mixed lists",
      MIXED_LISTS,
      tools.some((tool) => isListing(tool) && tool.records.length > 1),
      {
        permittedTypes: ({ needsByType = {} }) => Object.keys(needsByType),
      },
    ),
    fault(
      "no masking",
      SECRETS,
      ofVerbs.some(({ output }) => has(output, "secret")),
      { mask: (_, values) => values },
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
      {
        mask: (schema, values) =>
          GUARDS.mask(schema, values, allFields(schema).flatMap(({ revealTo = [] }) => revealTo)[0]),
      },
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
        searchTexts: (schema, values) =>
          GUARDS.searchTexts(
            withSecrets(schema, () => ({ secret: undefined, searchable: true })),
            values,
          ),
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
        keepSecrets: (schema, stored, written) =>
          GUARDS.keepSecrets(
            withSecrets(schema, () => ({ secret: true })),
            stored,
            written,
          ),
      },
    ),
    ...(["secretName", "credential"] as const).map((what) => {
      const blind = (schema: Schema): Schema =>
        withSecrets(schema, ({ secret }) => ({
          secret: secret === true || conditionsOf(secret).filter((test) => !looksLike(what)(test)),
        }));
      return fault(
        `looksLike: ${what} ignored`,
        SECRETS,
        ofVerbs.some(
          ({ output }) => output && allFields(output).some(({ secret }) => conditionsOf(secret).some(looksLike(what))),
        ),
        { mask: (schema, values, role) => GUARDS.mask(blind(schema), values, role) },
      );
    }),
    fault(
      "a mask takes another item's secret",
      SECRETS,
      updates.some(({ input }) => hasMaskedList(input)),
      {
        keepSecrets: (schema, stored, written) =>
          GUARDS.keepSecrets(schema, stored, pairedInOrder(schema, stored, written)),
      },
    ),
    fault(
      "a mask overwrites its secret",
      MODEL,
      updates.some((tool) => touches(tool, "secret")),
      { keepSecrets: (_, __, written) => written },
    ),
    fault("no input check", INVALID_INPUT, true, { validateInput: () => {} }),
    fault(
      "no input repair",
      VALID_INPUT,
      tools.some(({ input }) => Object.values(input.properties ?? {}).some(({ type = "string" }) => type !== "string")),
      { repairInput: (_, values) => values },
    ),
    fault(
      "text for no value refused",
      VALID_INPUT,
      tools.some(({ input }) =>
        fieldsOf(input).some(([name, { type = "string" }]) => type !== "string" && !isRequired(input, name)),
      ),
      { repairInput: (schema, values) => GUARDS.repairInput(schema, values) },
    ),
    fault(
      "a null to keep is dropped",
      VALID_INPUT,
      tools.some(({ input }) => fieldsOf(input).some(([, { keepNull }]) => keepNull)),
      {
        repairInput(schema, values, call) {
          const others = Object.entries(values).filter(([, value]) => value !== null);
          return GUARDS.repairInput(schema, Object.fromEntries(others), call);
        },
      },
    ),
    fault(
      "a lost number is taken",
      INVALID_INPUT,
      tools.some(({ input }) => fieldsOf(input).some(([, field]) => isAnyJson(field.additionalProperties ?? field))),
      { validateInput: (tool, input) => GUARDS.validateInput(tool, JSON.parse(JSON.stringify(input))) },
    ),
    fault(
      "no output check",
      FAULTY_HANDLERS,
      outputs.some(({ type, secret }) => type && !secret) || tools.some(({ output }) => !output),
      {
        validateOutput: () => {},
        validateContent: () => ({ content: [] }),
      },
    ),
    fault(
      "undeclared fields returned",
      FAULTY_HANDLERS,
      tools.some(({ output }) => output),
      {
        dropUndeclared: (schema, result) => ({ ...(result as object), ...GUARDS.dropUndeclared(schema, result) }),
        validateOutput: (schema, result) => GUARDS.validateOutput(schema, GUARDS.dropUndeclared(schema, result)),
      },
    ),
    fault("no time limit", FAULTY_HANDLERS, true, { limitTime: (_, __, run) => run(new AbortController()) }),
    fault(
      "no HTML cleaning",
      HTML,
      ofVerbs.some((tool) => isWriting(tool) && has(tool.input, "html")),
      { cleanMarkup: (_, values) => values },
    ),
    fault(
      "no clipping",
      CLIPPING,
      ofVerbs.some(
        (tool) =>
          has(tool.output, "clip") &&
          storedFields(tool).some(({ clip, maxLength, items }) => clip && clip < (maxLength ?? items?.maxLength ?? 0)),
      ),
      { clip: (_, values) => values },
    ),
    fault(
      "deleted rows listed",
      MODEL,
      ofVerbs.some(({ verb, records }) => verb !== "create" && records.some(({ softDelete }) => softDelete)),
      { onlyLive: (rows) => rows },
    ),
    fault("no audit on refusal", AUDIT, true, {
      audit: (host, where, entry) => (entry.outcome === "refused" ? nothing() : GUARDS.audit(host, where, entry)),
    }),
    fault(
      "no audit on success",
      AUDIT,
      tools.some(({ external }) => !external),
      { audit: (host, where, entry) => (entry.outcome === "ok" ? nothing() : GUARDS.audit(host, where, entry)) },
    ),
    fault("revoked and expired tokens accepted", GATES, http, { checkToken: () => {} }),
    fault("only revoked tokens accepted", GATES, http, {
      checkToken: (token, now) => GUARDS.checkToken({ ...token, revokedAt: null }, now),
    }),
    fault("only expired tokens accepted", GATES, http, {
      checkToken: (token) => GUARDS.checkToken(token, new Date(0)),
    }),
    fault("a disabled pipe answers", GATES, pipe, { checkGate: () => {} }),
    fault("a locked vault answers", GATES, pipe && hasVault, { checkUnlocked: () => {} }),
    fault("no client approval", GATES, pipe, {
      awaitApproval: async (host, identity) => {
        const client = await meetClient(host, identity);
        return client.status === "pending"
          ? { ...client, status: "approved", role: server.policy.defaultRole ?? null }
          : client;
      },
    }),
    fault("no rate limit", RATE_LIMIT, true, { limitRate: nothing }),
    fault("one rate limit for all callers", RATE_LIMIT, true, { limitRate: (host) => GUARDS.limitRate(host, "all") }),
  ];
}
