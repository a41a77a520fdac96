import { createHmac, type KeyObject } from "node:crypto";
import { isValues } from "../schema/schema.js";
import type { Asking } from "./ports.js";

/** Stands for this very call by this very caller. It covers the secrets, and not the order of an object's keys. */
export function signCall(
  key: KeyObject,
  purpose: "approval" | "inquiry",
  { caller: { rateKey, credential, account, role }, tool, input }: Pick<Asking, "caller" | "tool" | "input">,
  ...more: string[]
): Buffer {
  const sorted = (_: string, value: unknown): unknown =>
    isValues(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  const text = JSON.stringify([purpose, rateKey, credential, account, role, tool, input, ...more], sorted);
  return createHmac("sha256", key).update(text).digest();
}
