import { expect, it } from "vitest";
import { changesOf, formValues } from "../../runtime/console/records/form-values.js";
import type { Schema } from "../../runtime/schema/schema.js";

const text: Schema = { type: "string" };
const SCHEMA: Schema = {
  type: "object",
  required: ["title", "isOpen"],
  properties: {
    title: text,
    note: text,
    count: { type: "integer" },
    level: { type: "integer", enum: [1, 2] },
    isOpen: { type: "boolean" },
    flags: { type: "array", items: { type: "boolean" } },
    grid: { type: "array", items: { type: "array", items: { type: "number" } } },
    address: { type: "object", required: ["city"], properties: { city: text } },
    extra: { type: "object" },
  },
};

it("reads each kind of control by its schema, and lists in the order of the page", () => {
  const form = {
    title: "007",
    count: "0",
    level: "2",
    "isOpen.shown": "",
    "flags.1.shown": "",
    "flags.0.checked": "on",
    "grid.new1.0": "1.5",
    "grid.0.0": "2",
    "grid.0.1": "",
    "address.city": "Oslo",
    extra: '{"a":[1]}',
    "__proto__.x": "1",
    unknown: "1",
  };
  expect(formValues(SCHEMA, form)).toEqual({
    title: "007",
    count: 0,
    level: 2,
    isOpen: false,
    flags: [false, true],
    grid: [[1.5], [2]],
    address: { city: "Oslo" },
    extra: { a: [1] },
  });
});

it("leaves out what is optional and blank, and keeps what does not fit for validation", () => {
  const form = { title: "", note: "", count: "many", "address.city": "", extra: "{" };
  expect(formValues(SCHEMA, form)).toEqual({ title: "", isOpen: false, count: "many", extra: "{" });
});

it("changes only what was changed, and clears what was emptied", () => {
  const stored = { title: "a\r\nb", note: "old", isOpen: true, flags: [], count: 0 };
  const values = formValues(SCHEMA, { title: "a\nb", note: "", count: "0" });
  expect(changesOf(SCHEMA, stored, values)).toStrictEqual({ note: undefined, isOpen: false });
});
