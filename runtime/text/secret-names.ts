import { mentions } from "./mentions.js";

const WORDS = ["password", "passphrase", "passcode", "pin", "secret", "token", "key", "密码", "密碼"];

/** Whether a label names something secret. */
export function namesSecret(label: string): boolean {
  return mentions(label, WORDS);
}
