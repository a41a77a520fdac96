import type { FeedErrorDetails } from "../feed/feed-error.js";
import type { FeedSource, ParsedFeed } from "../feed/parse-feed.js";
import type { FetchOptions, FetchResult } from "../fetch/fetch-feed.js";
import type { Written } from "./entry-batches.js";

export interface DownloadOptions extends Pick<FetchOptions, "allowPrivate" | "etag" | "lastModified" | "timeoutMs"> {
  /** Only a command may read a file, since whoever runs one can read the file anyway. */
  readonly allowFiles?: boolean;
  /** For tests, which have only loopback to stand for the internet: what each name resolves to, and what is public. */
  readonly network?: { readonly hosts?: Record<string, string[]>; readonly publicAddresses: string[] };
}

/** What the worker does, each with what it takes and what it gives. */
export interface Tasks {
  /** Into `file`, which exists. */
  download: [DownloadOptions & { address: string; file: string }, FetchResult];
  /** `output` is a new file, for the entries. */
  parse: [FeedSource & { file: string; output: string }, Omit<ParsedFeed, "entries"> & { written: Written }];
}

export type Task = { [Name in keyof Tasks]: { name: Name; input: Tasks[Name][0] } }[keyof Tasks];

export type ToWorker = { id: number } & (Task | { name: "cancel" });

/** An error loses its class between processes, so a refusal travels as its parts. */
export type FromWorker = { id: number } & (
  | { result: Tasks[keyof Tasks][1] }
  | ({ refusal: string } & FeedErrorDetails)
  | { fault: unknown }
);
