import { constants } from "node:buffer";
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { ToolError } from "../../base/tool-error.js";
import type { Line } from "../../core/request.js";
import { stringifyJson } from "../../text/json.js";
import { isServedByUser } from "./identity/windows-owner.js";
import { lineSplitter } from "./lines.js";
import { socketPath } from "./socket-path.js";
import type { Numbered, Request, Response } from "./wire.js";

export interface HostConnection {
  readonly isOpen: boolean;
  /** Sends once. If the host goes away first, nobody knows whether it acted, and the error says so. */
  request(request: Request, cancelled?: AbortSignal, onProgress?: Line["onProgress"]): Promise<Response>;
  close(): void;
}

/** Connects to the host of a data folder, or gives nothing if none is running. */
export async function connectToHost(data: string): Promise<HostConnection | undefined> {
  try {
    const socket = connect(socketPath(data));
    await once(socket, "connect");
    if (process.platform !== "win32" || isServedByUser(socket)) return connectionOver(socket);
    socket.destroy();
    throw new ToolError("unavailable", `The host's pipe for ${data} is held by another user, so nothing was sent.`);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ECONNREFUSED" || code === "ENOTSOCK") return undefined;
    throw error instanceof ToolError
      ? error
      : new ToolError("unavailable", `The host's socket in ${data} cannot be opened (${code}).`);
  }
}

function connectionOver(socket: Socket): HostConnection {
  const waiting = new Map<number, (response: Response) => void>();
  let lastId = 0;
  const write = (message: Numbered<Request>): void => void socket.write(`${stringifyJson(message)}\n`);

  const lines = lineSplitter(constants.MAX_STRING_LENGTH, {
    line(bytes) {
      try {
        const response: Numbered<Response> = JSON.parse(bytes.toString());
        waiting.get(response.id)?.(response);
      } catch {
        socket.destroy();
      }
    },
    overflow: () => socket.destroy(),
  });
  socket.on("data", lines.push);
  socket.on("error", () => socket.destroy());
  socket.on("close", () => {
    const message =
      "The host stopped before it answered. If this was a write, check whether it happened before you repeat it.";
    for (const finish of waiting.values()) finish({ error: { code: "unavailable", message } });
  });

  return {
    get isOpen() {
      return socket.writable;
    },
    request(request, cancelled, onProgress) {
      const id = ++lastId;
      const cancel = (): void => write({ id, cancel: true });
      return new Promise<Response>((resolve) => {
        waiting.set(id, (response) => (response.progress ? onProgress?.(response.progress) : resolve(response)));
        write({ id, ...request });
        cancelled?.addEventListener("abort", cancel);
      }).finally(() => {
        waiting.delete(id);
        cancelled?.removeEventListener("abort", cancel);
      });
    },
    close: () => void socket.destroy(),
  };
}
