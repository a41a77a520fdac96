import { ToolError } from "../base/tool-error.js";

/** Why a call is stopped before its end. What that leaves behind is added when it is refused. */
export class Stopped extends ToolError {}

/** Stops one call. It is an `AbortController` that costs nothing until someone asks for its signal. */
export class Cancellation {
  #reason: Error | undefined;
  #controller: AbortController | undefined;
  #onCancel: ((reason: Error) => void) | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isOver = false;

  get isCancelled(): boolean {
    return this.#reason !== undefined;
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#reason) this.#controller.abort(this.#reason);
    return this.#controller.signal;
  }

  cancel(reason: Error = new Stopped("unavailable", "The call was cancelled.")): void {
    if (this.#reason || this.#isOver) return;
    this.#reason = reason;
    this.#onCancel?.(reason);
    this.#controller?.abort(reason);
  }

  /** A call that waits for nothing is over before the next tick, and so never gets a timer. */
  cancelAfter(ms: number, why: string): void {
    process.nextTick(() => {
      if (!this.#isOver) this.#timer = setTimeout(() => this.cancel(new Stopped("unavailable", why)), ms);
    });
  }

  /** Stops waiting for `work` when it is cancelled. After that, it is too late to cancel. */
  race<T>(work: () => Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.#reason) throw this.#reason;
      this.#onCancel = reject;
      work().then(resolve, reject);
    }).finally(() => {
      this.#isOver = true;
      clearTimeout(this.#timer);
    });
  }
}
