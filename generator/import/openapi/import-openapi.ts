import { coerce, valid } from "semver";
import { quote } from "../../diagnostics/wording.js";
import { SPEC_VERSION, type Spec } from "../../language/spec.js";
import type { ToolSpec } from "../../language/tool-spec.js";
import { defined } from "../../model/defined.js";
import { bareName } from "../../names.js";
import { checkedFiles, styled } from "../checked-yaml.js";
import { identifier, NameBook, snakeName } from "../names.js";
import type { ForeignSchema } from "../plain-schema.js";
import { spelt } from "../plain-schema.js";
import type { Operation } from "./operations.js";
import { entriesOf, FORM_TYPE, operationsOf, textIn } from "./operations.js";
import type { Schemas } from "./outputs.js";
import { importOutput } from "./outputs.js";
import { prose, sentence } from "./prose.js";
import type { OpenApi } from "./read-document.js";
import { readDocument, Unimportable } from "./read-document.js";
import { importRequest, Unsendable } from "./request.js";
import { viewer } from "./schema-view.js";
import type { Lose } from "./shared-types.js";
import { SharedTypes } from "./shared-types.js";
import { importService } from "./sign-in.js";
import { toolNames } from "./tool-names.js";

const LONGEST_DESCRIPTION = 600;
/** Keeps each file well below the size that the loader takes. */
const MOST_IN_FILE = 400;
const MOST_NAMED_PATHS = 12;
const VERBS: Readonly<Record<string, string>> = { POST: "create", PUT: "update", PATCH: "update", DELETE: "delete" };
const SERVER_YAML = "server.yaml";
const LOOSE =
  "Every output is loose: its fields are optional, with no enums or bounds. Descriptions are shortened, and a default that the service applies is only told.";

export interface OpenApiOptions {
  readonly name?: string;
  /** Tags, operation ids or paths, in which `*` stands for anything. */
  readonly only?: readonly string[];
}

export interface ImportedApi {
  readonly name: string;
  /** The text of each file of a spec that passes `check`, by its path. */
  readonly files: ReadonlyMap<string, string>;
  readonly operations: number;
  readonly tools: number;
  /** The environment variables that it must be given. */
  readonly variables: readonly string[];
  readonly losses: readonly string[];
  readonly notes: readonly string[];
}

export async function importOpenApi(file: string, options: OpenApiOptions = {}): Promise<ImportedApi> {
  const { name, parts, operations, tools, losses, notes } = convert(await readDocument(file), file, options);
  const checked = await checkedFiles(parts);
  const [error] = checked.diagnostics.filter(({ severity }) => severity === "error");
  if (error) {
    const advice = error.code === "too-large" ? " Import a part of it with --only." : "";
    throw new Unimportable(`${file} gives a spec that check refuses: ${error.message}${advice}`);
  }
  const files = new Map(checked.texts);
  const top = parts.get(SERVER_YAML) as Spec;
  if (checked.diagnostics.some(({ code }) => code === "large-catalogue")) {
    files.set(SERVER_YAML, styled({ ...top, server: { ...top.server, catalogue: "search" } }));
    notes.push("The list of tools would crowd a model's context, so the spec has catalogue: search.");
  }
  const variables = Object.entries(top.server?.config ?? {}).map(
    ([key, { env }]) => `${env}${key.endsWith("?") ? " (if it needs one)" : ""}`,
  );
  return { name, files, operations, tools, variables, losses: [...losses, ...checked.losses], notes };
}

function convert(api: OpenApi, file: string, options: OpenApiOptions) {
  const losses: string[] = [];
  const lose = (what: string): void => void losses.push(what);
  const all = operationsOf(api, lose);
  // Named before any is picked, so that a tool has one name whatever --only says.
  const names = toolNames(all);
  const isPicked = picker(all, options.only ?? []);
  const operations = all.filter(isPicked);
  const info = api.root.info as ForeignSchema;
  // Where a title has spaces, those part its words, and a capital inside one does not.
  const title = textIn(info.title) ?? "";
  const name = identifier(options.name ?? (title.includes(" ") ? title.toLowerCase() : title), "api");
  const { config, service, supplied, signsIn } = importService(
    api,
    operations,
    name.toUpperCase().replaceAll("-", "_"),
    lose,
  );
  if (entriesOf(api.root.webhooks ?? api.root["x-webhooks"]).length > 0) lose("its webhooks are left out");

  const loosened = new Loosened();
  const schemas: Schemas = { view: viewer(api), types: new SharedTypes(), loseIn: (owner) => loosened.in(owner) };
  const resources = new Resources();
  const bodyTypes = new Map<string, string>();
  const notes = [LOOSE];
  for (const [at, operation] of all.entries()) {
    if (!isPicked(operation)) continue;
    const { method, path, id, written } = operation;
    const tool = names[at] as string;
    try {
      const { request, input, encoding, bodyType } = importRequest(
        operation,
        supplied,
        schemas,
        loosened.in(`${tool}: input`),
      );
      const output = method === "HEAD" ? undefined : importOutput(operation, schemas, loosened.in(`${tool}: output`));
      const resource = resources.of(operation);
      const needs = [`${VERBS[method] ?? "read"}:${resource.name}`];
      const description = descriptionOf(operation);
      resource.tools.push([
        tool,
        defined({
          description,
          request,
          needs,
          encoding,
          input: Object.keys(input).length > 0 ? input : undefined,
          output,
        }),
      ]);
      if (bodyType) bodyTypes.set(tool, bodyType.includes("*") ? "application/json" : bodyType);
      if (id !== undefined && bareName(id) !== bareName(tool)) notes.push(`${quote(id)} is called ${tool}`);
      if (operation.hasOwnServer) lose(`${tool}: it has a server of its own, and is sent to the common one`);
      if (!signsIn(operation)) lose(`${tool}: it asks for another sign-in, and is sent with the common one`);
      if (written.callbacks) lose(`${tool}: its callbacks are left out`);
    } catch (error) {
      if (!(error instanceof Unsendable)) throw error;
      loosened.forget(`${tool}: input`);
      lose(`${method} ${path} is left out: ${error.message}`);
    }
  }
  const tools = resources.all.reduce((sum, each) => sum + each.tools.length, 0);
  if (tools === 0) {
    const why = losses.find((loss) => loss.includes(" is left out: "));
    throw new Unimportable(
      why ? `No operation of ${file} can be a tool. ${why}.` : `${file} has no operations under paths.`,
    );
  }

  // A request names one of two types for its body, unless the service names another for them all.
  const unusual = [...bodyTypes].filter(([, type]) => type !== "application/json" && type !== FORM_TYPE);
  const common = new Set(bodyTypes.values()).size === 1 ? unusual[0]?.[1] : undefined;
  if (!common)
    for (const [tool, type] of unusual) lose(`${tool}: its body is sent as application/json, and not as ${type}`);
  const top: Spec = {
    specVersion: SPEC_VERSION,
    server: defined({
      name,
      version: valid(spelt(info.version)) ?? coerce(spelt(info.version))?.version ?? "1.0.0",
      instructions: prose(info.description, LONGEST_DESCRIPTION) || undefined,
      http: {},
      config,
    }),
    services: { [name]: common ? { ...service, headers: { ...service.headers, "content-type": common } } : service },
    permissions: {
      resources: resources.all.map((each) => each.name),
      roles: { reader: { read: "all" }, writer: { read: "all", create: "all", update: "all", delete: "all" } },
      defaultRole: "reader",
    },
  };
  const parts = new Map<string, Spec>([
    [SERVER_YAML, top],
    ...inFiles("types", "types", [...schemas.types.all]),
    ...resources.all.flatMap((each) => inFiles(`tools/${each.name}`, "tools", each.tools)),
  ]);
  return { name, parts, operations: operations.length, tools, losses: [...losses, ...loosened.lines()], notes };
}

