import { ToolError } from "../../base/tool-error.js";
import type { Line } from "../../core/request.js";
import type { Catalogue } from "../../definition/catalogue.js";
import type { Site } from "../../definition/site.js";
import type { Values } from "../../schema/schema.js";
import { own } from "../../schema/schema.js";
import { failure, type ToolReply } from "../content.js";
import type { HostReply, HostRequest } from "../host-methods.js";
import { errorOf } from "../refusals.js";
import { hasTool } from "../search/listed.js";
import { connectToHost, type HostConnection } from "./host-connection.js";
import type { CallRequest, FromClient, Request, Response } from "./wire.js";

export interface CallForwarder {
  forward(call: CallRequest, cancelled: AbortSignal, onProgress?: Line["onProgress"]): Promise<ToolReply>;
  ask(request: HostRequest & FromClient, cancelled: AbortSignal, onProgress?: Line["onProgress"]): Promise<HostReply>;
  close(): Promise<void>;
}

/** A client lists as it starts, and some give up on a server whose list fails. What is not let in may use nothing. */
const EMPTY_LISTS: Readonly<Record<string, Values>> = {
  "resources/list": { resources: [] },
  "resources/templates/list": { resourceTemplates: [] },
  "prompts/list": { prompts: [] },
};

/** Keeps one connection to the host, and makes a new one for the first call after it has closed. */
export function callForwarder(catalogue: Catalogue, site: Site): CallForwarder {
  let latest: Promise<HostConnection | undefined> = Promise.resolve(undefined);

  const send = async (request: Request, cancelled: AbortSignal, onProgress: Line["onProgress"]): Promise<Response> => {
    const reconnect = () => connectToHost(site.data);
    latest = latest.then((connection) => (connection?.isOpen ? connection : reconnect()), reconnect);
    const connection = await latest;
    if (cancelled.aborted) throw new ToolError("unavailable", "The call was cancelled.");
    if (connection) return connection.request(request, cancelled, onProgress);
    throw new ToolError(
      "unavailable",
      `The host is not running. The owner can start it with: ${site.commandLine("serve")}`,
    );
  };

  return {
    async forward(call, cancelled, onProgress) {
      // An unknown tool is forwarded too, for the audit log, but its answer does not depend on the host.
      const { result, error } = await send({ call }, cancelled, onProgress).catch(
        (error: ToolError): Response => ({ error }),
      );
      if (!hasTool(catalogue, call.tool)) return undefined;
      return error ? failure(error) : result;
    },
    async ask(ask, cancelled, onProgress) {
      const { reply, error } = await send({ ask }, cancelled, onProgress).catch(
        (error: ToolError): Response => ({ error }),
      );
      if (reply) return reply;
      const empty = own(EMPTY_LISTS, ask.method);
      return empty ? { result: empty } : errorOf(error as NonNullable<Response["error"]>);
    },
    close: () =>
      latest.then(
        (connection) => connection?.close(),
        () => {},
      ),
  };
}
