import querystring from "node:querystring";
import { ToolError } from "../../base/tool-error.js";
import type { Placing } from "../../definition/service.js";
import type { Schema, Values } from "../../schema/schema.js";
import { fieldsOf, isValues, own } from "../../schema/schema.js";
import type { Tested, TestedTool } from "../tested.js";
import type { Attempt } from "../trial.js";
import type { Viewer } from "./rules.js";

export interface WrittenService {
  readonly url: string;
  readonly headers?: Values;
  readonly auth?: Partial<Record<"bearer" | "header" | "query" | "value", string>> & {
    readonly basic?: Record<"user" | "password", string>;
    readonly clientCredentials?: Record<"tokenUrl" | "id" | "secret", string>;
  };
}

/** A request as a service would understand it. */
export interface SeenRequest {
  readonly method: string;
  readonly origin: string;
  readonly segments: readonly string[];
  /** Sorted by name. Those of one name keep their order. */
  readonly query: readonly (readonly string[])[];
  readonly headers: Values;
  readonly body: unknown;
}

const sorted = (pairs: Iterable<readonly string[]>): (readonly string[])[] =>
  [...pairs].sort(([a = ""], [b = ""]) => Number(a > b) - Number(a < b));

export function seenRequest(url: URL, { method = "GET", headers, body }: RequestInit): SeenRequest {
  const { accept: _, "content-type": type = "", ...others } = Object.fromEntries(new Headers(headers));
  const content =
    body && type.includes("form") ? sorted(new URLSearchParams(String(body))) : JSON.parse(String(body || "{}"));
  return {
    method,
    origin: url.origin,
    segments: url.pathname.split("/").map((part) => querystring.unescape(part)),
    query: sorted(url.searchParams),
    headers: others,
    body: content,
  };
}

export function serviceOf({ services }: Tested, { service }: TestedTool): WrittenService {
  return (own(services, service ?? "") ?? Object.values(services)[0]) as WrittenService;
}

/** A value of the spec with its `$words` put in. A claim that is missing throws. */
export function filledIn(
  written: unknown,
  config: Values,
  { account, claims }: Pick<Viewer, "account" | "claims">,
): unknown {
  return JSON.parse(JSON.stringify([written]), (_, value) => {
    if (typeof value !== "string" || !value.startsWith("$")) return value;
    const [word, name = ""] = value.split(/\.(.*)/s);
    if (word === "$claims" && own(claims, name) === undefined) throw new ToolError("forbidden", "a claim is missing");
    return word === "$config"
      ? own(config, name)
      : word === "$claims"
        ? own(claims, name)
        : word === "$account"
          ? account
          : value.slice(1);
  })[0];
}

const spelt = (value: unknown): string =>
  typeof value === "number"
    ? value.toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 21 })
    : String(value ?? "");

function flattened(name: string, value: unknown): string[][] {
  if (isValues(value))
    return Object.entries(value).flatMap(([key, inner]) => flattened(name ? `${name}[${key}]` : key, inner));
  if (!Array.isArray(value)) return [[name, spelt(value)]];
  return value.flatMap((item, at) => flattened(typeof item === "object" ? `${name}[${at}]` : name, item));
}

/** The one request that an allowed call should send, given the token that its service hands out. It throws a refusal. */
export function expectedRequest(tested: Tested, call: Attempt, config: Values, token: string): SeenRequest {
  const { tool, input } = call;
  const { url, auth = {}, headers: fixedHeaders } = serviceOf(tested, tool);
  const fill = (written: unknown): unknown => filledIn(written, config, call);
  const [method = "", template = ""] = String(tool.request).split(/ +/);
  const usual = /^(GET|HEAD|DELETE)$/.test(method) ? "query" : "body";
  const parts: Record<string, Values> = { query: {}, header: {}, body: {} };
  let [path, whole] = [template, undefined as unknown];

  for (const [name, field] of fieldsOf(tool.input)) {
    const { in: place = usual, as = name, join, segments } = field as Schema & Partial<Placing>;
    const given = own(input, name);
    if (given === undefined || (name === "cursor" && tool.paging)) continue;
    const value =
      Array.isArray(given) && join !== undefined
        ? given.map((item) => (typeof item === "object" ? JSON.stringify(item) : spelt(item))).join(join)
        : given;
    const text = [value].flat().map(spelt).join(",");
    if (template.includes(`{${name}}`)) {
      const pieces = segments ? text.split("/") : [text];
      if (pieces.some((piece) => ["", ".", ".."].includes(piece)))
        throw new ToolError("invalid_arguments", "the path would change");
      path = path.replaceAll(`{${name}}`, pieces.map(encodeURIComponent).join("/"));
    } else if (place === "whole-body") whole = value;
    else if (place !== "header") Object.assign(parts[place] ?? {}, { [as]: value });
    else if (/[^\t -~]/.test(text)) throw new ToolError("invalid_arguments", "a header would break");
    else Object.assign(parts.header ?? {}, { [as.toLowerCase()]: text.trim() });
  }

  const { query = {}, header = {}, body = {} } = parts;
  if (isValues(whole)) Object.assign(body, whole);
  Object.assign(
    usual === "query" ? query : body,
    fill(tool.send),
    typeof tool.paging === "object" && "page" in tool.paging && { [tool.paging.page]: 1 },
  );
  for (const [name, value] of Object.entries((fill(fixedHeaders) ?? {}) as Values))
    header[name.toLowerCase()] = [value]
      .flat()
      .map(spelt)
      .join(",")
      .replace(/[^ -~]/gu, encodeURIComponent)
      .trim();
  if (auth.query) query[auth.query] = fill(auth.value);
  if (auth.header) header[auth.header.toLowerCase()] = fill(auth.value);
  if (auth.bearer || auth.clientCredentials) header.authorization = `Bearer ${auth.bearer ? fill(auth.bearer) : token}`;
  if (auth.basic)
    header.authorization = `Basic ${Buffer.from(`${fill(auth.basic.user)}:${fill(auth.basic.password)}`).toString("base64")}`;

  const base = new URL(String(fill(url)));
  const target = new URL(base.origin + base.pathname.replace(/\/$/, "") + path);
  const content = whole === undefined || isValues(whole) ? body : whole;
  const { accept: _, "content-type": __, ...headers } = header;
  const isForm = tool.encoding === "form" && flattened("", content).length > 0;
  return {
    ...seenRequest(target, { method }),
    query: sorted([...base.searchParams, ...target.searchParams, ...flattened("", query)]),
    headers,
    body: isForm ? sorted(flattened("", content)) : tool.encoding === "form" ? {} : content,
  };
}
