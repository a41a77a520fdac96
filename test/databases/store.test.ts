import { describe } from "vitest";
import { storeSuite } from "../store/store-suite.js";
import { KINDS, newDatabase } from "./new-database.js";

describe.each(KINDS)("%s", (kind) => storeSuite(() => newDatabase(kind)));
