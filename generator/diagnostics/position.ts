export interface SpecFile {
  /** As the user would write it: the spec's path, and then the way down to this file. */
  readonly file: string;
  readonly text: string;
  /** The offset at which each line begins. */
  readonly lineStarts: readonly number[];
}

export interface FilePosition {
  readonly source: SpecFile;
  readonly offset: number;
}

export function sourceOf(file: string, text: string): SpecFile {
  const lineStarts = [0];
  for (let end = text.indexOf("\n"); end !== -1; end = text.indexOf("\n", end + 1)) lineStarts.push(end + 1);
  return { file, text, lineStarts };
}

/** For a mistake in a file or folder as a whole. */
export function wholeFile(file: string): FilePosition {
  return { source: sourceOf(file, ""), offset: 0 };
}

export function lineAt({ source, offset }: FilePosition): { line: number; column: number; text: string } {
  const { lineStarts, text } = source;
  let [low, high] = [0, lineStarts.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((lineStarts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  const start = lineStarts[low] ?? 0;
  const end = (lineStarts[low + 1] ?? text.length + 1) - 1;
  return { line: low + 1, column: offset - start + 1, text: text.slice(start, end) };
}
