import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { type ClientIdentity, identityOf } from "../access/clients.js";
import { interrupted } from "../commands/interruption.js";
import { runCommand } from "../commands/run-command.js";
import type { Host } from "../host/host.js";
import { describeError } from "../log.js";
import { admitClient } from "../pipeline/admit.js";
import { callTool } from "../pipeline/call-tool.js";
import { failure } from "../pipeline/reply.js";
import { ToolError } from "../tool-error.js";
import { closeToOthers } from "./close-to-others.js";
import { identifyPeer, type Program } from "./identity/identify-peer.js";
import { lineSplitter } from "./lines.js";
import { readRequest } from "./read-request.js";
import { socketPath } from "./socket-path.js";
import { type CallRequest, type CommandRequest, LONGEST_REQUEST, type Response } from "./wire.js";

/** Listens on the data folder's socket, and returns the function that stops once open calls are answered. */
export async function listenOnPipe(
  host: Host,
  identify: typeof identifyPeer = identifyPeer,
): Promise<() => Promise<void>> {
  const path = socketPath(host.data);
  const isFile = process.platform !== "win32";
  const sockets = new Set<Socket>();
  const answering = new Set<Promise<void>>();
  const closing = new AbortController();

  const server = createServer((socket) => {
    sockets.add(socket.on("close", () => sockets.delete(socket)));
    serveConnection(host, socket, identify(socket), closing.signal, (answer) => {
      answering.add(answer);
      answer.finally(() => answering.delete(answer));
    });
  });
  // This process holds the data folder's lock, so a file that is there was left by a host that was killed.
  if (isFile) rmSync(path, { force: true });
  await once(server.listen(path), "listening");
  closeToOthers(server, path);

  return async () => {
    const closed = new Promise((resolve) => server.close(resolve));
    closing.abort();
    await Promise.all(answering);
    for (const socket of sockets) socket.destroySoon();
    const deadline = setTimeout(() => sockets.forEach((socket) => void socket.destroy()), 1000);
    await closed;
    clearTimeout(deadline);
  };
}

function serveConnection(
  host: Host,
  socket: Socket,
  program: Program | undefined,
  closing: AbortSignal,
  track: (answer: Promise<void>) => void,
): void {
  const running = new Map<number, AbortController>();
  let known: { readonly label?: string; readonly identity: ClientIdentity } | undefined;
  const identityFor = ({ label }: CallRequest): ClientIdentity => {
    if (!known || known.label !== label) known = { label, identity: identityOf(program, label) };
    return known.identity;
  };

  const respond = async (id: number, answer: (cancelled: AbortSignal) => Promise<Response>): Promise<void> => {
    const controller = new AbortController();
    running.set(id, controller);
    const response = closing.aborted
      ? { error: { code: "unavailable", message: "The host is stopping, and nothing was changed." } }
      : await answer(controller.signal).catch((error) => ({ error: explained(host, error) }));
    running.delete(id);
    socket.write(`${JSON.stringify({ id, ...response })}\n`);
  };

  const lines = lineSplitter(LONGEST_REQUEST, {
    line(bytes) {
      const request = readRequest(bytes);
      if (!request) socket.destroy();
      else if ("cancel" in request) running.get(request.id)?.abort();
      else if ("call" in request)
        track(
          respond(request.id, (cancelled) =>
            answerCall(host, identityFor(request.call), request.call, cancelled, closing),
          ),
        );
      else track(respond(request.id, (cancelled) => answerCommand(host, request.command, cancelled)));
    },
    overflow: () => socket.destroy(),
  });
  socket.on("data", lines.push);
  socket.on("error", () => socket.destroy());
  // A write that waits for approval must not happen long after its client has gone.
  socket.on("close", () => running.forEach((controller) => void controller.abort()));
}

async function answerCall(
  host: Host,
  identity: ClientIdentity,
  { tool, args, token }: CallRequest,
  cancelled: AbortSignal,
  closing: AbortSignal,
): Promise<Response> {
  const isGivenUp = (): boolean => cancelled.aborted || closing.aborted;
  const caller = await admitClient(host, { identity, token, tool, isGivenUp });
  return {
    result: caller instanceof ToolError ? failure(caller) : await callTool(host, caller, tool, args, cancelled),
  };
}

async function answerCommand(host: Host, command: CommandRequest, cancelled: AbortSignal): Promise<Response> {
  const controller = new AbortController();
  cancelled.addEventListener("abort", () => controller.abort(interrupted()));
  return { outcome: await runCommand(host, command, controller.signal) };
}

function explained(host: Host, error: unknown): Response["error"] {
  if (error instanceof ToolError) return { code: error.code, message: error.message };
  host.log("error", describeError(error));
  return { code: "internal", message: "The host failed. Its log has the cause." };
}