function inFiles(stem: string, section: "types" | "tools", entries: readonly [string, unknown][]): [string, Spec][] {
  return Array.from({ length: Math.ceil(entries.length / MOST_IN_FILE) }, (_, at) => [
    `${stem}${at === 0 ? "" : `.${at + 1}`}.yaml`,
    { [section]: Object.fromEntries(entries.slice(at * MOST_IN_FILE, (at + 1) * MOST_IN_FILE)) },
  ]);
}

function picker(all: readonly Operation[], patterns: readonly string[]): (operation: Operation) => boolean {
  const tests = patterns.map((pattern) => {
    const whole = new RegExp(`^${pattern.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replace(/\*+/g, ".*")}$`, "is");
    const test = ({ tags, id, path }: Operation): boolean =>
      [...tags, id ?? path, path].some((text) => whole.test(text));
    if (all.some(test)) return test;
    const tags = [...new Set(all.flatMap((each) => each.tags))];
    const known = tags.length > 0 ? ` The tags are: ${prose(tags.join(", "), 1000)}` : "";
    throw new Unimportable(`--only ${quote(pattern)} matches no tag, operation id or path.${known}`);
  });
  return (operation) => tests.length === 0 || tests.some((test) => test(operation));
}

function descriptionOf({ written, method, path }: Operation): string {
  const summary = sentence(prose(written.summary, LONGEST_DESCRIPTION / 2));
  const more = prose(written.description, LONGEST_DESCRIPTION - summary.length);
  const words = sentence(more).startsWith(summary) ? more : `${summary} ${more}`.trim();
  return `${words || prose(`${method} ${path}`, LONGEST_DESCRIPTION)}${written.deprecated === true ? " (Deprecated.)" : ""}`;
}

/** One for each first tag. An operation without any goes by the first word of its path. */
class Resources {
  readonly all: { readonly name: string; readonly tools: [string, ToolSpec][] }[] = [];
  readonly #byTag = new Map<string, Resources["all"][number]>();
  readonly #book = new NameBook();

  of({ tags, path }: Operation): Resources["all"][number] {
    const tag = tags[0] ?? path.split(/[/#?]/).find((part) => /^(?!(api|v[\d.]+)$)[a-z]/i.test(part)) ?? "api";
    const key = tag.toLowerCase();
    const known = this.#byTag.get(key);
    if (known) return known;
    const resource = { name: this.#book.claim(snakeName(tag, "tag")), tools: [] };
    this.#byTag.set(key, resource);
    this.all.push(resource);
    return resource;
  }
}

/** Gives the fields of one tool or type that lose the same thing one line. */
class Loosened {
  readonly #paths = new Map<string, Map<string, Set<string>>>();

  in(owner: string): Lose {
    return (path, what) => {
      const own = this.#paths.get(owner) ?? new Map<string, Set<string>>();
      this.#paths.set(owner, own.set(what, (own.get(what) ?? new Set<string>()).add(path)));
    };
  }

  forget(owner: string): void {
    this.#paths.delete(owner);
  }

  lines(): string[] {
    return [...this.#paths].flatMap(([owner, own]) =>
      [...own].map(([what, paths]) => {
        const named = [...paths].slice(0, MOST_NAMED_PATHS).map((path) => path || "itself");
        const more = paths.size > named.length ? ` and ${paths.size - named.length} more` : "";
        if (paths.size === 1) return `${owner}${paths.has("") ? "" : ` ${named[0]}`} ${what}`;
        return `${owner}, each of ${named.join(", ")}${more} ${what}`;
      }),
    );
  }
}
