const LINE_EVERY_MS = 2000;

/** Counts on standard error: in one line at a terminal, and otherwise in a line for each tenth or two seconds. */
export function showProgress(total: number): () => void {
  let done = 0;
  let shownAt = Date.now();
  return () => {
    const line = `Checked ${++done} of ${total}`;
    if (process.stderr.isTTY) process.stderr.write(`${line}${done < total ? "\r" : "\n"}`);
    else if (done % Math.ceil(total / 10) === 0 || done === total || Date.now() - shownAt >= LINE_EVERY_MS) {
      process.stderr.write(`${line}\n`);
      shownAt = Date.now();
    }
  };
}
