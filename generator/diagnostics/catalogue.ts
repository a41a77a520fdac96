import type { Severity } from "./diagnostic.js";
import { didYouMean, listOf, quote } from "./wording.js";

type Wording = readonly [message: string, fix: string];

export interface DiagnosticKind<DetailsOf> {
  readonly severity: Severity;
  readonly say: (details: DetailsOf) => Wording;
  /** Its line holds something that must not get into a log, so no diagnostic there shows it. */
  readonly hidesLine?: boolean;
}

interface UnknownName {
  readonly name: string;
  readonly known: readonly string[];
}

const error = <DetailsOf>(say: (details: DetailsOf) => Wording): DiagnosticKind<DetailsOf> => ({
  severity: "error",
  say,
});
const warning = <DetailsOf>(say: (details: DetailsOf) => Wording): DiagnosticKind<DetailsOf> => ({
  severity: "warning",
  say,
});

function unknown(noun: string, { name, known }: UnknownName, otherwise: string, within = ""): Wording {
  return [
    `There is no ${noun} ${quote(name)}${within}.${didYouMean(name, known)}`,
    known.length > 0 ? `Name one that exists (${listOf(known)}), or ${otherwise}.` : `Remove it, or ${otherwise}.`,
  ];
}

/** Every diagnostic. Scripts match on the codes, so a code is never renamed or given another meaning. */
export const CATALOGUE = {
  "no-spec": error((d: { reason: string }) => [
    `There is no spec here: ${d.reason}.`,
    "Give the path of a YAML file, or of a folder that holds .yaml or .yml files.",
  ]),
  "unreadable-file": error((d: { reason: string }) => [
    `This cannot be read: ${d.reason}.`,
    "Check its permissions, and that it is not a broken link.",
  ]),
  "not-utf8": error((_: object) => ["This file holds bytes that are not UTF-8 text.", "Save it as UTF-8."]),
  "too-large": error((d: { limit: string }) => [
    `The spec is past the limit of ${d.limit}.`,
    "Make it smaller. Look for data that is not part of the spec, and for aliases that repeat other aliases.",
  ]),
  "too-many-errors": error((d: { most: number }) => [
    `The check stopped here, after ${d.most} errors.`,
    "Make sure that this file is a spec. Mend the errors that are shown, and check again.",
  ]),
  "yaml-syntax": error((d: { reason: string }) => [
    `This is not valid YAML: ${d.reason}.`,
    'Check the indentation and the brackets, and put quotes around text that holds ": " or begins with punctuation.',
  ]),
  "tab-indent": error((_: object) => ["This line is indented with a tab, which YAML forbids.", "Indent with spaces."]),
  "unquoted-list-type": error((d: { type: string }) => [
    `Inside braces, YAML needs quotes around ${d.type}.`,
    `Write "${d.type}".`,
  ]),
  "bad-alias": error((d: { reason: string; guess: string }) => [
    `This alias or merge cannot be followed: ${d.reason}.${d.guess}`,
    "Mark a value with &name earlier in the same document, and use it as *name. Only maps can be merged with <<.",
  ]),
  "defined-twice": error((d: { name: string; first: string }) => [
    `${quote(d.name)} is defined twice. The first is at ${d.first}.`,
    "Rename or remove one of them.",
  ]),

  "unsupported-version": error((d: { found: unknown; supported: number }) => [
    `This Toolwright reads specVersion ${d.supported}, and the spec has ${quote(d.found)}.`,
    `Upgrade Toolwright, or write specVersion: ${d.supported}.`,
  ]),
  "unknown-key": error((d: UnknownName & { owner: string }) => [
    `${quote(d.name)} is not a key of ${d.owner}.${didYouMean(d.name, d.known)}`,
    `Correct or remove it. The keys here are ${d.known.join(", ")}.`,
  ]),
  "missing-key": error((d: { owner: string; key: string; meaning: string }) => [
    `${quote(d.key)} is missing from ${d.owner}.`,
    `Add ${d.key}. ${d.meaning}`,
  ]),
  "wrong-type": error((d: { owner: string; expected: string; found: string; meaning: string }) => [
    `${d.owner} must be ${d.expected}, but it is ${d.found}.`,
    `Write ${d.expected}. ${d.meaning}`,
  ]),
  "needs-quotes": error((d: { owner: string; written: string; readAs: string; form: string | undefined }) => [
    `${d.owner} must be text, but YAML reads ${d.written} as ${d.readAs}.`,
    d.form ? `Write ${d.form}.` : `Put it in quotes: "${d.written}".`,
  ]),
  "comma-in-text": error((d: { rest: string }) => [
    `Inside braces a comma ends the text, so YAML reads ${quote(d.rest)} as a key.`,
    "Put quotes around the whole text.",
  ]),
  "bad-value": error((d: { owner: string; problem: string; allowed: string }) => [
    `${d.owner} ${d.problem}`,
    `Write ${d.allowed}.`,
  ]),
  "bad-name": error((d: { name: string; owner: string; form: string }) => [
    `${quote(d.name)} cannot be a name in ${d.owner}.`,
    `Use ${d.form}.`,
  ]),
  "exactly-one": error((d: { owner: string; found: readonly string[]; options: readonly string[] }) => [
    d.found.length > 0
      ? `${d.owner} has ${d.found.join(" and ")}, but can have only one of them.`
      : `${d.owner} has none of ${d.options.join(", ")}.`,
    `Give it exactly one of ${d.options.join(", ")}.`,
  ]),
  "misplaced-key": error((d: { key: string; owner: string; belongs: string }) => [
    `${d.key} does not apply to ${d.owner}.`,
    `Remove it. It is for ${d.belongs}.`,
  ]),
  "misplaced-label": error((d: { owner: string }) => [
    `${d.owner} is not where the labels of an enum's values go.`,
    "Write enum as a plain list, and labels beside it: enum: [open, closed], labels: { open: { en: Open, zh: 处理中 } }.",
  ]),
  "unknown-value": error((d: UnknownName) => unknown("value", d, "add it to enum", " to label")),
  "empty-range": error((d: { owner: string; low: string; high: string }) => [
    `In ${d.owner}, nothing is between ${d.low} and ${d.high}.`,
    "Lower the first, or raise the second.",
  ]),

  "no-transport": error((_: object) => [
    "The server has no transport, so no client could reach it.",
    "Add http: {} or pipe: {} to server, or both.",
  ]),
  "no-http-protocol": error((_: object) => [
    "HTTP cannot carry 2024-11-05, and protocols lists nothing else.",
    "Add a later revision, such as 2025-11-25, or remove http.",
  ]),

  "name-collision": error((d: { noun: string; name: string; other: string; where: string }) => [
    `The ${d.noun} ${quote(d.name)} collides with ${quote(d.other)} ${d.where}.`,
    "Rename one of them.",
  ]),
  "reserved-name": error((d: { noun: string; name: string; taken: string }) => [
    `The ${d.noun} ${quote(d.name)} has the name of ${d.taken}.`,
    `Give the ${d.noun} another name.`,
  ]),
  "bad-rename": error((d: { from: string; reason: string }) => [
    `renamedFrom names ${quote(d.from)}, which ${d.reason}.`,
    "Name the one that is gone from the spec, and name it once.",
  ]),

  "unknown-type": error((d: UnknownName & { usual: string | undefined }) =>
    d.usual
      ? [`There is no type ${quote(d.name)}. Did you mean ${d.usual}?`, `Write ${d.usual}.`]
      : unknown("type", d, "define it under types"),
  ),
  "missing-type": error((d: { field: string; reason: string }) => [
    `The field ${quote(d.field)} has no type${d.reason}.`,
    "Add a type, such as type: string.",
  ]),
  "recursive-type": error((d: { cycle: readonly string[] }) => [
    `The type ${quote(d.cycle[0])} is recursive, by way of ${listOf(d.cycle)}.`,
    "Clients cannot take a schema that holds itself. Hold an id instead.",
  ]),
  "type-too-large": error((d: { owner: string; limit: string }) => [
    `With its types written out, ${d.owner} has more than ${d.limit}.`,
    "Use fewer or flatter types.",
  ]),
  "bad-pattern": error((d: { field: string; reason: string }) => [
    `The pattern of ${quote(d.field)} is not a regular expression: ${d.reason}.`,
    "Correct it. It is read as JavaScript reads one with the u flag; single quotes keep its backslashes.",
  ]),
  "value-breaks-schema": error((d: { what: string; value: unknown; field: string; reason: string }) => [
    `The ${d.what} ${quote(d.value)} does not fit ${quote(d.field)}: ${d.reason}.`,
    `Change the ${d.what}, or the rule that it breaks.`,
  ]),
  "unknown-field": error((d: UnknownName & { owner: string }) => unknown("field", d, "declare it", ` in ${d.owner}`)),
  "unfit-field": error((d: { field: string; use: string; reason: string; wanted: string }) => [
    `${quote(d.field)} cannot be ${d.use}, because it ${d.reason}.`,
    `Name ${d.wanted}.`,
  ]),
  "secret-exposed": error((d: { field: string; use: string }) => [
    `${quote(d.field)} is secret, so it cannot be ${d.use}: that would give its value away.`,
    "Use another field, or remove secret from this one.",
  ]),
  "unguarded-field": error((d: { key: string; field: string; holder: string }) => [
    `${d.field} is ${d.holder}, inside which ${d.key} cannot be enforced.`,
    `Use an object with fields, or a list of such objects, or remove ${d.key}.`,
  ]),
  "never-set": error((d: { field: string }) => [
    `${quote(d.field)} is required and readOnly, so nothing could ever set it.`,
    `Give it a default, set it in the record's hooks, or make it optional as ${d.field}?.`,
  ]),

  "unknown-record": error((d: UnknownName) => unknown("record", d, "define it under records")),
  "table-needs-field": error((d: { record: string; needs: string; fix: string }) => [
    `${quote(d.record)} is a table: record, which has only the columns that it declares, so ${d.needs}.`,
    d.fix,
  ]),
  "unknown-source": error((d: UnknownName) => unknown("source", d, "define it under sources")),
  "unknown-setting": error((d: UnknownName) => unknown("setting", d, "declare it under server.config")),
  "written-credential": {
    ...error((d: { owner: string }) => [
      `${d.owner} has a credential written in the spec, where everyone who reads it can see it.`,
      "Declare a secret setting under server.config, and write $config.NAME here.",
    ]),
    hidesLine: true,
  },
  "read-only-source": error((d: { tool: string; cell: string; source: string }) => [
    `${d.tool} needs ${d.cell}, but the source ${quote(d.source)} is readOnly.`,
    "Remove the tool, or readOnly from the source.",
  ]),
  "bad-query": error((d: { tool: string; flaw: string; fix: string }) => [`The query of ${d.tool} ${d.flaw}.`, d.fix]),
  "unguarded-table": error((d: { tool: string; what: string; record: string }) => [
    `${d.tool} ${d.what}, and so would pass by the guards of the record ${quote(d.record)}.`,
    `Write {${d.record}} in the query, which stands for the rows that the caller may see.`,
  ]),
  "unknown-service": error((d: UnknownName) => unknown("service", d, "define it under services")),
  "bad-placing": error((d: { name: string; tool: string; flaw: string }) => [
    `The argument ${quote(d.name)} of ${d.tool} ${d.flaw}.`,
    "Change its in or its as, or remove it.",
  ]),
  "large-catalogue": warning((d: { whom: string; kb: number }) => [
    `The list of tools for ${d.whom} has ${d.kb} KB, all of which goes into a model's context.`,
    "Add catalogue: search to server, so that clients find the tools that they need.",
  ]),
  "create-misses-field": error((d: { tool: string; missing: readonly string[] }) => [
    `${d.tool} could never succeed: its fields leave out the required ${listOf(d.missing)}.`,
    "Add what is missing to fields, give it a default, make it optional, or set it in the record's hooks.",
  ]),
  "nothing-to-clear": error((d: { tool: string }) => [
    `${d.tool} is clearable, but none of its fields is optional.`,
    "Remove clearable, or mark a field as optional with ? after its name.",
  ]),
  "mixed-types": error((d: { field: string; first: string; second: string }) => [
    `${quote(d.field)} has one type in ${d.first} and another in ${d.second}.`,
    "Give it the same type and format in both, or give each record its own tool.",
  ]),
  "unknown-choice": error((d: UnknownName) => unknown("choice", d, "add it to choices")),
  "missing-needs": error((d: { tool: string }) => [
    `${d.tool} acts on no record, so it must state its needs.`,
    "Add the cells that a caller must hold, as in needs: [read:ticket], or needs: [] to let every caller in.",
  ]),

  "unknown-role": error((d: UnknownName) => unknown("role", d, "define it under permissions.roles")),
  "unknown-resource": error((d: UnknownName) =>
    unknown("resource", d, "list it in permissions.resources", " in the matrix"),
  ),

  "unknown-tool": error((d: UnknownName) => unknown("tool", d, "define it under tools")),
  "unknown-claim": error((d: UnknownName) => unknown("claim", d, "declare it under permissions.claims")),
  "unknown-argument": error((d: UnknownName & { tool: string }) =>
    unknown("argument", d, "give the tool that argument", ` of ${d.tool}`),
  ),
  "bad-operand": error((d: { operand: unknown; problem: string; fix: string }) => [
    `${quote(d.operand)} ${d.problem}.`,
    d.fix,
  ]),
  "bad-uri": error((d: { uri: string; problem: string; fix: string }) => [`${quote(d.uri)} ${d.problem}.`, d.fix]),
  "unfit-tool": error((d: { tool: string; reason: string }) => [
    `${d.tool} cannot be a resource, because it ${d.reason}.`,
    "Name a tool that only reads, and that needs no confirmation.",
  ]),
  "bad-file": error((d: { file: string; reason: string }) => [
    `The file ${quote(d.file)} ${d.reason}.`,
    "Give the path of a file, relative to the YAML file that names it. For more, or what changes, use a tool.",
  ]),
  "idle-rule": error((d: { rule: string; reason: string }) => [
    `The rule ${quote(d.rule)} applies to nothing: ${d.reason}.`,
    "Correct what it is on, or remove it.",
  ]),
  "rule-leaves-out": warning((d: { rule: string; tool: string; cell: string }) => [
    `The rule ${quote(d.rule)} leaves out ${d.tool}, which needs ${d.cell} too and may be a way around it.`,
    `Add ${d.tool} to its tools, or put the rule on: [${d.cell}].`,
  ]),
  "unconfirmed-cascade": error((d: { tool: string; record: string; confirmed: string }) => [
    `${d.tool} deletes rows of ${d.record} by cascade without asking, though ${d.confirmed} asks first.`,
    `Add confirm to ${d.tool}, or change the onDelete to restrict.`,
  ]),
  "uncallable-tool": warning((d: { tool: string; cells: string }) => [
    `No role can call ${d.tool}${d.cells && `, which needs ${d.cells}`}.`,
    "Give a role under permissions.roles what it needs, or remove the tool.",
  ]),
  "no-title": warning((d: { tool: string; record: string }) => [
    `${d.tool} shows titles, but ${quote(d.record)} has no title field, so its id stands in.`,
    "Add titleField to the record.",
  ]),
  "nothing-searchable": warning((d: { tool: string; record: string }) => [
    `${d.tool} searches ${quote(d.record)}, which has no searchable field, so it finds nothing there.`,
    "Add searchable: true to the fields that it should cover.",
  ]),
  "misleading-hint": warning((d: { tool: string; cell: string }) => [
    `${d.tool} says readOnlyHint, but needs ${d.cell}. Clients may run it without asking.`,
    "Remove the hint, or the need.",
  ]),
  "client-rejects": warning((d: { tool: string; trait: string; client: string; fix: string }) => [
    `${d.tool} has ${d.trait}, which ${d.client} rejects. That can disable the whole server there.`,
    d.fix,
  ]),
  "database-rejects": warning((d: { noun: string; name: string; database: string; taken: string }) => [
    `The ${d.noun} ${quote(d.name)} cannot be stored in ${d.database}, which gives that name to ${d.taken}.`,
    `To run on ${d.database}, give the ${d.noun} another name, with renamedFrom: ${d.name} if it already holds data.`,
  ]),
};

export type DiagnosticCode = keyof typeof CATALOGUE;
export type DetailsOf<C extends DiagnosticCode> = Parameters<(typeof CATALOGUE)[C]["say"]>[0];
