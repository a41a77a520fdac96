import type { Static, TUnsafe } from "typebox/type";
import * as Type from "typebox/type";
import { either, keys, PROSE, scalar, setOf, text } from "./building-blocks.js";

const OPERAND = "a literal, $account or $claims.NAME";

const operands = (holds: string) =>
  either(
    `${holds}: a list of operands, or a claim that is a list.`,
    scalar(""),
    setOf("", scalar(`Either ${OPERAND}.`), 1),
  );

const ComparisonsSpec = keys("Comparisons, all of which must hold.", {
  in: operands("The value is one of these"),
  notIn: operands("There is a value, and it is none of these"),
  atLeast: scalar(`The lowest value that passes: ${OPERAND}.`),
  atMost: scalar(`The highest value that passes: ${OPERAND}.`),
});

const EntrySpec = either(
  `What the value must equal, which is ${OPERAND}, or a map of in, notIn, atLeast and atMost.`,
  scalar(""),
  Type.Unsafe<Static<typeof ComparisonsSpec>>({ ...ComparisonsSpec, minProperties: 1 }),
);

type EntriesSpec = Readonly<Record<string, Static<typeof EntrySpec>>>;
export type TestSpec = EntriesSpec | readonly EntriesSpec[];

function testSpec(subject: string): TUnsafe<TestSpec> {
  const entries = Type.Unsafe<EntriesSpec>({
    type: "object",
    description: "Entries, all of which must hold.",
    additionalProperties: EntrySpec,
    minProperties: 1,
  });
  const description = `${subject}: a map whose entries must all hold, or a list of maps of which one must.`;
  return either(description, entries, Type.Array(entries, { minItems: 1 }));
}

export const RuleSpec = keys("A rule, which narrows what the matrix allows.", {
  on: setOf("The cells that it covers. A resource stands for its four.", text("Such as ticket or update:ticket."), 1),
  tools: setOf("The tools that a rule on arguments covers.", text("A tool."), 1),
  except: setOf("The roles that it leaves alone. It binds every other caller.", text("A role.")),
  rows: testSpec("What a row's fields must be"),
  arguments: testSpec("What a call's arguments must be"),
  message: text("More words for a caller whom it refuses.", PROSE),
});
export type RuleSpec = Static<typeof RuleSpec>;
