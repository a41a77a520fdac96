import { describe, expect, it } from "vitest";
import { formValues } from "../../runtime/console/records/form-values.js";
import { Merge } from "../../runtime/console/records/merge.js";
import { printOf } from "../../runtime/console/records/prints.js";
import type { Schema, Values } from "../../runtime/schema/schema.js";

const text: Schema = { type: "string" };
const ENTRY: Schema = {
  type: "object",
  required: ["label", "value"],
  properties: { label: text, value: { ...text, secret: { field: "label", mentions: ["password", "pin"] } } },
};
const SCHEMA: Schema = {
  type: "object",
  properties: {
    name: text,
    entries: { type: "array", items: ENTRY },
    steps: { type: "array", items: text },
    flags: { type: "array", items: { type: "boolean" } },
    place: { type: "object", properties: { city: text, street: text } },
  },
};

type Form = Record<string, string>;
const digest = (plain: string) => Buffer.from(plain).toString("hex");

function merged(opened: Values, form: Form, theirs: Values) {
  const keys = new Map();
  const versions = { base: printOf(SCHEMA, opened, digest), mine: formValues(SCHEMA, form, keys), theirs };
  return new Merge(SCHEMA, versions, { form, keys }, digest);
}

/** `a=1 b=2` is two entries. In a form, `-` is a row that was removed, and any past the opened ones is new. */
const pairs = (list: string) => list.split(" ").map((pair) => pair.split("="));
const stored = (list: string) => ({ entries: pairs(list).map(([label, value]) => ({ label, value })) });
const sent = (list: string): Form =>
  Object.fromEntries(
    pairs(list).flatMap(([label, value], at) =>
      label === "-" ? [] : Object.entries({ [`entries.${at}.label`]: label, [`entries.${at}.value`]: value }),
    ),
  ) as Form;

describe("a list of objects", () => {
  it.each([
    ["another row", "user=a pin=1", "user=b pin=1", "user=a pin=2", "user=b pin=2"],
    ["another part of one row", "pin=1", "card-pin=1", "pin=2", "card-pin=2"],
    ["a row that moved", "user=a pin=1", "user=a pin=2", "pin=1 url=x user=a", "pin=2 url=x user=a"],
    ["a row that was relabelled", "user=a pin=1", "user=a pin=2", "my-pin=1", "my-pin=2"],
    ["rows added on both sides", "pin=1", "pin=1 a=1", "pin=1 b=2", "pin=1 b=2 a=1"],
    ["rows removed on both sides", "a=1 pin=1 b=2", "- pin=1 b=2", "a=1 b=2", "b=2"],
    [
      "the second of two twins",
      "user=a pin=1 user=b pin=2",
      "user=a pin=1 user=b pin=3",
      "user=b pin=2",
      "user=b pin=3",
    ],
    ["the same change", "pin=1", "pin=2", "pin=2", "pin=2"],
  ])("merges %s", (_, opened, mine, theirs, expected) => {
    const { values, clashes } = merged(stored(opened), sent(mine), stored(theirs));
    expect([values, clashes]).toEqual([stored(expected), []]);
  });

  it.each([
    ["one value", "pin=1", "pin=2", "pin=3", "pin=2", "pin=3"],
    ["an edit of a removed row", "a=1 pin=1", "a=1 pin=2", "a=1", "a=1 pin=2", "a=1"],
    ["the removal of an edited row", "a=1 pin=1", "a=1 -", "a=1 pin=2", "a=1", "a=1 pin=2"],
    ["a row in the place of another", "pin=1", "card-pin=1", "password=2", "password=2 card-pin=1", "password=2"],
    ["a label that would show their new secret", "pin=1", "hint=1", "pin=2", "hint=2", "pin=2"],
    ["a label that would show my new secret", "pin=1", "pin=2", "hint=1", "pin=2", "hint=2"],
    ["twins behind masks", "pin=**** pin=****", "pin=9 pin=****", "pin=****", "pin=**** pin=9", "pin=****"],
  ])("asks about %s", (_, opened, mine, theirs, ifMine, ifTheirs) => {
    const mergedWith = (choice: Form) => merged(stored(opened), { ...sent(mine), ...choice }, stored(theirs));
    const { clashes } = mergedWith({});
    expect(clashes.map(({ chosen }) => chosen)).toEqual([undefined]);
    const outcomes = clashes.flatMap(({ name, choices }) =>
      [choices.mine, choices.theirs].map((choice) => mergedWith({ [name]: choice }).values),
    );
    expect(outcomes).toEqual([stored(ifMine), stored(ifTheirs)]);
  });

  it("keeps what the form does not offer", () => {
    const theirs = { entries: [{ label: "a", value: "1", canCopy: false }] };
    expect(merged(theirs, sent("a=2"), theirs).values).toEqual({
      entries: [{ label: "a", value: "2", canCopy: false }],
    });
  });
});

it("asks again when the stored value has changed since the choice was shown", () => {
  const [clash] = merged({ name: "a" }, { name: "b" }, { name: "c" }).clashes;
  const form = { name: "b", [clash?.name ?? ""]: clash?.choices.mine ?? "" };
  const chosenAt = (name: string) => merged({ name: "a" }, form, { name }).clashes.map(({ chosen }) => chosen);
  expect([chosenAt("c"), chosenAt("d")]).toEqual([["mine"], [undefined]]);
});

it("follows plain rows, and says where each came from", () => {
  const form = { "steps.0": "one!", "steps.2": "three", "steps.new": "four" };
  const merge = merged({ steps: ["one", "two", "three"] }, form, { steps: ["zero", "one", "two", "three!"] });
  expect([merge.values.steps, merge.clashes]).toEqual([["zero", "one!", "three!", "four"], []]);
  expect(merge.origins).toEqual({ steps: [0, 1, 3, undefined] });
});

it("clears what the form emptied, but not what the other side put there", () => {
  const opened = { name: "a", steps: ["x"], flags: [true, false], place: { city: "Oslo" } };
  const form = { "flags.0.checked": "on" };
  expect(merged(opened, form, opened).values).toEqual({ flags: [true] });
  const theirs = { ...opened, steps: ["x", "y"], place: { city: "Oslo", street: "Main" } };
  expect(merged(opened, form, theirs).values).toEqual({ flags: [true], steps: ["y"], place: { street: "Main" } });
});
