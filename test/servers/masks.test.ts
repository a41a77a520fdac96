import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { server } from "../../generated/novara/server.js";
import type { RecordDefinition } from "../../runtime/definition/record.js";
import { keepSecrets } from "../../runtime/guards/keep-secrets.js";
import { mask } from "../../runtime/guards/mask.js";
import { pairItems } from "../../runtime/guards/pair-items.js";
import type { Schema, Values } from "../../runtime/schema/schema.js";
import { decodeFields, tableOf } from "../../runtime/store/layout.js";
import { partnersOf } from "../../runtime/testing/oracle/partners.js";
import { hostOf } from "../harness/host.js";

const UNCLEAR = /^invalid_arguments: .*real value/;
const MEMO = server.records.find(({ name }) => name === "memo") as RecordDefinition;
const novara = await hostOf(server);

/** "user=ann pin=*" is two fields, the second with the mask. A final "!" or "?" sets `canCopy` on or off. */
const fieldsIn = (text: string) =>
  text.split(" ").map((pair) => {
    const [, label, value, flag] = /^(.+)=(.+?)([!?])?$/.exec(pair) ?? [];
    return { label, value: value === "*" ? "****" : value, ...(flag && { canCopy: flag === "!" }) };
  });

async function afterUpdate(stored: string, sent: string) {
  const { id } = await novara.call("create_memo", { name: "Mail", type: "账户", fields: fieldsIn(stored) });
  const reply = await novara.call("update_memo", { id, fields: fieldsIn(sent) });
  const rows = novara.host.store.reader.selectFrom(tableOf(MEMO) as never).selectAll();
  const columns = (await rows.execute()).find((row: Values) => row.id === id) as Values;
  return { reply, fields: decodeFields(MEMO, columns).fields };
}

describe("a memo's fields", () => {
  const TWO = "user=old key=A user=new key=B";

  test.each([
    [TWO, "user=old key=* user=new key=*", TWO],
    [TWO, "user=older key=* user=new key=*", "user=older key=A user=new key=B"],
    [TWO, "user=old key=* user=new key=C", "user=old key=A user=new key=C"],
    [TWO, "user=old key=C user=new key=*", "user=old key=C user=new key=B"],
    [TWO, "user=old key=* user=new key=*!", "user=old key=A user=new key=B!"],
    [TWO, "user=first key=C user=old key=* user=new key=*", `user=first key=C ${TWO}`],
    [TWO, "user=old key=* user=new key=* user=old key=C", `${TWO} user=old key=C`],
    [TWO, "user=new key=B", "user=new key=B"],
    [`site=x ${TWO} token=T`, "user=old key=* user=new key=*", TWO],
    ["user=ann key=A", "user=bob key=*", "user=bob key=A"],
    ["user=ann key=A token=T", "token=* key=* user=ann", "token=T key=A user=ann"],
    ["user=ann key=A token=T", "token=*!", "token=T!"],
    ["key=A", "key=C key=*", "key=C key=A"],
    ["user=ann", "user=*", "user=ann"],
  ])("%s, sent as %s, is %s", async (stored, sent, expected) => {
    expect(await afterUpdate(stored, sent)).toEqual({ reply: { id: expect.any(String) }, fields: fieldsIn(expected) });
  });

  test.each([
    [TWO, "user=new key=*"],
    [TWO, "user=old key=*"],
    [TWO, "user=new key=* user=old key=*"],
    [TWO, "user=new! key=* user=old! key=*"],
    [TWO, "user=new key=* user=new key=*"],
    [TWO, "user=new key=* user=third key=C"],
    [TWO, "user=newer key=* user=third key=C"],
    [TWO, "user=old key=* user=new key=* key=*"],
    ["work=ann key=A home=bob key=B", "home=bob key=* work=ann key=*"],
    ["key=A! key=B?", "key=*? key=*!"],
    ["key=A token=S key=B token=T", "token=* key=* token=* key=*"],
    ["key=A", "key=* key=*"],
    ["key=A", "token=*"],
    ["user=ann key=A", "user=ann user=*"],
  ])("%s, sent as %s, is refused", async (stored, sent) => {
    expect(await afterUpdate(stored, sent)).toEqual({
      reply: expect.stringMatching(UNCLEAR),
      fields: fieldsIn(stored),
    });
  });
});

