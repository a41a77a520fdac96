import { describe } from "vitest";
import { storeSuite } from "../store/store-suite.js";
import { newDatabase, SETUPS } from "./new-database.js";

describe.each(SETUPS)("%s", (setup) => storeSuite(() => newDatabase(setup)));
