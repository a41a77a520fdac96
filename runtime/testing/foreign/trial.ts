import type { ValidateFunction } from "ajv";
import type { Case, Cases } from "./arguments.js";
import type { Connection } from "./connection.js";
import type { Finding } from "./report.js";
import { type Verdict, verdictOn } from "./verdict.js";

/** One tool under test, with the tally of its calls. */
export interface Subject {
  readonly tool: string;
  readonly cases: Cases;
  readonly fitsOutput: ValidateFunction | undefined;
  /** The outcomes under which a wrong answer has been reported, since one fault shows on many inputs. */
  readonly faulted: Set<Verdict["outcome"]>;
  accepted: number;
  refused: number;
  /** Each further call would cost the whole wait again. */
  isSilent?: boolean;
}

/** Calls one server, keeps what it finds, and gets the server back after a crash where that can be done. */
export class Trial {
  readonly findings: Finding[] = [];
  readonly connection: Connection;
  isServerGone = false;

  constructor(connection: Connection) {
    this.connection = connection;
  }

  async checkValid(subject: Subject): Promise<void> {
    const verdicts = await this.#try(subject, "valid input", subject.cases.valid);
    const [first] = verdicts;
    if (!first || subject.accepted > 0) return;
    const message = `refused every valid input, so none of its results was checked. It said: ${this.connection.quote(first.detail)}`;
    this.findings.push({ severity: "warning", check: "valid input", tool: subject.tool, message });
  }

  async checkInvalid(subject: Subject): Promise<void> {
    const verdicts = await this.#try(subject, "invalid input", subject.cases.invalid);
    const accepted = verdicts.filter(({ outcome }) => outcome === "accepted");
    // Several libraries publish a closed object and then drop unknown names, which harms only a caller who misspells.
    const [unknown] = accepted.filter(({ about }) => about.startsWith("additionalProperties"));
    const broken = accepted.filter(({ about }) => !about.startsWith("additionalProperties"));
    const found = { check: "invalid input", tool: subject.tool } as const;
    if (broken.length > 0) {
      const message = `does not validate its input. It accepted arguments that break: ${broken.map(({ about }) => about).join(", ")}`;
      this.findings.push({ severity: "fault", ...found, message, input: broken[0]?.input });
    } else if (unknown) {
      const message = "ignores an unknown argument that its schema forbids, so a misspelt one is lost without a sign";
      this.findings.push({ severity: "warning", ...found, message, input: unknown.input });
    }
  }

  async checkLong(subject: Subject): Promise<void> {
    const takesShort = subject.accepted > 0;
    const verdicts = await this.#try(subject, "long text", subject.cases.long);
    // A limit on the size of a request is the transport's, and no schema could state it.
    const refused = verdicts.find(({ outcome, detail }) => outcome === "refused" && !detail.startsWith("error 413"));
    if (!takesShort || !refused) return;
    const message = `refuses ${refused.about}, which its schema allows. It said: ${this.connection.quote(refused.detail)}`;
    this.findings.push({ severity: "warning", check: "long text", tool: subject.tool, message });
  }

  /** Whether the server still answers. If not, it is started or reached again for what is left to check. */
  async survived(): Promise<boolean> {
    const { kind } = await this.connection.request("tools/list");
    if (kind === "result" || kind === "error") return true;
    await this.connection.open().catch(() => {
      this.isServerGone = true;
    });
    return false;
  }

  /** The verdicts that show no fault by themselves. The others are reported. */
  async #try(subject: Subject, check: Finding["check"], cases: readonly Case[]): Promise<(Verdict & Case)[]> {
    const verdicts: (Verdict & Case)[] = [];
    for (const { input, about } of cases) {
      if (this.isServerGone || subject.isSilent) break;
      const answer = await this.connection.request("tools/call", { name: subject.tool, arguments: input });
      const verdict = verdictOn(answer, subject.fitsOutput);
      const { outcome, isFault } = verdict;
      const report = (severity: Finding["severity"], what: string): void => {
        const message = `${what} ${this.connection.quote(verdict.detail)}${check === "valid input" ? "" : ` (${about})`}`;
        this.findings.push({ severity, check, tool: subject.tool, message, input });
      };
      subject[outcome === "accepted" ? "accepted" : "refused"]++;
      if (outcome === "silence" || outcome === "crashed") {
        subject.isSilent = outcome === "silence";
        if (!(await this.survived()))
          report("fault", outcome === "silence" ? "crashed or hung the server:" : "crashed the server:");
        else if (outcome === "silence") report("warning", "was not called again after");
        else report("fault", "broke the exchange:");
        break;
      }
      if (isFault && !subject.faulted.has(outcome)) report("fault", "gave");
      if (isFault) subject.faulted.add(outcome);
      if (!isFault || outcome === "accepted") verdicts.push({ ...verdict, input, about });
    }
    return verdicts;
  }
}
