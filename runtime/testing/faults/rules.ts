import { isDeepStrictEqual } from "node:util";
import type { Asking } from "../../core/ports.js";
import type { Rule } from "../../definition/rule.js";
import type { Host } from "../../host/host.js";
import { fieldsOf } from "../../schema/schema.js";
import type { TestedEntry, TestedRule, Viewer } from "../oracle/rules.js";
import { bindingRules } from "../oracle/rules.js";
import { CONFIRMATION } from "../properties/confirmation.js";
import { argumentGround, distinctRoles, meetsRows, RULES_PROPERTY } from "../properties/rules.js";
import type { Damage } from "../rig/rig.js";
import { fittingOf, givenClaims } from "../steps/claims.js";
import { casePasses, decisiveCases, groundOf } from "../steps/rule-cases.js";
import type { Tested, TestedTool } from "../tested.js";
import type { Fault } from "./fault.js";
import { showing, skipping } from "./fault.js";

const RULE_BROKEN = /^expected (forbidden|not_found|only rows that the caller may see)/;
const UNCONFIRMED = /with no agreement to this call/;

/** Faults in what narrows an allowed call. */
export function ruleFaults(tested: Tested): Fault[] {
  const { rules, tools, claims } = tested;
  const withRules = (change: (rule: Rule) => Rule | never[]): Damage => ({
    generated: ({ policy }) => ({ policy: { ...policy, rules: policy.rules?.flatMap(change) } }),
  });
  const dropped = rules.map((rule) => [
    `the rule ${rule.name} dropped`,
    [
      shows(
        tested,
        rules.filter((other) => other !== rule),
      ),
      withRules((each) => (each.name === rule.name ? [] : each)),
    ],
  ]);
  const shifted = rules.flatMap((rule) =>
    rule.test.flat().flatMap((entry) => {
      const [bound] = entry.operands;
      if (!entry.operator.startsWith("at") || !/^-?[\d.]+$/.test(String(bound))) return [];
      const moved = Number(bound) + (entry.operator === "atMost" ? 1 : -1);
      const shift = <Entry extends TestedEntry>(test: readonly (readonly Entry[])[] | undefined) =>
        test?.map((entries) =>
          entries.map((each) =>
            isDeepStrictEqual(each, entry)
              ? { ...each, operands: [typeof bound === "string" ? String(moved) : moved] }
              : each,
          ),
        );
      const loose = rules.map((each) => (each === rule ? { ...rule, test: shift(rule.test) ?? [] } : each));
      const damage = withRules((each) =>
        each.name === rule.name ? { ...each, rows: shift(each.rows), arguments: shift(each.arguments) } : each,
      );
      return [[`${entry.key} ${entry.operator} ${bound} of ${rule.name} off by one`, [shows(tested, loose), damage]]];
    }),
  );
  const isFree = ({ confirm }: TestedTool): boolean => confirm === true || typeof confirm === "string";
  const confirmed = tools.filter(({ confirm }) => confirm);
  const testsText = rules.some(({ test }) =>
    test.some(
      (entries) =>
        entries.length === 1 && entries[0]?.operator === "in" && String(entries[0].operands).startsWith("$claims."),
    ),
  );
  return [
    ...showing(RULES_PROPERTY, RULE_BROKEN, {
      ...Object.fromEntries([...dropped, ...shifted]),
      "a claim that does not fit counts": [
        testsText && fieldsOf(claims).length > 0 && shows(tested, withoutClaims(rules)),
        skipping("fitClaims"),
      ],
    }),
    ...showing(CONFIRMATION, UNCONFIRMED, {
      "a confirmation skipped": [confirmed.length > 0, skipping("confirm")],
      "a confirmation in the console used twice": [confirmed.length > 0, { tamper: keepDecisions }],
      "a confirmation in the client used twice": [confirmed.some(isFree), { tamper: keepQuestions }],
      "a confirmation taken for another caller": [confirmed.length > 0, { tamper: forgetCallers }],
    }),
    ...showing(CONFIRMATION, /approval_pending; got input_required/, {
      "by: console ignored": [
        !confirmed.every(isFree),
        { generated: (sound) => ({ tools: sound.tools.map((tool) => ({ ...tool, confirm: tool.confirm && {} })) }) },
      ],
    }),
  ];
}

const withoutClaims = (rules: readonly TestedRule[]): TestedRule[] =>
  rules.filter(({ test }) => !JSON.stringify(test).includes("$claims."));

/** Whether one of the suite's cases passes the `loose` rules and not the spec's. A rule may be idle beside another. */
function shows(tested: Tested, loose: readonly TestedRule[]): boolean {
  const claims = fittingOf(tested, givenClaims(tested, 0, []));
  const grounds = tested.tools.flatMap((tool) => [
    (viewer: Viewer) => argumentGround(tool, viewer),
    ...tool.records
      .filter((record) => meetsRows(tested, tool, record))
      .map((record) => (viewer: Viewer) => groundOf(tool, record, viewer)),
  ]);
  return distinctRoles(tested).some((role) => {
    const [strict, lax] = [tested.rules, loose].map(
      (rules): Viewer => ({ account: "ada", claims, rules: bindingRules(rules, role) }),
    ) as [Viewer, Viewer];
    return grounds.some((ground) =>
      decisiveCases(ground(strict), strict).some(
        (each) => casePasses(ground(lax), each, lax) && !casePasses(ground(strict), each, strict),
      ),
    );
  });
}

function keepQuestions({ approvals }: Host): void {
  const [spend, spent] = [approvals.spendQuestion.bind(approvals), new Set<string>()];
  approvals.spendQuestion = async (asking, state) =>
    spent.has(state) || ((await spend(asking, state)) && !!spent.add(state));
}

function keepDecisions({ approvals }: Host): void {
  const [spend, allowed] = [approvals.spendDecision.bind(approvals), new Set<string>()];
  approvals.spendDecision = async (asking) => {
    const [decision, key] = [await spend(asking), JSON.stringify([asking.caller.name, asking.input])];
    if (decision === "allowed") allowed.add(key);
    return decision ?? (allowed.delete(key) ? "allowed" : undefined);
  };
}

function forgetCallers({ approvals }: Host): void {
  const anyone = (asking: Asking): Asking => ({
    ...asking,
    caller: { ...asking.caller, account: "", rateKey: "", credential: "" },
  });
  const [spend, ask] = [approvals.spendDecision.bind(approvals), approvals.askInConsole.bind(approvals)];
  Object.assign(approvals, {
    spendDecision: (asking: Asking) => spend(anyone(asking)),
    askInConsole: (asking: Asking) => ask(anyone(asking)),
  });
}
