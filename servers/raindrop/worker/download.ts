import { once } from "node:events";
import { createReadStream, createWriteStream } from "node:fs";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { FeedError } from "../feed/feed-error.js";
import { isFile } from "../feed/feed-url.js";
import { type FetchResult, fetchFeed } from "../fetch/fetch-feed.js";
import { passChunks } from "../fetch/pass-chunks.js";
import type { Tasks } from "./messages.js";

const FILE_FAILURES: Readonly<Record<string, string>> = {
  ENOENT: "There is no such file. Check its path, or give an address that starts with https://.",
  EISDIR: "This is a folder. Give the path of a feed file.",
};

export async function download(input: Tasks["download"][0], signal: AbortSignal): Promise<FetchResult> {
  const { address, file, allowFiles, network, ...options } = input;
  // It must not create the file: whoever asked may have given up and be deleting the folder.
  const sink = createWriteStream(file, { flags: "r+" });
  try {
    await once(sink, "ready");
    if (allowFiles && isFile(address)) return await copyFile(address, sink, signal);
    const pretended = network && {
      resolve: async (host: string) => network.hosts?.[host] ?? [],
      isPublic: (ip: string) => network.publicAddresses.includes(ip),
    };
    return await fetchFeed(address, sink, { ...options, ...pretended, signal });
  } finally {
    sink.destroy();
  }
}

async function copyFile(address: string, sink: Writable, signal: AbortSignal): Promise<FetchResult> {
  await pipeline(createReadStream(new URL(address)), passChunks(), sink, { signal }).catch((cause) => {
    if (cause instanceof FeedError) throw cause;
    // The system's own message has the path, and this one is shown in the console.
    throw new FeedError(FILE_FAILURES[cause.code] ?? `The file could not be read: ${cause.code}.`, { cause });
  });
  return { address };
}
