import { ToolError } from "../../base/tool-error.js";
import type { Catalogue } from "../../definition/catalogue.js";
import type { Site } from "../../definition/site.js";
import { failure, type ToolReply } from "../content.js";
import { hasTool } from "../search/listed.js";
import { connectToHost, type HostConnection } from "./host-connection.js";
import type { CallRequest, Response } from "./wire.js";

export interface CallForwarder {
  forward(call: CallRequest, cancelled: AbortSignal): Promise<ToolReply>;
  close(): Promise<void>;
}

/** Keeps one connection to the host, and makes a new one for the first call after it has closed. */
export function callForwarder(catalogue: Catalogue, site: Site): CallForwarder {
  let latest: Promise<HostConnection | undefined> = Promise.resolve(undefined);

  const send = async (call: CallRequest, cancelled: AbortSignal): Promise<Response> => {
    const reconnect = () => connectToHost(site.data);
    latest = latest.then((connection) => (connection?.isOpen ? connection : reconnect()), reconnect);
    const connection = await latest;
    if (cancelled.aborted) throw new ToolError("unavailable", "The call was cancelled.");
    if (connection) return connection.request({ call }, cancelled);
    throw new ToolError(
      "unavailable",
      `The host is not running. The owner can start it with: ${site.commandLine("serve")}`,
    );
  };

  return {
    async forward(call, cancelled) {
      // An unknown tool is forwarded too, for the audit log, but its answer does not depend on the host.
      const { result, error } = await send(call, cancelled).catch((error: ToolError): Response => ({ error }));
      if (!hasTool(catalogue, call.tool)) return undefined;
      return error ? failure(error) : result;
    },
    close: () =>
      latest.then(
        (connection) => connection?.close(),
        () => {},
      ),
  };
}
