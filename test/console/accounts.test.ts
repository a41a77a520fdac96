import { ResidentServer } from "../harness/resident-server.js";
import { accountsSuite } from "./accounts-suite.js";

accountsSuite(async () => {
  const server = ResidentServer.built("helpdesk");
  const { address } = await server.serve();
  return [server, address, address];
});
