import type {
  DiscoverResult,
  GetPromptResult,
  InitializeResult,
  InputRequiredResult,
} from "@modelcontextprotocol/server";
import { ToolError } from "../base/tool-error.js";
import type { Catalogue, ListedTool, Revision } from "../definition/catalogue.js";
import { isValues, own, type Values } from "../schema/schema.js";
import { inRevision, type ToolReply } from "./content.js";
import { isInputRequired } from "./elicitation.js";
import type { HostReply } from "./host-methods.js";
import type { Rejected } from "./json-rpc.js";
import { CODES, errorReply, isRejected, nestsTooDeep, parseMessage, type Reply } from "./json-rpc.js";
import type { McpRequest } from "./message.js";
import { inHandshakeEra } from "./refusals.js";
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
  /** For resources, prompts and completion. */
  askHost(method: string, params: Values): Promise<HostReply>;
}

interface Method {
  /** Without one, both eras have it. */
  readonly era?: Era;
  /** Its result says how long a stateless client may keep it. */
  readonly isCacheable?: boolean;
  /** The server has it only if its spec has one of these. */
  readonly within?: Catalogue["offers"];
  /** Gives the members of the result, as JSON, or what the client must answer first, or an error. */
  answer(params: Values, offer: Offer, request: McpRequest): string | Promise<string | InputRequiredResult | Rejected>;
}

class InvalidParams extends Error {}

function capabilitiesOf({ offers = [] }: Catalogue): InitializeResult["capabilities"] {
  const names = ["tools", ...offers, ...(offers.length > 0 ? ["completions"] : [])];
  return Object.fromEntries(names.map((name) => [name, {}]));
}

/** Grants can change at any moment, and differ between callers. */
const NOT_TO_BE_KEPT = { ttlMs: 0, cacheScope: "private" };

const members = (result: object): string => JSON.stringify(result).slice(1, -1);

const ofHost: Method["answer"] = async (params, offer, { method }) => {
  const reply = await offer.askHost(method, params);
  if (isRejected(reply) || isInputRequired(reply)) return reply;
  const { messages } = reply.result as Partial<GetPromptResult>;
  const known = messages?.map(({ role, content }) => ({ role, content: inRevision([content], offer.revision)[0] }));
  return members({ ...reply.result, messages: known });
};

const listOf = (offered: "resources" | "prompts"): Method => ({
  within: [offered],
  isCacheable: true,
  answer({ cursor }, offer, request) {
    if ((cursor ?? "") !== "") throw new InvalidParams(`All ${offered} are on one page, so leave the cursor out.`);
    return ofHost({}, offer, request);
  },
});

const METHODS: Readonly<Record<string, Method>> = {
  initialize: {
    era: "handshake",
    answer({ protocolVersion }, { catalogue, revisions }) {
      const { name, version, instructions } = catalogue;
      if (typeof protocolVersion !== "string") throw new InvalidParams("initialize needs a protocolVersion.");
      return members({
        protocolVersion: agreedRevision(revisions, protocolVersion),
        capabilities: capabilitiesOf(catalogue),
        serverInfo: { name, version },
        instructions,
      } satisfies InitializeResult);
    },
  },
  ping: { era: "handshake", answer: () => "" },
  "server/discover": {
    era: "stateless",
    isCacheable: true,
    answer: (_, { catalogue, revisions }) =>
      members({
        supportedVersions: inEra(revisions, "stateless"),
        capabilities: capabilitiesOf(catalogue),
        instructions: catalogue.instructions,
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
    async answer(params, offer, { era }) {
      const args = argumentsIn(params);
      const result = typeof params.name === "string" && (await offer.callTool(params.name, args));
      if (!result) throw new InvalidParams("There is no such tool. Call tools/list for their names.");
      if (isInputRequired(result)) return result;
      const { statelessError, ...plain } = result;
      if (statelessError && era === "stateless") return { error: statelessError };
      const { content, structuredContent } = plain;
      const [first] = content;
      // The text of a structured result is that result's JSON.
      return structuredContent && first?.type === "text"
        ? `${members({ content })},"structuredContent":${first.text}`
        : members({ ...plain, content: inRevision(content, offer.revision) });
    },
  },

  "resources/list": listOf("resources"),
  "resources/templates/list": listOf("resources"),
  "resources/read": { within: ["resources"], isCacheable: true, answer: ofHost },
  "prompts/list": listOf("prompts"),
  "prompts/get": { within: ["prompts"], answer: ofHost },
  "completion/complete": { within: ["resources", "prompts"], answer: ofHost },
};

export async function answer(request: McpRequest, offer: Offer): Promise<Reply> {
  const { id, era, params } = request;
  const method = own(METHODS, request.method);
  const isOffered = method?.within?.some((each) => offer.catalogue.offers?.includes(each)) ?? true;
  if (!method || !isOffered || (method.era ?? era) !== era)
    return errorReply(request, CODES.methodNotFound, "Method not found");
  try {
    const result = await method.answer(params, offer, request);
    if (typeof result !== "string" && isRejected(result))
      return { id, ...(era === "handshake" ? inHandshakeEra(result) : result) };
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
