import { lacksClaim } from "../base/tool-error.js";
import type { Identity } from "../definition/identify.js";
import type { RequestDefinition } from "../definition/service.js";
import { PLACEHOLDER, readSupplied, usualPlace } from "../policy/requests.js";
import { operandValue } from "../policy/rules.js";
import { decimalText } from "../schema/decimal.js";
import { InvalidValues, mistakeAt } from "../schema/mistakes.js";
import type { Scalar, Values } from "../schema/schema.js";
import { isValues, own } from "../schema/schema.js";
import { fold } from "../text/fold.js";
import type { Service } from "./service.js";

/** A request with all but its credential. */
export interface Outgoing {
  readonly method: string;
  readonly url: URL;
  /** By names in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string;
}

export interface Circumstances {
  readonly service: Service;
  readonly caller: Identity;
  readonly input: Values;
  /** What asks for a later page: the value of the paging's parameter, or the service's own link. */
  readonly page?: Scalar | URL;
}

const HEADER_TEXT = /^[\t -~]*$/;

/** Puts each argument and fixed value in its place. It refuses before anything is sent. */
export function buildRequest(request: RequestDefinition, circumstances: Circumstances): Outgoing {
  const { service, input, page } = circumstances;
  const { method, paging, send = {} } = request;
  const parts = {
    query: new Map<string, unknown>(),
    body: new Map<string, unknown>(),
    header: new Map<string, unknown>(),
  };
  let whole: unknown;
  for (const [name, placing] of Object.entries(request.arguments)) {
    const given = own(input, name);
    if (given === undefined || placing.in === "path") continue;
    const value = Array.isArray(given) && placing.join !== undefined ? given.map(textOf).join(placing.join) : given;
    if (placing.in === "header" && !HEADER_TEXT.test(headerText(value)))
      throw new InvalidValues([mistakeAt(name, "header", "must be printable ASCII, on one line")]);
    if (placing.in === "whole-body") whole = value;
    else parts[placing.in].set(placing.as ?? name, value);
  }
  if (isValues(whole)) for (const [name, value] of Object.entries(whole)) parts.body.set(name, value);

  const fixed = new Map(Object.entries(supplied(send, circumstances) as Values));
  if (typeof paging === "object" && page !== undefined) fixed.set("page" in paging ? paging.page : paging.send, page);
  const usual = parts[usualPlace(method)];
  for (const name of [...usual.keys()]) if (isAmong(name, Object.keys(send))) usual.delete(name);
  for (const [name, value] of fixed) if (value !== undefined) usual.set(name, value);

  const url = page instanceof URL ? new URL(page) : service.at(pathOf(request, circumstances));
  // A link has the arguments already, but only the spec is trusted with what is fixed.
  const query = pairsOf(
    Object.fromEntries([...parts.query].filter(([name]) => !(page instanceof URL) || fixed.has(name))),
  );
  if (url.search) for (const [name] of query) url.searchParams.delete(name);
  url.search = [url.search.slice(1), encoded(query)].filter(Boolean).join("&");

  const headers: Record<string, string> = { accept: "application/json, */*;q=0.8" };
  for (const [name, value] of parts.header) headers[name.toLowerCase()] = headerText(value).trim();
  const places = Object.values(request.arguments).map((placing) => placing.in);
  const hasBody = parts.body.size > 0 || whole !== undefined || places.includes("body");
  const content = whole === undefined || isValues(whole) ? Object.fromEntries(parts.body) : whole;
  if (hasBody) headers["content-type"] = request.encoding ? "application/x-www-form-urlencoded" : "application/json";
  for (const [name, value] of Object.entries(supplied(service.definition.headers ?? {}, circumstances) as Values))
    if (value !== undefined)
      headers[name.toLowerCase()] = headerText(value)
        .replace(/[^ -~]+/gu, encodeURIComponent)
        .trim();
  return {
    method,
    url,
    headers,
    body: !hasBody ? undefined : request.encoding ? encoded(pairsOf(content)) : JSON.stringify(content),
  };
}

function pathOf(request: RequestDefinition, { service, input }: Circumstances): string {
  return request.path.replace(PLACEHOLDER, (_, name: string) => {
    const { join = ",", segments } = request.arguments[name] ?? {};
    const text = [own(input, name)].flat().map(textOf).join(join);
    const parts = (segments ? text.split("/") : [text]).map(service.guards.segment);
    if (parts.includes(undefined))
      throw new InvalidValues([
        mistakeAt(name, "path", `must not ${segments ? "have a part that is" : "be"} empty, . or ..`),
      ]);
    return parts.join("/");
  });
}

/** A setting that is unset leaves its place empty. A claim that is missing refuses the call. */
function supplied(written: unknown, circumstances: Circumstances): unknown {
  const within = (inner: unknown): unknown => supplied(inner, circumstances);
  if (Array.isArray(written)) return written.map(within);
  if (isValues(written))
    return Object.fromEntries(Object.entries(written).map(([name, inner]) => [name, within(inner)]));
  const value = typeof written === "string" ? readSupplied(written) : undefined;
  if (typeof value !== "object") return value ?? written;
  if ("config" in value) return own(circumstances.service.config, value.config);
  const known = operandValue(value, circumstances.caller);
  if (known === undefined && "claim" in value) throw lacksClaim(value.claim);
  return known;
}

/** Some services read names in any case, and a form's `a[b]` as a part of `a`. */
function isAmong(name: string, fixed: readonly string[]): boolean {
  return fixed.some((each) => fold(each) === fold(name.replace(/\[.*/s, "")));
}

const textOf = (value: unknown): string =>
  typeof value === "object" ? JSON.stringify(value) : typeof value === "number" ? decimalText(value) : String(value);
const headerText = (value: unknown): string => [value].flat().map(textOf).join(",");

/** A list repeats its key, and what is nested is written `a[b]=c`. */
function pairsOf(value: unknown, key = ""): [string, string][] {
  if (Array.isArray(value))
    return value.flatMap((item, at) => pairsOf(item, typeof item === "object" ? `${key}[${at}]` : key));
  if (isValues(value))
    return Object.entries(value).flatMap(([name, inner]) => pairsOf(inner, key ? `${key}[${name}]` : name));
  return value === undefined ? [] : [[key, value === null ? "" : textOf(value)]];
}

/** Not every service reads `+` as a space. */
function encoded(pairs: [string, string][]): string {
  return new URLSearchParams(pairs).toString().replaceAll("+", "%20");
}
