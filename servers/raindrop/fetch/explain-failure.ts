import { type IncomingMessage, STATUS_CODES } from "node:http";
import { FeedError } from "../feed/feed-error.js";

// These messages never quote the site or Node, since either may repeat a password or query from the address.

const NO_HTTPS = "No HTTPS connection could be made to the site. Check the feed's address.";
const UNREACHABLE = "The site could not be reached. Check the address, or try again later.";

const NETWORK_FAILURES: [code: RegExp, message: string][] = [
  [/^ERR_TLS_CERT_ALTNAME/, "The site's HTTPS certificate is for another name. Check the feed's address."],
  [/^CERT_HAS_EXPIRED/, "The site's HTTPS certificate has expired. Tell its owner."],
  [
    /SELF_SIGNED|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)/,
    "The site's HTTPS certificate is not from an authority that this server trusts. Tell its owner, or start Raindrop with that authority in NODE_EXTRA_CA_CERTS.",
  ],
  [/CERT|UNABLE_TO_VERIFY/, "The site's HTTPS certificate is expired, untrusted or for another name. Tell its owner."],
  [/^(EPROTO|ERR_SSL|ERR_TLS)/, NO_HTTPS],
  [/^(ECONNREFUSED|ETIMEDOUT|E\w+UNREACH)$/, UNREACHABLE],
  [/^(Z_|ERR__ERROR_)/, "The site sent damaged compressed data. Ask its publisher to repair it."],
  [/^HPE_/, "The site's answer is not valid HTTP. Check the feed's address."],
];

export function networkFailure(cause: unknown): FeedError {
  const { code = "" } = cause as NodeJS.ErrnoException;
  const known = NETWORK_FAILURES.find(([pattern]) => pattern.test(code))?.[1];
  return new FeedError(known ?? "The connection ended before the whole feed had arrived. Try again later.", { cause });
}

/** Whether nothing at an address speaks HTTPS. A site with a bad certificate does. */
export function lacksHttps({ message }: FeedError): boolean {
  return message === NO_HTTPS || message === UNREACHABLE;
}

export function statusFailure({ statusCode = 0, headers }: IncomingMessage): FeedError {
  const status = `${statusCode} ${STATUS_CODES[statusCode] ?? ""}`.trim();
  return new FeedError(`The site answered ${status}. ${advice(statusCode)}`, {
    retryAfterSeconds: retryAfter(headers["retry-after"] ?? ""),
  });
}

function advice(status: number): string {
  if (status === 401) return "Use the feed's final address, with the right name and password in it.";
  return status === 429 || status >= 500 ? "Try again later." : "Check the feed's address.";
}

function retryAfter(header: string): number | undefined {
  const seconds = /^\d+$/.test(header) ? Number(header) : Math.ceil((Date.parse(header) - Date.now()) / 1000);
  return Number.isFinite(seconds) && seconds > 0 ? seconds : undefined;
}
