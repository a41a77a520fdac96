import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { digestOf } from "../../base/secret-token.js";
import type { Visit } from "../../definition/console.js";

const CIPHER = "aes-256-gcm";
const [IV_BYTES, TAG_BYTES] = [12, 16];

export type SentForm = Pick<Visit, "form" | "files">;

/**
 * One rendered form with what was typed into it. Its key follows from all of that, and so from the page's random
 * `_once`, which the server does not keep: what it has sealed opens only for the same request.
 */
export class Submission {
  /** Says nothing of the key, or of a password in the form. */
  readonly name: string;
  readonly #key: Buffer;

  constructor(address: string, { form, files }: SentForm) {
    const uploads = Object.entries(files).map(([name, bytes = Buffer.of()]) => [name, sha256(bytes).toString("hex")]);
    this.#key = sha256(JSON.stringify([address, form, uploads]));
    this.name = digestOf(this.#key.toString("hex"));
  }

  seal(value: unknown): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key, iv);
    const sealed = Buffer.concat([cipher.update(serialize(value)), cipher.final()]);
    return Buffer.concat([iv, cipher.getAuthTag(), sealed]).toString("base64");
  }

  open(text: string): unknown {
    const bytes = Buffer.from(text, "base64");
    const cipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, IV_BYTES));
    cipher.setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
    return deserialize(Buffer.concat([cipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)), cipher.final()]));
  }
}

function sha256(data: string | Buffer): Buffer {
  return createHash("sha256").update(data).digest();
}
