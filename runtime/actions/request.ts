import { ToolError } from "../base/tool-error.js";
import type { Paging, RequestDefinition } from "../definition/service.js";
import { writeCursor } from "../records/cursor.js";
import type { Scalar, Values } from "../schema/schema.js";
import { buildRequest } from "../services/build-request.js";
import type { ServiceReply } from "../services/reply.js";
import { contentOf, partAt, resultOf } from "../services/result.js";
import type { Service } from "../services/service.js";
import type { OwnAction } from "./action.js";
import type { ToolOperation } from "./open-tool.js";

/** A request is given up just before its call would be, so that it can say what may have become of it. */
const SHARE_OF_LIMIT = 0.98;
/** Its cursor must fit the argument. */
export const LONGEST_PLACE = 2900;

export function request(definition: RequestDefinition): OwnAction<object> {
  const { paging } = definition;
  const run: OwnAction<object>["run"] = async (given, { call, services, recordStore, account }) => {
    const input: Values = { ...given };
    const { operation, caller, cancellation } = call;
    const { output } = operation as ToolOperation;
    const service = services.apis.get(definition.service) as Service;
    const cursor = paging && input.cursor !== "null" ? (input.cursor as string | undefined) : undefined;
    if (paging) delete input.cursor;
    const scope = [
      account,
      caller.claims,
      operation.name,
      Object.keys(definition.arguments).map((name) => input[name]),
    ];
    const [place] = cursor === undefined ? [] : recordStore.guards.readCursor(recordStore.cursorKey(), scope, cursor);

    const page = pageAt(paging, place, service);
    const outgoing = buildRequest(definition, { service, caller, input, page });
    const reply = await service.exchange(outgoing, cancellation, operation.timeoutMs * SHARE_OF_LIMIT);
    if (!output) return contentOf(reply, definition, service);
    const { json } = reply;
    const result = resultOf(json, output, definition, service);
    if (!paging) return result;

    const next = nextPlace(paging, { reply, json, result, page }, service);
    // A place that cannot be followed still gets a cursor, so that the list does not seem to end here.
    const isUsable = String(next).length <= LONGEST_PLACE && service.scrub(String(next)) === String(next);
    const nextCursor =
      next === undefined ? null : writeCursor(recordStore.cursorKey(), scope, [isUsable ? next : null, "", ""]);
    return { ...result, nextCursor };
  };
  return { verb: "request", request: definition, run };
}

function pageAt(
  paging: Paging | undefined,
  place: string | number | null | undefined,
  service: Service,
): Scalar | URL | undefined {
  if (place === undefined) return typeof paging === "object" && "page" in paging ? 1 : undefined;
  const page = paging === "link" && place !== null ? service.own(new URL(String(place), service.base)) : place;
  if (page === null || page === undefined)
    throw new ToolError("unavailable", `The service ${service.name} gave a next page that cannot be followed.`);
  return page;
}

interface Answered {
  readonly reply: ServiceReply;
  readonly json: unknown;
  readonly result: Values;
  readonly page: unknown;
}

/** Nothing after the last page, and null for a link that leads off the service. */
function nextPlace(
  paging: Paging,
  { reply, json, result, page }: Answered,
  service: Service,
): string | number | null | undefined {
  if (paging === "link") {
    const url = reply.next && service.own(reply.next);
    return reply.next && (url ? `/.${url.pathname}${url.search}` : null);
  }
  if ("page" in paging) {
    const items = [result.items, ...Object.values(result)].find(Array.isArray);
    return items?.length ? Number(page) + 1 : undefined;
  }
  const token = partAt(json, paging.from);
  return (typeof token === "string" && token !== "") || typeof token === "number" ? token : undefined;
}
