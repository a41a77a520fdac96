import { readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { fileURLToPath, pathToFileURL } from "node:url";
import SwaggerParser from "@apidevtools/swagger-parser";
import { decodeBuffer } from "encoding-sniffer";
import { isScalar, parseDocument } from "yaml";
import { quote } from "../../diagnostics/wording.js";
import { pastedIn } from "../../load/syntax-errors.js";
import { type ForeignSchema, isObject, pointedAt, spelt } from "../plain-schema.js";

/** The document cannot be imported. The message says why. */
export class Unimportable extends Error {}

export interface OpenApi {
  readonly root: ForeignSchema;
  /** What this object's own `$ref` leads to, or in a few words why it leads nowhere. Nothing if it has none. */
  follow(holder: ForeignSchema): Referred | string | undefined;
}

export interface Referred {
  readonly target: ForeignSchema;
  /** Set if it is one of the document's shared schemas, or a whole file. */
  readonly name?: string;
}

const SHARED = /(?:#\/(?:components\/schemas\/|definitions\/|\$defs\/)?([^/]+)|([^/#]+)\.\w+#?)$/;
/** YAML reads `2.0` as a number, and these are text. */
const VERSIONS = [["swagger"], ["openapi"], ["info", "version"]];

/** Reads a document and the local files that it refers to. Nothing is fetched. */
export async function readDocument(file: string): Promise<OpenApi> {
  const path = resolve(file);
  if (!isFile(pathToFileURL(path))) {
    const advice = /^https?:/i.test(file) ? " Nothing is fetched, so download the document first." : "";
    throw new Unimportable(`${file} is not a file.${advice}`);
  }
  // Each `$ref` is taken out of the library's sight but for its file, so one that is broken costs only its own field.
  const references = new WeakMap<object, { readonly written: string; readonly url: URL | undefined }>();
  let failure: unknown;
  // The library's own addresses cannot hold every file's name, so it knows each file by its place in this list.
  const hrefs = [pathToFileURL(path).href];
  const aliasOf = (href: string): string => `/${hrefs.includes(href) ? hrefs.indexOf(href) : hrefs.push(href) - 1}`;
  const urlOf = (alias: string): URL => new URL(hrefs[Number(basename(alias))] as string);
  const parse = ({ url, data }: { url: string; data: Buffer }): unknown => {
    const [own, isFirst] = [urlOf(url), files.size === 0];
    try {
      const value = parseText(data, isFirst ? file : fileURLToPath(own));
      if (isFirst) checkVersion(value, file);
      for (const holder of objectsIn(value)) {
        if (typeof holder.$ref !== "string") continue;
        const written = holder.$ref;
        const to = URL.canParse(written, own.href) ? new URL(written, own) : undefined;
        const isHere = written.startsWith("#");
        references.set(holder, { written, url: to && (isHere || isFile(to)) ? to : undefined });
        if (isHere || !references.get(holder)?.url) delete holder.$ref;
        else holder.$ref = aliasOf(String(to).replace(/#.*/s, ""));
      }
      files.set(own.pathname, value);
      return value;
    } catch (error) {
      failure ??= error;
      throw error;
    }
  };
  const files = new Map<string, unknown>();
  const parsers = { json: false, yaml: false, text: false, binary: false, own: { order: 1, canParse: true, parse } };
  await SwaggerParser.resolve("/0", {
    parse: parsers,
    resolve: { http: false, file: { read: ({ url }: { url: string }) => readFileSync(urlOf(url)) } },
  } as SwaggerParser.Options).catch((error) => {
    throw failure ?? new Unimportable(`${file} cannot be read: ${error.message}`);
  });

  return {
    root: files.get(pathToFileURL(path).pathname) as ForeignSchema,
    follow(holder) {
      const reference = references.get(holder);
      if (!reference) return undefined;
      const { written, url } = reference;
      const target = url && pointedAt(url.hash || "#", files.get(url.pathname) as ForeignSchema);
      if (url && isObject(target)) return { target, name: SHARED.exec(percentDecoded(url.href))?.slice(1).join("") };
      if (target === true) return { target: {} };
      const why = !url && /^(https?:)?\/\//i.test(written) ? "is not fetched" : "leads nowhere";
      return `the reference ${written.slice(0, 200)} ${why}`;
    },
  };
}

/** A parameter, body, reply or path, which may stand elsewhere. Text says why it cannot be had. */
export function followed(api: OpenApi, written: unknown): ForeignSchema | string {
  const seen = new Set<unknown>();
  let found = isObject(written) ? written : {};
  for (let next = api.follow(found); next !== undefined; next = api.follow(found)) {
    if (typeof next === "string") return next;
    if (seen.has(next.target)) return "its reference leads back to itself";
    seen.add(next.target);
    found = next.target;
  }
  return found;
}

function isFile(url: URL): boolean {
  try {
    return url.protocol === "file:" && url.host === "" && statSync(url).isFile();
  } catch {
    return false;
  }
}

function parseText(bytes: Buffer, file: string): unknown {
  const text = decodeBuffer(bytes, { defaultEncoding: "utf-8", maxBytes: 4 }).replace(/\r\n?/g, "\n");
  if (text.includes("\0")) throw new Unimportable(`${file} is not text in UTF-8, or in UTF-16 with its mark.`);
  try {
    return JSON.parse(text);
  } catch {
    // YAML takes all JSON, but is many times slower.
  }
  const document = parseDocument(text, { merge: true, uniqueKeys: false, logLevel: "silent" });
  const refuse = ({ message }: { message: string }): Unimportable =>
    new Unimportable(`${file} is neither JSON nor YAML: ${message.split("\n")[0]?.replace(/:$/, "")}.`);
  const [error] = document.errors;
  if (error) {
    const line = error.linePos?.[0].line ?? 1;
    const pasted = pastedIn(text.split("\n")[line - 1] ?? "");
    throw refuse(pasted ? { message: `line ${line}: ${pasted}` } : error);
  }
  for (const node of VERSIONS.map((path) => document.getIn(path, true)))
    if (isScalar(node) && typeof node.value === "number") node.value = node.source;
  try {
    // An alias shares its value, and each reader of the document has a budget of its own.
    return document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    throw refuse(error as Error);
  }
}

/** It also spells the versions as the library demands. */
function checkVersion(root: unknown, file: string): void {
  const stated = isObject(root) ? (root.openapi ?? root.swagger ?? root.swaggerVersion) : undefined;
  if (!isObject(root) || stated === undefined)
    throw new Unimportable(`${file} is no OpenAPI document: it has neither "openapi" nor "swagger" at its top.`);
  const isOld = /^2(\.0)*$/.test(spelt(stated));
  if (!isOld && !/^3(\.[01](\.|$)|$)/.test(spelt(stated)))
    throw new Unimportable(`${file} is OpenAPI ${quote(stated)}. Only 2.0, 3.0 and 3.1 can be read.`);
  const info = isObject(root.info) ? root.info : {};
  Object.assign(root, {
    ...(isOld ? { swagger: "2.0" } : { swagger: undefined, openapi: "3.1.0" }),
    info: { ...info, version: spelt(info.version ?? "") },
    paths: root.paths ?? {},
  });
}

function objectsIn(root: unknown): Set<Record<string, unknown>> {
  const found = new Set<Record<string, unknown>>([Object(root)]);
  for (const holder of found)
    for (const inner of Object.values(holder))
      if (typeof inner === "object" && inner !== null) found.add(inner as Record<string, unknown>);
  return found;
}
