export type FindingKind = "breaking" | "widening" | "data-loss";

/** One change that a reviewer must know of. */
export interface DiffFinding {
  readonly kind: FindingKind;
  /** The tool, record, role, switch or setting, as in `tools.get_ticket`. */
  readonly subject: string;
  readonly message: string;
}

export const breaking = (subject: string, message: string): DiffFinding => ({ kind: "breaking", subject, message });
export const widening = (subject: string, message: string): DiffFinding => ({ kind: "widening", subject, message });
export const dataLoss = (subject: string, message: string): DiffFinding => ({ kind: "data-loss", subject, message });
