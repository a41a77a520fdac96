import type { Rate } from "../../runtime/definition/policy.js";
import { duration } from "../language/duration.js";
import type { Model } from "../model/model.js";
import { type DiffFinding, widening } from "./finding.js";

export function limitChanges({ policy: was }: Model, { policy: now }: Model): DiffFinding[] {
  const longest = Math.max(...was.tokens.lifetimesDays);
  const longer = now.tokens.lifetimesDays.filter((days) => days > longest);
  const [most, mostNow] = [was.tokens.perAccount, now.tokens.perAccount];
  return [
    looserRate("rateLimit", was.rateLimit, now.rateLimit),
    looserRate("tokens.creations", was.tokens.creations, now.tokens.creations),
    longer.length > 0 &&
      widening("tokens.lifetimesDays", `A token may now last ${longer.join(" or ")} days (was at most ${longest}).`),
    mostNow > most && widening("tokens.perAccount", `An account may now hold ${mostNow} tokens (was ${most}).`),
  ].filter((finding) => finding !== false);
}

/** A rate is looser if it allows a larger burst, or more calls in the long run. */
function looserRate(subject: string, was: Rate, now: Rate): DiffFinding | false {
  const text = ({ calls, perMs }: Rate): string => `${calls} per ${duration(perMs)}`;
  const isLooser = now.calls > was.calls || now.calls * was.perMs > was.calls * now.perMs;
  return isLooser && widening(subject, `The limit is now ${text(now)} (was ${text(was)}).`);
}
