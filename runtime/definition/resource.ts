import type { Cell } from "./policy.js";

/** A file's content, which `generate` copies into the server's code. `blob` is base64. */
export type FileContent = { readonly mimeType: string } & ({ readonly text: string } | { readonly blob: string });

/** Something that a client reads by its URI. It has either `tool` or `file`. */
export interface Resource {
  readonly name: string;
  /** In it, `{name}` stands for an argument of the tool. */
  readonly uri: string;
  readonly title?: string;
  readonly description: string;
  readonly mimeType?: string;
  /** Besides those of its tool. */
  readonly needs: readonly Cell[];
  readonly tool?: string;
  readonly file?: FileContent;
}