describe("other lists", () => {
  const M = "****";
  const text: Schema = { type: "string" };
  const secret: Schema = { type: "string", secret: true };
  const listOf = (properties: Record<string, Schema>): Schema => ({ type: "array", items: { properties } });
  const kept = (list: Schema, stored: unknown[], sent: unknown[]) => {
    try {
      return keepSecrets({ properties: { list } }, { list: stored }, { list: sent }).list;
    } catch (error) {
      expect(error).toMatchObject({ code: "invalid_arguments", message: expect.stringMatching(/Send /) });
      return "refused";
    }
  };

  test.each([
    ["* * *", "A B C"],
    ["* * * D", "A B C D"],
    ["D * * *", "D A B C"],
    ["* D *", "A D C"],
    ["* *", "refused"],
    ["* * * *", "refused"],
    ["D * * E", "refused"],
  ])("the plain secrets A B C, sent as %s: %s", (sent, expected) => {
    const result = kept({ type: "array", items: text, secret: true }, [..."ABC"], sent.replaceAll("*", M).split(" "));
    expect([result].flat().join(" ")).toBe(expected);
  });

  const logins = (pairs: string) => fieldsIn(pairs).map(({ label, value }) => ({ site: label, kind: "shut", value }));
  describe.each<Schema>([secret, { ...text, secret: { field: "kind", is: ["shut"] } }])("under %j", (value) => {
    test.each([
      ["a=A b=B", "b=*", "b=B"],
      ["a=A b=B", "b=* c=C a=*", "b=B c=C a=A"],
      ["a=A b=B", "c=* b=*", "c=A b=B"],
      ["a=A a=B", "a=* a=*", "a=A a=B"],
      ["a=A b=B", "c=*", undefined],
      ["a=A b=B", "b=* c=*", undefined],
      ["a=A b=B", "a=* a=*", undefined],
      ["a=A a=B", "a=*", undefined],
    ])("%s, sent as %s, is %s", (stored, sent, expected) => {
      const list = listOf({ site: text, kind: text, value });
      expect(kept(list, logins(stored), logins(sent))).toEqual(expected ? logins(expected) : "refused");
    });
  });

  test("an edited item is known by a value that it alone had, unless another value says otherwise", () => {
    const list = listOf({ site: text, note: text, value: secret });
    const stored = [..."ab"].map((site) => ({ site, note: `about ${site}`, value: site.toUpperCase() }));
    expect(kept(list, stored, [{ site: "b", note: "new", value: M }])).toMatchObject([{ value: "B" }]);
    expect(kept(list, stored, [{ site: "b", note: "about a", value: M }])).toBe("refused");
  });

  test("an item is known by as much of its text as a read shows", () => {
    const list = listOf({ site: { ...text, clip: 2 }, value: secret });
    expect(kept(list, logins("aaa=A bbb=B"), logins("bb=* aa=*"))).toEqual(logins("bb=B aa=A"));
  });

  test("a list inside a list follows the rule at both depths", () => {
    const list = listOf({ title: text, logins: listOf({ site: text, value: secret }) });
    const group = (title: string, pairs: string) => ({ title, logins: logins(pairs) });
    const stored = [group("x", "a=A b=B"), group("y", "a=C a=D")];
    expect(kept(list, stored, [group("y", "a=* a=*"), group("x", "b=*")])).toEqual([stored[1], group("x", "b=B")]);
    expect(kept(list, stored, [group("y", "a=*")])).toBe("refused");
    const twins = [group("x", "a=A b=B"), group("x", "b=C a=D")];
    expect(kept(list, twins, [group("x", "a=* b=*"), group("x", "b=* a=*")])).toEqual(twins);
    expect(kept(list, twins, [group("x", "b=* a=*"), group("x", "a=* b=*")])).toBe("refused");
  });

  test("a list that is masked for one item's shape keeps all its masks or none", () => {
    const list: Schema = { type: "array", items: text, secret: { field: "list", looksLike: "credential" } };
    const stored = ["sk-0123456789abcdef", "plain"];
    expect(mask({ properties: { list } }, { list: stored })).toEqual({ list: [M, M] });
    expect(kept(list, stored, [M, M, "more"])).toEqual([...stored, "more"]);
    expect([kept(list, stored, ["new", M]), kept(list, stored, [M, "new"])]).toEqual(["refused", "refused"]);
  });
});

test("for any two lists, no stored item is given to two masks, and the guard agrees with the suite's oracle", () => {
  const schema: Schema = {
    properties: {
      label: { type: "string" },
      note: { type: "string" },
      flag: { type: "boolean" },
      value: { secret: true },
    },
  };
  const item = fc.record(
    {
      label: fc.constantFrom("a", "a", "a", "b", "c"),
      note: fc.constantFrom(undefined, undefined, undefined, "x", "y"),
      flag: fc.constantFrom(undefined, undefined, true),
      value: fc.constantFrom("****", "****", "****", "one", "two"),
    },
    { noNullPrototype: true },
  );
  const list = fc.array(item, { minLength: 1, maxLength: 5 });
  const edits = fc.array(fc.tuple(fc.nat(4), fc.nat(1), fc.oneof(item, fc.nat(4), fc.constant(null))), {
    maxLength: 3,
  });
  const outcomes = new Set<string>();
  fc.assert(
    fc.property(list, edits, (read, edits) => {
      const sent = edits.reduce((items, [at, removed, added]) => {
        const put = typeof added === "number" ? read[added] : added;
        return items.toSpliced(at, removed, ...(put ? [{ ...put }] : []));
      }, structuredClone(read));
      const masks = sent.flatMap(({ value }, index) => (value === "****" ? index : []));
      const partners = pairItems(schema, read, sent);
      for (const index of masks) outcomes.add(typeof partners[index]);
      const found = masks.map((index) => (partners[index] === "unclear" ? undefined : partners[index]));
      const modelled = partnersOf(schema, read, sent);
      const expected = masks.map((index) => modelled[index]);
      // One mask in doubt refuses the whole update.
      if (expected.includes(undefined)) return void expect(found).toContain(undefined);
      expect(found).toEqual(expected);
      expect(new Set(found).size).toBe(masks.length);
      if (edits.length === 0) expect(found).toEqual(masks);
    }),
    { seed: 1, numRuns: 1500 },
  );
  expect(outcomes).toEqual(new Set(["number", "string", "undefined"]));
});

test("the suite's statement of the rule pairs a long list of twins", () => {
  const schema = { type: "object", properties: { label: { type: "string" }, value: { type: "string", secret: true } } };
  const twins = () => Array.from({ length: 200 }, () => ({ label: "a", value: "****" }));
  expect(partnersOf(schema, twins(), twins())).toEqual([...Array(200).keys()]);
});
