import { describe, expect, test } from "vitest";
import { newFolder } from "../harness/folders.js";
import { IS_LONG } from "../harness/long.js";
import { toolwright } from "../harness/processes.js";
import { schemaOf, shopSpec } from "../sources/shop.js";

/** It must never be read. */
const env = { SHOP_URL: "postgres://nobody@127.0.0.1:1/none" };
const suite = (files: Record<string, string>, ...flags: string[]) =>
  toolwright(["test", newFolder(files), ...flags], { env });

describe("a source with no server", { timeout: 300_000 }, () => {
  test("--prove catches the filter being left out of {record}, and every other fault", async () => {
    const { status, stdout, stderr } = await suite(
      { "spec.yaml": shopSpec({ kind: "sqlite", url: "" }) },
      "--prove",
      "--runs",
      "4",
    );
    expect(status, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/^the filter left out of \{record\} +Queries/m);
    expect(stdout).toMatch(/^no entry before an external call +Audit/m);
  });

  test("PostgreSQL's tables are made from the records", async () => {
    const { status, stdout, stderr } = await suite(
      { "spec.yaml": shopSpec({ kind: "postgres", url: "" }) },
      "--runs",
      "2",
    );
    expect(status, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/^passed +Queries/m);
  });

  test.each(IS_LONG ? (["sqlite", "postgres"] as const) : (["sqlite"] as const))(
    "with a testSchema for %s, a query that reads past the rules through a view fails",
    async (kind) => {
      const place = { kind, url: "" };
      const leak =
        '  crowd: { description: Count., sql: "select sum(customers) as n from tenant_sizes, {customer}", output: { n?: integer } }';
      const spec = shopSpec(place, leak).replace("url: $config.shop", "url: $config.shop, testSchema: ./shop.sql");
      const { stdout, stderr } = await suite(
        { "spec.yaml": spec, "shop.sql": `\ufeff${schemaOf(place).join(";\r\n")}` },
        "--runs",
        "2",
      );
      expect(stdout.match(/^(FAILED|failed|vacuous).*/gim), stdout + stderr).toEqual([
        expect.stringContaining("Queries"),
      ]);
      expect(stdout).toMatch(/crowd[\s\S]*the same result without the rows that the caller cannot see/);
    },
  );

  test("MySQL says what it needs", async () => {
    const { status, stderr } = await suite({ "spec.yaml": shopSpec({ kind: "mysql", url: "" }, "", "") });
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining("--source shop=URL") });
  });
});
