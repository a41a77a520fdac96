import fc from "fast-check";
import { expect, test } from "vitest";
import { fold } from "../../runtime/text/fold.js";
import { searchForm, searchWords } from "../../runtime/text/search-form.js";
import { snippet } from "../../runtime/text/snippet.js";

const finds = (text: string, query: string) => searchWords(query).every((word) => searchForm(text).includes(word));

test.each([
  ["Zoë", "zoe", true],
  ["zoe", "ZOË", true],
  ["Zoe\u0308", "zoë", true],
  ["Łódź Søren Œuvre", "oeuvre lodz soren", true],
  ["Nguyễn", "nguyen", true],
  ["Αθήνα", "ΑΘΗΝΑ", true],
  ["ёлка", "елка", true],
  ["猫在吃面包", "面包\u3000猫", true],
  ["мой", "мои", false],
  ["がき", "かき", false],
  ["한국", "하", false],
  ["the printer", "printer tray", false],
])("%s is found by %s: %s", (text, query, isFound) => {
  expect(finds(text, query)).toBe(isFound);
});

test("a text that holds the whole query, accents and all, is still found", () => {
  const unit = fc.oneof(fc.constantFrom(..." \t\néÆßİΐǅ\u0301\u0345"), fc.string({ unit: "binary", maxLength: 1 }));
  const piece = fc.string({ unit, maxLength: 120, size: "max" });
  fc.assert(
    fc.property(piece, piece, piece, (before, query, after) => {
      const text = before + query + after;
      fc.pre(fold(text).includes(fold(query)));
      expect(finds(text, query)).toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a query of many words is few tests, and loses none of them", () => {
  const words = Array.from({ length: 400 }, (_, at) => `w${at}.`);
  expect(searchWords(words.join(" "))).toHaveLength(17);
  expect(finds(words.join(" "), words.join(" "))).toBe(true);
  expect(finds(words.slice(0, -1).join(" "), words.join(" "))).toBe(false);
});

test("a snippet shows the whole query where a text has it, and otherwise its first word", () => {
  const filler = "-".repeat(200);
  const text = `a tray${filler}Zoë's printer${filler}the printer tray`;
  expect(snippet([text], "printer tray")).toMatch(/the printer tray$/);
  expect(snippet([text], "zoe tray")).toMatch(/^….*Zoë's printer.*…$/);
});
