import { isDeepStrictEqual } from "node:util";
import type { RequestDefinition } from "../../runtime/definition/service.js";
import { onlyReads } from "../../runtime/policy/decide.js";
import { isSafeMethod } from "../../runtime/policy/requests.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { newlyPassed } from "../diff/newly-passed.js";
import { block } from "../emit/literal.js";
import { oneOf, PROSE, text } from "../language/building-blocks.js";
import { PagingSpec, SendSpec } from "../language/service-spec.js";
import type { NamedSchema } from "../model/field-schema.js";
import { always, objectOf } from "../model/field-schema.js";
import type { VerbDescriptor } from "./descriptor.js";
import { DECLARED } from "./parts/declared.js";
import { CURSOR } from "./parts/pages.js";
import { checkRequest, requestOf } from "./parts/request.js";

const { external: _, ...DECLARED_KEYS } = DECLARED.keys;

const KEYS = {
  ...DECLARED_KEYS,
  service: text("The service of a request. It may be left out where there is one."),
  send: SendSpec,
  encoding: oneOf("How a request's body is written. Default: json.", ["json", "form"]),
  pick: text("A dotted path to the part of the reply that is the result.", PROSE),
  paging: PagingSpec,
};

const NEXT_CURSOR = always("nextCursor", { type: "string", nullable: true });

export interface RequestOptions {
  readonly request: RequestDefinition;
}

export const request: VerbDescriptor<typeof KEYS, RequestOptions> = {
  ...DECLARED,
  schema: text("A request to a service: its method and its path, in which {name} stands for an argument.", {
    pattern: "^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) +/([^\\s{}#\\\\]|\\{[^\\s{}]+\\})*$",
    patternErrorMessage: "a method and a path, such as GET /projects/{project}/issues",
  }),
  keys: KEYS,
  namesResources: true,
  check(tool, report, draft) {
    DECLARED.check(tool, report, draft);
    checkRequest(tool, report, draft);
  },
  signature(tool) {
    const { input, output, ...declared } = DECLARED.signature(tool);
    if (!tool.spec.paging) return { ...declared, input, output, external: true };
    return { ...declared, input: along(input, CURSOR), output: along(output ?? {}, NEXT_CURSOR), external: true };
  },
  options: (tool) => ({ request: requestOf(tool) }),
  hints(tool) {
    const { method } = requestOf(tool);
    if (isSafeMethod(method)) return { readOnlyHint: onlyReads({ needs: tool.needs }) };
    // Its needs cannot make a write harmless, unless they say that it only creates.
    const onlyCreates = method === "POST" && tool.needs?.some((cell) => cell.startsWith("create:"));
    return { readOnlyHint: false, ...(!onlyCreates && !tool.spec.hints?.readOnlyHint && { destructiveHint: true }) };
  },
  emit: ({ action }) => [block(action.request)],
  explain(
    {
      name,
      action: {
        request: { method, path, service, send = {} },
      },
    },
    lines,
  ) {
    const fixed = Object.entries(send).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
    return [
      { text: `sends ${method} ${path} to the service ${service}`, at: lines.at(["tools", name, "request"]) },
      ...(fixed.length > 0
        ? [{ text: `always sends ${fixed.join(", ")}`, at: lines.at(["tools", name, "send"]) }]
        : []),
    ];
  },
  breaks: ({ request: was }, { request: now }) =>
    was.paging && now.paging && !isDeepStrictEqual(was.paging, now.paging)
      ? ["Its paging has changed, so earlier cursors mean nothing."]
      : [],
  widens(was, now) {
    const [before, after] = [(was.action as Partial<RequestOptions>).request, now.action.request];
    const [from, to] = [before, after].map((each) => each && `${each.method} ${each.path} of ${each.service}`);
    const moved = Object.entries(after.arguments).filter(
      ([name, placing]) => !isDeepStrictEqual(placing, before?.arguments[name]),
    );
    const unfixed = Object.entries(before?.send ?? {}).filter(
      ([name, value]) => !isDeepStrictEqual(value, after.send?.[name]),
    );
    const fixed = Object.entries(after.send ?? {}).filter(([name]) => !Object.hasOwn(before?.send ?? {}, name));
    // A tool without an output returns the whole reply.
    const passed = newlyPassed([was.output ?? {}], now.output ?? {}, "output").filter(
      (path) => !(after.paging && path === `output.${NEXT_CURSOR.name}`),
    );
    return [
      ...(DECLARED.widens?.(was, now) ?? []),
      ...(before && from !== to ? [`It was ${from}, and is now ${to}.`] : []),
      ...(before
        ? moved.map(
            ([name, { in: place, as = name }]) =>
              `The argument ${name} now reaches the service, as ${as} in the ${place}.`,
          )
        : []),
      ...unfixed.map(([name, value]) => `It no longer always sends ${name}: ${JSON.stringify(value)}.`),
      ...(before ? fixed.map(([name, value]) => `It now always sends ${name}: ${JSON.stringify(value)}.`) : []),
      ...(before ? passed.map((path) => `It now returns more of the reply, as ${path}.`) : []),
      ...(before && before.pick !== after.pick ? ["It returns another part of the reply."] : []),
    ];
  },
};

function along({ properties = {}, required = [] }: Schema, added: NamedSchema): Schema {
  return objectOf([
    ...Object.entries(properties).map(([name, schema]) => ({ name, schema, required: required.includes(name) })),
    added,
  ]);
}
