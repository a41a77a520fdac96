import type { Paging, Placing, RequestDefinition } from "../../../runtime/definition/service.js";
import { isSafeMethod, PLACEHOLDER, usualPlace } from "../../../runtime/policy/requests.js";
import { checkSupplied } from "../../checks/settings.js";
import type { Reporter } from "../../diagnostics/reporter.js";
import type { Draft } from "../../language/draft.js";
import { isScalarType } from "../../language/field.js";
import { HEADER_NAME, type ServiceSpec } from "../../language/service-spec.js";
import type { DraftTool } from "../../language/tool.js";
import { defined } from "../../model/defined.js";

/** The transport or the sign-in sets these, so no argument may. */
const OWN_HEADERS =
  /^(host|authorization|cookie|connection|upgrade|expect|te|keep-alive|transfer-encoding|content-length|proxy-.*|x-(http-)?method(-override)?)$/i;

export function requestOf({ spec, input, whole }: DraftTool): RequestDefinition {
  const [method = "", path = ""] = String(spec.request).split(/ +/);
  const inPath = [...path.matchAll(PLACEHOLDER)].map(([, name]) => name);
  const placings = (input?.fields ?? []).map(({ name, spec: { in: place, as, join, segments } }) => [
    name,
    defined({
      in: inPath.includes(name) ? "path" : (place ?? usualPlace(method)),
      as,
      join,
      segments: segments || undefined,
    }),
  ]);
  const { service = Object.keys(whole.services ?? {})[0] ?? "", send, encoding, pick, paging } = spec;
  return defined({
    ...{ service, method, path, arguments: Object.fromEntries(placings) },
    ...structuredClone({
      send,
      encoding: encoding === "form" ? encoding : undefined,
      pick,
      paging: paging as Paging | undefined,
    }),
  });
}

export function checkRequest(tool: DraftTool, report: Reporter, draft: Draft): void {
  const { name, path, spec, input } = tool;
  const [request, known] = [requestOf(tool), Object.keys(draft.spec.services ?? {})];
  const service = draft.spec.services?.[request.service];
  if (
    spec.service === undefined &&
    known.length !== 1 &&
    !report.isFlawed(["services"]) &&
    !report.isLost([...path, "service"])
  ) {
    const meaning = known.length > 0 ? `It is one of ${known.join(", ")}.` : "Define that service under services.";
    report.atKey(path, "missing-key", { owner: path.join("."), key: "service", meaning });
  } else if (!service && spec.service !== undefined && !report.isLost(["services", spec.service]))
    report.atValue([...path, "service"], "unknown-service", { name: spec.service, known });

  for (const [, argument = ""] of report.isFlawed([...path, "input"]) ? [] : request.path.matchAll(PLACEHOLDER)) {
    if (!input?.byName.has(argument))
      report.atValue([...path, "request"], "unknown-argument", {
        name: argument,
        known: [...(input?.byName.keys() ?? [])],
        tool: name,
      });
  }
  checkSupplied(spec.send, [...path, "send"], draft, report);
  checkPaging(tool, report);
  checkPlacings(tool, request, service ?? {}, report);
}

function checkPaging({ name: tool, path, spec, input, output }: DraftTool, report: Reporter): void {
  const [{ paging }, at] = [spec, [...path, "paging"]];
  if (!paging || report.isFlawed(at)) return;
  if (paging !== "link" && !["from send", "page"].includes(Object.keys(paging).sort().join(" ")))
    report.atKey(at, "bad-value", {
      owner: at.join("."),
      problem: "is none of its forms.",
      allowed: "link, { send: PARAM, from: PATH } or { page: PARAM }",
    });
  if (!spec.output && !report.isLost([...path, "output"]))
    report.atKey(path, "missing-key", {
      owner: path.join("."),
      key: "output",
      meaning: "With paging, it holds nextCursor too.",
    });
  for (const field of [input?.byName.get("cursor"), output?.byName.get("nextCursor")])
    if (field)
      report.atKey(field.path, "reserved-name", {
        noun: "field",
        name: field.name,
        taken: `what paging adds to ${tool}`,
      });
}

function checkPlacings(
  { name: tool, input }: DraftTool,
  request: RequestDefinition,
  { auth = {}, headers = {} }: ServiceSpec,
  report: Reporter,
): void {
  const { method, path, send = {}, paging } = request;
  const usual = usualPlace(method);
  const fixed = [
    ...Object.keys(send),
    ...(typeof paging === "object" ? ["page" in paging ? paging.page : paging.send] : []),
  ];
  const taken = new Map([
    ...fixed.map((name): [string, string] => [`${usual} ${name}`, "a value that the tool sends itself"]),
    ...[...new URLSearchParams(path.split("?")[1]).keys()].map((name): [string, string] => [
      `query ${name}`,
      "a value that the tool sends itself",
    ]),
    ...[...Object.keys(headers), auth.header ?? ""].map((name): [string, string] => [
      `header ${name.toLowerCase()}`,
      "a header of the service",
    ]),
    [`query ${auth.query}`, "the service's credential"],
  ]);
  const inBody = Object.values(request.arguments).filter((placing) => placing.in.endsWith("body"));

  for (const field of input?.fields.filter((each) => !report.isFlawed(each.path)) ?? []) {
    const { name, spec, typeName = "", lists } = field;
    const { in: place, as = name } = request.arguments[name] as Placing;
    const key = `${place} ${place === "header" ? as.toLowerCase() : as}`;
    const isObject = !isScalarType(typeName);
    const flaws: [unknown, string][] = [
      [place === "path" && (spec.in ?? spec.as) !== undefined, "is in the path, and so takes neither in nor as"],
      [place === "path" && field.optional && spec.default === undefined, "is in the path, and so cannot be optional"],
      [place !== "path" && spec.segments, "has segments, but is not in the path"],
      [
        (place === "path" || place === "header") && (isObject || lists > 1),
        `is in the ${place}, which has no room for an object`,
      ],
      [place === "header" && !new RegExp(HEADER_NAME.pattern).test(as), "cannot be the name of a header"],
      [place === "header" && OWN_HEADERS.test(as), "would set a header that only the server may set"],
      [place.endsWith("body") && isSafeMethod(method), `is in the body, which a ${method} has not`],
      [place === "whole-body" && inBody.length > 1, "is the whole body, where another argument goes too"],
      [
        place === "whole-body" &&
          (!isObject || lists > 0) &&
          (request.encoding || (usual === "body" && fixed.length > 0)),
        "is the whole body and no object, so it has no room for named values",
      ],
      [taken.has(key), `would replace ${taken.get(key)}`],
    ];
    const [, flaw] = flaws.find(([isSo]) => isSo) ?? [];
    if (flaw) report.atKey(field.path, "bad-placing", { name, tool, flaw });
    taken.set(key, `the argument ${name}`);
  }
}
