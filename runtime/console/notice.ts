import { shorten } from "../text/code-points.js";
import type { Exchange } from "./exchange.js";

const NOTICE_MS = 30_000;
/** In any script, this many characters fit a cookie. */
const LONGEST_NOTICE = 300;

/** Leaves a message for the next page that the visitor sees. */
export function leaveNotice(exchange: Exchange, tone: "ok" | "bad", text: string, detail?: string): void {
  const whole = detail ? `${text}\0${detail}` : text;
  exchange.setCookie("notice", `${tone}:${shorten(whole.toWellFormed(), LONGEST_NOTICE)}`, NOTICE_MS);
}

export function takeNotice(exchange: Exchange): object | undefined {
  const [, tone, text, detail] =
    (!exchange.isLive && exchange.cookie("notice")?.match(/^(ok|bad):([^\0]+)\0?(.*)/s)) || [];
  if (text) exchange.setCookie("notice");
  return text ? { tone, text, detail } : undefined;
}
