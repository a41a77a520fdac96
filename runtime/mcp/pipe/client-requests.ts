import type { InputRequiredResult } from "@modelcontextprotocol/server";
import type { Values } from "../../schema/schema.js";
import { isValues } from "../../schema/schema.js";

/** Before 2026-07-28 a server asks by a request of its own, and the call waits for the client's response. */
export class ClientRequests {
  readonly #waiting = new Map<unknown, (result: unknown) => void>();
  #lastId = 0;
  #isClosed = false;

  constructor(private readonly send: (message: object) => void) {}

  /** Gives what a later revision's client would have added to its retry. An error or a silence is a cancellation. */
  async fulfil({ inputRequests = {}, requestState }: InputRequiredResult, cancelled: AbortSignal): Promise<Values> {
    const inputResponses: Values = {};
    for (const [key, request] of Object.entries(inputRequests)) {
      const response = await this.#ask(request, cancelled);
      inputResponses[key] = isValues(response) && response.action !== undefined ? response : { action: "cancel" };
    }
    return { requestState, inputResponses };
  }

  receive({ id, result }: Values): void {
    this.#waiting.get(id)?.(result);
  }

  /** No response can come any more. */
  close(): void {
    this.#isClosed = true;
    for (const finish of this.#waiting.values()) finish(undefined);
  }

  #ask(request: object, cancelled: AbortSignal): Promise<unknown> | undefined {
    if (this.#isClosed || cancelled.aborted) return undefined;
    const id = `ask-${++this.#lastId}`;
    const withdraw = (): void => {
      this.send({ method: "notifications/cancelled", params: { requestId: id } });
      this.receive({ id });
    };
    return new Promise((resolve) => {
      this.#waiting.set(id, resolve);
      cancelled.addEventListener("abort", withdraw);
      this.send({ id, ...request });
    }).finally(() => {
      this.#waiting.delete(id);
      cancelled.removeEventListener("abort", withdraw);
    });
  }
}
