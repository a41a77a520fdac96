import { setTimeout as sleep } from "node:timers/promises";
import { type Client, type ClientIdentity, howToApprove, meetClient } from "../access/clients.js";
import type { Host } from "../host/host.js";
import { ToolError } from "../tool-error.js";

const POLL_MS = 100;

/** Lets an approved client through, and holds a new one's call while the owner decides. */
export async function awaitApproval(
  host: Host,
  identity: ClientIdentity,
  checkGate: () => void,
  isGivenUp: () => boolean,
): Promise<Client> {
  const deadline = performance.now() + host.approvalWaitMs;
  let client = await meetClient(host, identity);
  while (client.status === "pending" && performance.now() < deadline && !isGivenUp()) {
    await sleep(POLL_MS);
    // The owner may answer a stranger by turning access off.
    checkGate();
    client = await meetClient(host, identity);
  }
  if (client.status === "approved") return client;
  const approve = host.commandLine(`clients approve ${client.id}`);
  throw client.status === "denied"
    ? new ToolError("forbidden", `The owner has denied this client. To allow it, they can run: ${approve}`)
    : new ToolError("approval_pending", `This client is not approved yet. ${await howToApprove(host, client)}`);
}
