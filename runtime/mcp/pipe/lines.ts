const NEWLINE = 0x0a;

export interface LineSink {
  line(bytes: Buffer): void;
  /** Called once for a line that passes the limit, as soon as it does. The rest of that line is dropped. */
  overflow(): void;
}

export interface LineSplitter {
  push(chunk: Buffer): void;
  /** Gives out a last line that has no newline. */
  end(): void;
}

/** Splits at the byte for LF and nowhere else, so a character across two chunks, or U+2028, stays whole. */
export function lineSplitter(limit: number, sink: LineSink): LineSplitter {
  let parts: Buffer[] = [];
  let size = 0;

  const add = (part: Buffer): void => {
    if (size > limit) return;
    size += part.length;
    parts.push(part);
    if (size <= limit) return;
    parts = [];
    sink.overflow();
  };
  const end = (): void => {
    const line = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
    parts = [];
    size = 0;
    if (line.length > 0) sink.line(line);
  };
  return {
    push(chunk) {
      let start = 0;
      for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, start)) {
        add(chunk.subarray(start, at));
        start = at + 1;
        end();
      }
      if (start < chunk.length) add(chunk.subarray(start));
    },
    end,
  };
}
