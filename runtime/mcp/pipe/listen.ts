import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { type ClientIdentity, identityOf, type Program } from "../../access/client-identity.js";
import { describeError, type Log } from "../../base/log.js";
import { interrupted, ToolError } from "../../base/tool-error.js";
import type { Caller } from "../../core/caller.js";
import { Cancellation } from "../../core/cancellation.js";
import type { Line, Outcome, Progress } from "../../core/request.js";
import type { CommandResult } from "../../definition/extension.js";
import type { Site } from "../../definition/site.js";
import type { HostRequest } from "../host-methods.js";
import { answerInHost, auditedName } from "../host-methods.js";
import { MOST_UNSENT_BYTES } from "../progress.js";
import { inMessageSpan } from "../request-span.js";
import { callTool, type Served } from "../served.js";
import { closeToOthers } from "./close-to-others.js";
import { identifyPeer } from "./identity/identify-peer.js";
import { lineSplitter } from "./lines.js";
import { readRequest } from "./read-request.js";
import { socketPath } from "./socket-path.js";
import type { FromClient } from "./wire.js";
import { type CallRequest, type CommandRequest, LONGEST_REQUEST, type Response } from "./wire.js";

export interface PipeHost extends Served {
  readonly site: Site;
  runCommand(request: CommandRequest, signal: AbortSignal): Promise<CommandResult>;
}

/** Listens on the data folder's socket, and returns the function that stops once open calls are answered. */
export async function listenOnPipe(
  host: PipeHost,
  identify: typeof identifyPeer = identifyPeer,
): Promise<() => Promise<void>> {
  const path = socketPath(host.site.data);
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
  host: PipeHost,
  socket: Socket,
  program: Program | undefined,
  closing: AbortSignal,
  track: (answer: Promise<void>) => void,
): void {
  const running = new Map<number, Cancellation>();
  let known: { readonly label?: string; readonly identity: ClientIdentity } | undefined;

  const admit = ({ token, label }: FromClient, name: string, isGivenUp: () => boolean): Promise<Outcome<Caller>> => {
    if (!known || known.label !== label) known = { label, identity: identityOf(program, label) };
    return host.pipeline.admit(
      host.callers.ofClient(known.identity, token, () => isGivenUp() || closing.aborted),
      name,
    );
  };

  const lineOf = (id: number, { dialogue, wantsProgress }: FromClient, cancellation: Cancellation): Line => {
    const onProgress = (progress: Progress): void => {
      if (running.has(id) && socket.writableLength < MOST_UNSENT_BYTES)
        socket.write(`${JSON.stringify({ id, progress })}\n`);
    };
    return { cancellation, dialogue, onProgress: wantsProgress ? onProgress : undefined };
  };

  const answerCall = async (id: number, call: CallRequest, cancellation: Cancellation): Promise<Response> => {
    const caller = await admit(call, call.tool, () => cancellation.isCancelled);
    return { result: await callTool(host, caller, call.tool, call.args, lineOf(id, call, cancellation)) };
  };

  const answerAsk = async (
    id: number,
    ask: HostRequest & FromClient,
    cancellation: Cancellation,
  ): Promise<Response> => {
    // A client lists as it starts, and must not hang there until the owner approves it.
    const caller = await admit(
      ask,
      auditedName(host, ask),
      () => cancellation.isCancelled || ask.method.endsWith("/list"),
    );
    if (caller instanceof ToolError) throw caller;
    return { reply: await answerInHost(host, caller, ask, lineOf(id, ask, cancellation)) };
  };

  const answerCommand = async (command: CommandRequest, { signal }: Cancellation): Promise<Response> => {
    const controller = new AbortController();
    signal.addEventListener("abort", () => controller.abort(interrupted()));
    return { outcome: await host.runCommand(command, controller.signal) };
  };

  const respond = async (id: number, answer: (cancellation: Cancellation) => Promise<Response>): Promise<void> => {
    const cancellation = new Cancellation();
    running.set(id, cancellation);
    const response = closing.aborted
      ? { error: { code: "unavailable", message: "The host is stopping, and nothing was changed." } }
      : await answer(cancellation).catch((error) => ({ error: toldOf(host.log, error) }));
    running.delete(id);
    socket.write(`${JSON.stringify({ id, ...response })}\n`);
  };

  const lines = lineSplitter(LONGEST_REQUEST, {
    line(bytes) {
      const request = readRequest(bytes);
      if (!request) socket.destroy();
      else if ("cancel" in request) running.get(request.id)?.cancel();
      else if ("call" in request) {
        const { id, call } = request;
        const message = { method: "tools/call", params: { name: call.tool } };
        track(
          inMessageSpan(host, message, call.trace ?? {}, () =>
            respond(id, (cancellation) => answerCall(id, call, cancellation)),
          ),
        );
      } else if ("ask" in request) {
        const { id, ask } = request;
        track(inMessageSpan(host, ask, {}, () => respond(id, (cancellation) => answerAsk(id, ask, cancellation))));
      } else track(respond(request.id, (cancellation) => answerCommand(request.command, cancellation)));
    },
    overflow: () => socket.destroy(),
  });
  socket.on("data", lines.push);
  socket.on("error", () => socket.destroy());
  // A write that waits for approval must not happen long after its client has gone.
  socket.on("close", () => running.forEach((cancellation) => void cancellation.cancel()));
}

function toldOf(log: Log, error: unknown): Response["error"] {
  if (error instanceof ToolError) return { code: error.code, message: error.message };
  log("error", describeError(error));
  return { code: "internal", message: "The host failed. Its log has the cause." };
}
