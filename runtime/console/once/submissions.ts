import { setTimeout as sleep } from "node:timers/promises";
import { describeError } from "../../base/log.js";
import type { Exchange } from "../exchange.js";
import { STATUS } from "../failure.js";
import { translator } from "../language.js";
import type { Outcome } from "../outcome.js";
import type { ConsoleParts } from "../parts.js";
import { type Ledger, ledgerOf } from "./ledger.js";
import { type SentForm, Submission } from "./submission.js";

/** An outcome may hold a new token or a session's cookie. After it has gone, only the fact of the submission stays. */
const OUTCOME_MS = 60_000;
const FACT_MS = 3_600_000;
const LONGEST_WAIT_MS = 120_000;
const LOOK_EVERY_MS = 50;
const LONGEST_OUTCOME = 2 ** 20;
const UNDER_WAY = "";

interface Kept {
  readonly outcome: Outcome;
  readonly cookies: string | string[] | undefined;
}

/** Acts once on each rendered form, and gives a repeat the first one's outcome. A form without `_once` always acts. */
export class Submissions {
  readonly #ledger: Ledger;

  constructor(private readonly parts: ConsoleParts) {
    this.#ledger = ledgerOf(parts);
  }

  async once(exchange: Exchange, sent: SentForm, act: () => Promise<Outcome>): Promise<Outcome> {
    if (!sent.form._once) return act();
    const submission = new Submission(exchange.request.url, sent);
    const [name, fact] = [submission.name, `${submission.name}:sent`];
    if (!(await this.#ledger.add(name, UNDER_WAY, LONGEST_WAIT_MS))) {
      const first = await this.#outcomeOf(submission);
      return first ? again(exchange, first) : alreadySent(exchange);
    }
    const outcome = (await this.#ledger.add(fact, "", FACT_MS)) ? await act() : alreadySent(exchange);
    const kept = { outcome, cookies: exchange.response.getHeader("Set-Cookie") as Kept["cookies"] };
    // What has been done must be told, even if it cannot be kept.
    await this.#keep(submission, fact, kept).catch((error) => this.parts.log("error", describeError(error)));
    return outcome;
  }

  /**
   * For a form whose session has ended, perhaps by that very form. It gets where the first one led or why it was
   * refused, and never a page or a file.
   */
  async recall(exchange: Exchange, sent: SentForm): Promise<Outcome | undefined> {
    const first = sent.form._once && (await this.#outcomeOf(new Submission(exchange.request.url, sent)));
    return first && ["redirect", "refusal"].includes(first.outcome.kind) ? again(exchange, first) : undefined;
  }

  async #keep(submission: Submission, fact: string, kept: Kept): Promise<void> {
    const { name } = submission;
    // Nothing was done, and a flood of refused sign-ins must not fill the ledger.
    const isLimited = kept.outcome.kind === "refusal" && kept.outcome.status === STATUS.rate_limited;
    if (isLimited) await this.#ledger.remove(fact);
    const sealed = submission.seal(kept);
    if (isLimited || sealed.length > LONGEST_OUTCOME) return this.#ledger.remove(name);
    await this.#ledger.replace(name, sealed, OUTCOME_MS);
    // Should this fail, the ledger drops the entry at a later submission.
    setTimeout(() => this.#ledger.remove(name).catch(() => {}), OUTCOME_MS).unref();
  }

  async #outcomeOf(submission: Submission): Promise<Kept | undefined> {
    for (;;) {
      const text = await this.#ledger.read(submission.name);
      if (text !== UNDER_WAY) return text === undefined ? undefined : (submission.open(text) as Kept);
      await sleep(LOOK_EVERY_MS);
    }
  }
}

function again({ response }: Exchange, { outcome, cookies }: Kept): Outcome {
  if (cookies) response.append("Set-Cookie", cookies);
  return outcome;
}

function alreadySent(exchange: Exchange): Outcome {
  const message = translator(exchange)("This form was already sent, so nothing was done this time.");
  return { kind: "refusal", status: STATUS.conflict, message, isForSender: true };
}
