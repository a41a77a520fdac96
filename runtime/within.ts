/** Stops waiting for `work` after `ms`, and rejects with what `tooLate` makes. The work itself goes on. */
export function within<T>(ms: number, work: Promise<T>, tooLate: () => Error): Promise<T> {
  let timer: NodeJS.Timeout;
  return new Promise<T>((resolve, reject) => {
    timer = setTimeout(() => reject(tooLate()), ms);
    work.then(resolve, reject);
  }).finally(() => clearTimeout(timer));
}
