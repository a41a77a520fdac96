import { randomUUID } from "node:crypto";
import express, { type Request, type RequestHandler, type Response, type Router } from "express";
import type { Account } from "../access/accounts.js";
import { csrfTokenOf, type Session } from "../access/sessions.js";
import type { Token } from "../access/tokens.js";
import { type ErrorCode, FieldError, ToolError } from "../base/tool-error.js";
import { isValues, pick, type Values } from "../schema/schema.js";
import { type Exchange, isCsrfToken } from "./exchange.js";
import { failureOf } from "./failure.js";
import { readBody } from "./read-form.js";

const json = express.json({ limit: 16_384 });

const CODES: Partial<Record<ErrorCode, string>> = {
  invalid_arguments: "VALIDATION_ERROR",
  conflict: "MCP_TOKEN_LIMIT",
};

class InvalidFields extends ToolError {
  constructor(readonly fields: Readonly<Record<string, string>>) {
    super("invalid_arguments", Object.values(fields).join(" "));
  }
}

/** Sign-in and tokens as JSON, for a front end of one's own. It takes the session's cookie and never a token. */
export function managementApi(exchangeOf: (request: Request, response: Response) => Exchange): Router {
  const signedIn =
    (answer: (exchange: Exchange, account: Account, session: Session) => Promise<object | undefined>): RequestHandler =>
    async (request, response) => {
      const exchange = exchangeOf(request, response);
      const visitor = await exchange.visitor();
      if (!visitor?.account) throw new ToolError("unauthorized", "Sign in to an account first.");
      if (!["GET", "HEAD"].includes(request.method) && !isCsrfToken(visitor, request.get("X-CSRF-Token"))) {
        throw new ToolError("forbidden", "Send the session's csrfToken in the header X-CSRF-Token.");
      }
      const body = await answer(exchange, visitor.account, visitor.session);
      if (body) response.json(body);
      else response.status(204).end();
    };

  const api = express.Router();
  api.post("/api/v1/auth/login", async (request, response) => {
    const exchange = exchangeOf(request, response);
    const body = await readFields(exchange, { login: "string", password: "string" });
    const account = await exchange.parts.accounts.checkSignIn(
      String(body.login),
      String(body.password),
      request.ip ?? "",
    );
    response.json(sessionBody(account, await exchange.signIn(account)));
  });
  api.get(
    "/api/v1/auth/session",
    signedIn(async (_, account, session) => sessionBody(account, session)),
  );
  api.post(
    "/api/v1/auth/logout",
    signedIn(async (exchange) => void (await exchange.signOut())),
  );
  api.get(
    "/api/v1/mcp/tokens",
    signedIn(async ({ parts }, { name }) => ({ items: (await parts.tokens.list(name)).map(tokenItem) })),
  );
  api.post("/api/v1/mcp/tokens", signedIn(addToken));
  api.delete(
    "/api/v1/mcp/tokens/:id",
    signedIn(async ({ parts, request }, { name }) => void (await parts.tokens.revoke(String(request.params.id), name))),
  );
  return api;
}

export function sendApiError(exchange: Exchange, error: unknown): void {
  const { status, code, message } = failureOf(exchange, error);
  const fields = error instanceof InvalidFields ? error.fields : undefined;
  const body = { code: CODES[code] ?? code.toUpperCase(), message, fields, requestId: randomUUID() };
  if (status >= 500) exchange.parts.log("error", `Request ${body.requestId} failed: ${message}`);
  exchange.response.status(status).json({ error: body });
}

async function addToken(exchange: Exchange, account: Account): Promise<object> {
  const { name, expiresInDays, role } = await readFields(
    exchange,
    { name: "string", expiresInDays: "number" },
    { role: "string" },
  );
  const request = { name: String(name), days: Number(expiresInDays), role: role as string | undefined };
  const [token, row] = await exchange.parts.tokens.createFor(account, request).catch((error) => {
    if (!(error instanceof FieldError) || error.code !== "invalid_arguments") throw error;
    throw new InvalidFields({ [error.field === "days" ? "expiresInDays" : error.field]: error.message });
  });
  return { token, item: tokenItem(row) };
}

type Types = Readonly<Record<string, "string" | "number">>;

async function readFields(exchange: Exchange, required: Types, optional: Types = {}): Promise<Values> {
  // A form of another site can send any other type without asking the browser's leave.
  const body = exchange.request.is("json") ? await readBody(exchange, json) : undefined;
  if (!isValues(body)) throw new ToolError("invalid_arguments", "Send a JSON object, as application/json.");
  const types = { ...required, ...pick(optional, Object.keys(body)) };
  const wrong = Object.entries(types).filter(([name, type]) => typeof body[name] !== type);
  if (wrong.length === 0) return body;
  throw new InvalidFields(Object.fromEntries(wrong.map(([name, type]) => [name, `${name} must be a ${type}.`])));
}

function sessionBody({ login, name, role }: Account, session: Session): object {
  return { user: { login, name, role }, csrfToken: csrfTokenOf(session), expiresAt: session.expiresAt };
}

function tokenItem({ id, name, prefix, role, createdAt, expiresAt, lastUsedAt }: Token): object {
  return { id, name, prefix, role, createdAt, expiresAt, lastUsedAt };
}
