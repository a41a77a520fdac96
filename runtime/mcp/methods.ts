import type { DiscoverResult, InitializeResult, InputRequiredResult } from "@modelcontextprotocol/server";
import { ToolError } from "../base/tool-error.js";
import type { Catalogue, ListedTool, Revision } from "../definition/catalogue.js";
import { isValues, own, type Values } from "../schema/schema.js";
import { inRevision, type ToolReply } from "./content.js";
import { isInputRequired } from "./elicitation.js";
import { CODES, errorReply, nestsTooDeep, parseMessage, type Reply } from "./json-rpc.js";
import type { McpRequest } from "./message.js";
import { agreedRevision, type Era, inEra, META } from "./revisions.js";
import { SEARCH_TOOLS } from "./search/listed.js";

/** The server as one request's sender may use it, over one transport. */
export interface Offer {
  readonly catalogue: Catalogue;
  readonly revisions: readonly Revision[];
  /** The revision that the sender speaks. */
  readonly revision: string;
  listTools(): readonly ListedTool[] | Promise<readonly ListedTool[]>;
  callTool(name: string, args: Values): Promise<ToolReply>;
}

interface Method {
  /** Without one, both eras have it. */
  readonly era?: Era;
  /** Its result says how long a stateless client may keep it. */
  readonly isCacheable?: boolean;
  /** Gives the members of the result, as JSON, or what the client must answer first. */
  answer(params: Values, offer: Offer): string | Promise<string | InputRequiredResult>;
}

class InvalidParams extends Error {}

const CAPABILITIES = { tools: {} };
/** Grants can change at any moment, and differ between callers. */
const NOT_TO_BE_KEPT = { ttlMs: 0, cacheScope: "private" };

const members = (result: object): string => JSON.stringify(result).slice(1, -1);

const METHODS: Readonly<Record<string, Method>> = {
  initialize: {
    era: "handshake",
    answer({ protocolVersion }, { catalogue: { name, version, instructions }, revisions }) {
      if (typeof protocolVersion !== "string") throw new InvalidParams("initialize needs a protocolVersion.");
      return members({
        protocolVersion: agreedRevision(revisions, protocolVersion),
        capabilities: CAPABILITIES,
        serverInfo: { name, version },
        instructions,
      } satisfies InitializeResult);
    },
  },
  ping: { era: "handshake", answer: () => "" },
  "server/discover": {
    era: "stateless",
    isCacheable: true,
    answer: (_, { catalogue: { instructions }, revisions }) =>
      members({
        supportedVersions: inEra(revisions, "stateless"),
        capabilities: CAPABILITIES,
        instructions,
      } satisfies DiscoverResult),
  },
  "tools/list": {
    isCacheable: true,
    async answer({ cursor }, offer) {
      if ((cursor ?? "") !== "") throw new InvalidParams("All tools are on one page, so leave the cursor out.");
      return members({ tools: offer.catalogue.isSearched ? SEARCH_TOOLS : await offer.listTools() });
    },
  },
  "tools/call": {
    async answer(params, offer) {
      const args = argumentsIn(params);
      const result = typeof params.name === "string" && (await offer.callTool(params.name, args));
      if (!result) throw new InvalidParams("There is no such tool. Call tools/list for their names.");
      if (isInputRequired(result)) return result;
      const { content, structuredContent } = result;
      const [first] = content;
      // The text of a structured result is that result's JSON.
      return structuredContent && first?.type === "text"
        ? `${members({ content })},"structuredContent":${first.text}`
        : members({ ...result, content: inRevision(content, offer.revision) });
    },
  },
};

export async function answer(request: McpRequest, offer: Offer): Promise<Reply> {
  const { id, era, params } = request;
  const method = own(METHODS, request.method);
  if (!method || (method.era ?? era) !== era) return errorReply(request, CODES.methodNotFound, "Method not found");
  try {
    const result = await method.answer(params, offer);
    if (era === "handshake") return { id, result: `{${result}}` };
    const { name, version } = offer.catalogue;
    const _meta = { [META.server]: { name, version } };
    if (typeof result !== "string") return { id, result: JSON.stringify({ ...result, _meta }) };
    const stamp = Object.assign({ resultType: "complete", _meta }, method.isCacheable && NOT_TO_BE_KEPT);
    return { id, result: `{${result},${members(stamp)}}` };
  } catch (error) {
    if (error instanceof InvalidParams) return errorReply(request, CODES.invalidParams, error.message);
    if (error instanceof ToolError) return errorReply(request, CODES.internal, `${error.code}: ${error.message}`);
    throw error;
  }
}

/** Some clients pass on the model's text without parsing it. */
function argumentsIn(params: Values): Values {
  const sent = params.arguments ?? {};
  if (isValues(sent)) return sent;
  const parsed = typeof sent === "string" ? parseMessage(Buffer.from(sent)) : {};
  if ("message" in parsed && isValues(parsed.message) && !nestsTooDeep(parsed.message)) return parsed.message;
  throw new InvalidParams("The arguments of a call must be an object.");
}
