import { type ClientIdentity, callerName, clientCells } from "../access/clients.js";
import { cellsOf } from "../access/roles.js";
import { findToken, noteUse } from "../access/tokens.js";
import type { Host } from "../host/host.js";
import { OWNER_ACCOUNT } from "../records/access.js";
import { ToolError } from "../tool-error.js";
import type { Caller } from "./call.js";
import { refuse } from "./refuse.js";

/** Admits one HTTP request. A refusal is audited under the tool that `toolOf` names, and returned. */
export async function admitToken(
  host: Host,
  secret: string | undefined,
  toolOf: () => string,
): Promise<Caller | ToolError> {
  const { guards } = host;
  let who = { caller: "unknown", account: "" };
  try {
    guards.checkUnlocked(host);
    const token = secret === undefined ? undefined : await findToken(host, secret);
    if (!token) throw new ToolError("unauthorized", "Send a valid token as `Authorization: Bearer TOKEN`.");
    who = { caller: `${token.account} (${token.name})`, account: token.account };
    guards.checkToken(token, host.now());
    await guards.limitRate(host, `account:${token.account}`);
    noteUse(host, token);
    host.vault.touch();
    return {
      name: who.caller,
      account: token.account,
      role: token.role,
      cells: cellsOf(host.server.policy, token.role),
    };
  } catch (error) {
    return refuse(host, "admissions", { ...who, tool: toolOf() }, error);
  }
}

export interface ClientRequest {
  readonly identity: ClientIdentity;
  readonly token: string | undefined;
  readonly tool: string;
  isGivenUp(): boolean;
}

/** Admits one call of a pipe client. A refusal is audited and returned. */
export async function admitClient(host: Host, request: ClientRequest): Promise<Caller | ToolError> {
  const { guards } = host;
  const name = callerName(request.identity);
  try {
    const checkGate = () => {
      guards.checkGate(host, request.token);
      guards.checkUnlocked(host);
    };
    checkGate();
    const client = await guards.awaitApproval(host, request.identity, checkGate, request.isGivenUp);
    await guards.limitRate(host, `client:${client.id}`);
    host.vault.touch();
    return { name, account: OWNER_ACCOUNT, role: client.role ?? "", cells: clientCells(host.server.policy, client) };
  } catch (error) {
    return refuse(host, "admissions", { caller: name, account: OWNER_ACCOUNT, tool: request.tool }, error);
  }
}
