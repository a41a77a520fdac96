import { describe } from "vitest";
import { accountsSuite } from "../console/accounts-suite.js";
import { ResidentServer } from "../harness/resident-server.js";
import { TestServer } from "../harness/server.js";
import { KINDS, newDatabase } from "./new-database.js";

describe.each(KINDS)("accounts on two replicas on %s", (kind) =>
  accountsSuite(async () => {
    const options = ["--database", await newDatabase(kind)];
    const server = new ResidentServer(TestServer.built("helpdesk").launcher, undefined, options);
    const { address } = await server.serve();
    return [server, address, (await TestServer.built("helpdesk", undefined, options).serve()).address];
  }),
);
