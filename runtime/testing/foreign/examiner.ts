import type { ValidateFunction } from "ajv";
import type { Case, Cases } from "./arguments.js";
import type { Connection } from "./connection.js";
import { type Judgement, judge } from "./judgement.js";
import type { Finding } from "./report.js";

/** One tool under test, with the tally of its calls. */
export interface Examinee {
  readonly tool: string;
  readonly cases: Cases;
  readonly fitsOutput: ValidateFunction | undefined;
  /** The outcomes under which a wrong answer has been reported, since one fault shows on many inputs. */
  readonly faulted: Set<Judgement["outcome"]>;
  accepted: number;
  refused: number;
  /** Each further call would cost the whole wait again. */
  isSilent?: boolean;
}

/** Calls one server, keeps what it finds, and gets the server back after a crash where that can be done. */
export class Examiner {
  readonly findings: Finding[] = [];
  isServerGone = false;

  constructor(readonly connection: Connection) {}

  async checkValid(examinee: Examinee): Promise<void> {
    const judgements = await this.#try(examinee, "valid input", examinee.cases.valid);
    const [first] = judgements;
    if (!first || examinee.accepted > 0) return;
    const message = `refused every valid input, so none of its results was checked. It said: ${this.connection.quote(first.detail)}`;
    this.findings.push({ severity: "warning", check: "valid input", tool: examinee.tool, message });
  }

  async checkInvalid(examinee: Examinee): Promise<void> {
    const judgements = await this.#try(examinee, "invalid input", examinee.cases.invalid);
    const accepted = judgements.filter(({ outcome }) => outcome === "accepted");
    // Several libraries publish a closed object and then drop unknown names, which harms only a caller who misspells.
    const [unknown] = accepted.filter(({ about }) => about.startsWith("additionalProperties"));
    const broken = accepted.filter(({ about }) => !about.startsWith("additionalProperties"));
    const found = { check: "invalid input", tool: examinee.tool } as const;
    if (broken.length > 0) {
      const message = `does not validate its input. It accepted arguments that break: ${broken.map(({ about }) => about).join(", ")}`;
      this.findings.push({ severity: "fault", ...found, message, input: broken[0]?.input });
    } else if (unknown) {
      const message = "ignores an unknown argument that its schema forbids, so a misspelt one is lost without a sign";
      this.findings.push({ severity: "warning", ...found, message, input: unknown.input });
    }
  }

  async checkLong(examinee: Examinee): Promise<void> {
    const takesShort = examinee.accepted > 0;
    const judgements = await this.#try(examinee, "long text", examinee.cases.long);
    // A limit on the size of a request is the transport's, and no schema could state it.
    const refused = judgements.find(({ outcome, detail }) => outcome === "refused" && !detail.startsWith("error 413"));
    if (!takesShort || !refused) return;
    const message = `refuses ${refused.about}, which its schema allows. It said: ${this.connection.quote(refused.detail)}`;
    this.findings.push({ severity: "warning", check: "long text", tool: examinee.tool, message });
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

  /** The judgements that show no fault by themselves. The others are reported. */
  async #try(examinee: Examinee, check: Finding["check"], cases: readonly Case[]): Promise<(Judgement & Case)[]> {
    const judgements: (Judgement & Case)[] = [];
    for (const { input, about } of cases) {
      if (this.isServerGone || examinee.isSilent) break;
      const answer = await this.connection.request("tools/call", { name: examinee.tool, arguments: input });
      const judgement = judge(answer, examinee.fitsOutput);
      const { outcome, isFault } = judgement;
      const report = (severity: Finding["severity"], what: string): void => {
        const message = `${what} ${this.connection.quote(judgement.detail)}${check === "valid input" ? "" : ` (${about})`}`;
        this.findings.push({ severity, check, tool: examinee.tool, message, input });
      };
      examinee[outcome === "accepted" ? "accepted" : "refused"]++;
      if (outcome === "silence" || outcome === "crashed") {
        examinee.isSilent = outcome === "silence";
        if (!(await this.survived()))
          report("fault", outcome === "silence" ? "crashed or hung the server:" : "crashed the server:");
        else if (outcome === "silence") report("warning", "was not called again after");
        else report("fault", "broke the exchange:");
        break;
      }
      if (isFault && !examinee.faulted.has(outcome)) report("fault", "gave");
      if (isFault) examinee.faulted.add(outcome);
      if (!isFault || outcome === "accepted") judgements.push({ ...judgement, input, about });
    }
    return judgements;
  }
}
