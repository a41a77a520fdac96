import type { IncomingMessage } from "node:http";
import { cellsOf } from "../access/roles.js";
import type { Identify, Identity } from "../definition/identify.js";
import type { Host } from "../host/host.js";
import { own } from "../schema/schema.js";
import { printable } from "../text/printable.js";
import { ToolError } from "../tool-error.js";
import { within } from "../within.js";
import type { Caller } from "./call.js";
import { refuse } from "./refuse.js";

const TIME_LIMIT_MS = 10_000;
/** It fits an indexed column, and a leading `@` is kept for the pipe owner's account. */
const ACCOUNT = /^[^@\s](?:.{0,253}\S)?$/su;

/** Admits one HTTP request on the word of the extension's `identify`. A refusal is audited and returned. */
export async function admitIdentity(
  host: Host,
  identify: Identify,
  request: IncomingMessage,
  toolOf: () => string,
): Promise<Caller | ToolError> {
  let who = { caller: "unknown", account: "" };
  try {
    host.guards.checkUnlocked(host);
    const identity = await identifyInTime(identify, request);
    if (!identity) throw new ToolError("unauthorized", "Sign in, and send your credentials with each request.");
    const { role, claims } = identity;
    const account = checkedAccount(identity);
    who = { caller: account, account };
    await host.guards.limitRate(host, `account:${account}`);
    const { policy } = host.server;
    if (typeof role !== "string" || !own(policy.roles, role)) {
      throw new ToolError("forbidden", "Your sign-in gives a role that this server does not have. Ask its owner.");
    }
    host.vault.touch();
    return { name: account, account, role, cells: cellsOf(policy, role), claims };
  } catch (error) {
    const trace = { target: "", sentSecrets: credentialsIn(request), storedSecrets: [] };
    return refuse(host, "admissions", { ...who, tool: toolOf() }, error, trace);
  }
}

function identifyInTime(identify: Identify, request: IncomingMessage): Promise<Identity | null> {
  const tooLate = () => new ToolError("unavailable", "The sign-in check did not answer in time. Try again.");
  return within(TIME_LIMIT_MS, Promise.resolve(identify(request)), tooLate);
}

function checkedAccount({ account }: Identity): string {
  if (
    typeof account === "string" &&
    ACCOUNT.test(account) &&
    account.isWellFormed() &&
    printable(account) === account
  ) {
    return account;
  }
  throw new Error(
    "`identify` must return an account of 1 to 255 printable characters, with no @ first and no space at either end.",
  );
}

/** A sign-in library's error may quote what it was given, and these have no shape that the log would know. */
function credentialsIn({ headers: { authorization = "", cookie = "" } }: IncomingMessage): string[] {
  const cookies = cookie.split(";").map((pair) => pair.slice(pair.indexOf("=") + 1).trim());
  return [authorization.replace(/^\S+ +/, ""), ...cookies];
}
