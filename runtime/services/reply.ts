import { decodeBuffer } from "encoding-sniffer";
import type { ErrorCode } from "../base/tool-error.js";
import { ToolError } from "../base/tool-error.js";
import type { Scrub } from "../guards/scrubber.js";
import type { Values } from "../schema/schema.js";
import { isValues } from "../schema/schema.js";
import { shorten } from "../text/code-points.js";
import { parseExactly } from "../text/json.js";
import { printable } from "../text/printable.js";
import type { Incoming } from "./send.js";
import { LARGEST_REPLY_MIB } from "./send.js";

const LONGEST_MESSAGE = 500;

const CODES: Readonly<Record<number, ErrorCode>> = {
  ...{ 400: "invalid_arguments", 422: "invalid_arguments", 403: "forbidden" },
  ...{ 404: "not_found", 410: "not_found", 409: "conflict", 412: "conflict" },
};

/** What a service answered, read whole. */
export class ServiceReply {
  private constructor(
    readonly url: URL,
    readonly status: number,
    readonly headers: Incoming["headers"],
    readonly bytes: Buffer,
  ) {}

  /** Nothing if it is too large. The bytes are counted as they leave decompression, and the rest is never read. */
  static async read(url: URL, response: Incoming): Promise<ServiceReply | undefined> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > LARGEST_REPLY_MIB * 2 ** 20) return undefined;
      chunks.push(chunk);
    }
    return new ServiceReply(url, response.status, response.headers, Buffer.concat(chunks));
  }

  get type(): string {
    return (this.headers.get("content-type") ?? "").replace(/;.*/, "").trim().toLowerCase();
  }

  get text(): string {
    const [, charset] = /charset="?([\w-]+)/i.exec(this.headers.get("content-type") ?? "") ?? [];
    return decodeBuffer(this.bytes, { transportLayerEncodingLabel: charset, defaultEncoding: "utf-8", maxBytes: 4 });
  }

  /** Nothing if it is not JSON. An empty reply is an empty object. */
  get json(): unknown {
    try {
      return parseExactly(this.text.trim() || "{}");
    } catch {
      return undefined;
    }
  }

  /** How long the service asks to be left alone, if it says. */
  get waitMs(): number | undefined {
    const after = this.headers.get("retry-after") ?? "";
    const ms = /^\d+(\.\d+)?$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
    return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
  }

  /** The address of `Link`'s next page. */
  get next(): URL | undefined {
    const links = [...(this.headers.get("link") ?? "").matchAll(/<([^>]*)>([^<]*)/g)];
    const [, target] = links.find(([, , more = ""]) => /;\s*rel\s*=\s*("[^"]*\bnext\b|next\b)/i.test(more)) ?? [];
    return target !== undefined && URL.canParse(target, this.url.href) ? new URL(target, this.url) : undefined;
  }

  /** The service's refusal of the call itself, with its own words. They are scrubbed before they are cut. */
  refusal(name: string, scrub: Scrub): ToolError | undefined {
    const code = CODES[this.status];
    if (!code) return undefined;
    const { message, error, errors } = isValues(this.json) ? this.json : ({} as Values);
    const stated = [message, isValues(error) ? error.message : undefined].find((each) => typeof each === "string");
    const words = stated && !errors ? String(stated) : this.type === "text/html" ? "" : this.text;
    const said = shorten(
      printable(
        scrub(words.slice(0, 100 * LONGEST_MESSAGE))
          .replace(/\s+/g, " ")
          .trim(),
      ),
      LONGEST_MESSAGE,
    );
    return new ToolError(code, `The service ${name} answered ${this.status}${said ? `: ${said}` : "."}`);
  }
}
