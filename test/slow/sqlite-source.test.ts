import { renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { newFolder } from "../harness/folders.js";
import { callAs } from "../rules/calls.js";
import { importSuite } from "../sources/import-suite.js";
import { querySuite } from "../sources/query-suite.js";
import { NORTH, openShop, recordsSuite } from "../sources/records-suite.js";
import { fillShop } from "../sources/shop.js";

const newPlace = async () => ({ kind: "sqlite", url: join(newFolder(), "shop.db") }) as const;

describe("records", () => recordsSuite(newPlace));
describe("queries", () => querySuite(newPlace));
importSuite(newPlace);

test("a file that goes away makes its tools unavailable, until it is back", async () => {
  const place = await newPlace();
  await fillShop(place);
  const running = await openShop(place);
  renameSync(place.url, `${place.url}.away`);
  expect(await callAs(running, NORTH, "get_order", { id: 1 })).toMatch(
    /^unavailable: The source shop cannot be reached/,
  );
  renameSync(`${place.url}.away`, place.url);
  expect(await callAs(running, NORTH, "get_order", { id: 1 })).toHaveProperty("total", "10.25");
});
