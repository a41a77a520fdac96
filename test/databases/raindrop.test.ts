import { describe } from "vitest";
import { openReader } from "../raindrop/reader.js";
import { storeSuite } from "../raindrop/store-suite.js";
import { KINDS, newDatabase } from "./new-database.js";

describe.each(KINDS)("%s", (kind) => {
  storeSuite(async () => {
    const database = await newDatabase(kind);
    return Promise.all([openReader(database), openReader(database)]);
  });
});
