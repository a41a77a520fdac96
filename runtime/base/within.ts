/** Stops waiting for `work` after `ms`, and rejects with what `tooLate` makes. The work itself goes on. */
export function within<T>(ms: number, work: Promise<T>, tooLate: () => Error): Promise<T> {
  let timer: NodeJS.Timeout;
  return new Promise<T>((resolve, reject) => {
    timer = setTimeout(() => reject(tooLate()), ms);
    work.then(resolve, reject);
  }).finally(() => clearTimeout(timer));
}

/** Stops waiting for `work` when the signal is aborted, and rejects with its reason. The work itself goes on. */
export function unlessAborted<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  let stop = (): void => {};
  return new Promise<T>((resolve, reject) => {
    signal.throwIfAborted();
    stop = () => reject(signal.reason);
    signal.addEventListener("abort", stop);
    work().then(resolve, reject);
  }).finally(() => signal.removeEventListener("abort", stop));
}
