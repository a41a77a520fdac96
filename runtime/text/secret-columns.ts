import { namesSecret } from "./secret-names.js";

/** In a column's name, these alone mean something else: a key is an id, and a token count a number. */
const SECRET_WORDS =
  /^(pass(word|wd|phrase|code)?s?|pwd?|secrets?|tokens?|credentials?|salt|otp|totp|pin|cvv|cvc|ssn|apikey|jwt)$/;
const SECRET_KEYS =
  /(api|access|secret|private|signing|encryption|license|licence|auth|session|recovery|backup) (keys?|codes?)\b|card (number|no)\b/;
/** What a column may say about a credential without holding it. */
const ABOUT =
  /\b(id|at|on|date|time|count|used|type|name|expires?|expiry|length|changed|required|enabled|attempts|total|limit)$|^(is|has|max|num|total|input|output) /;

/** Whether a column's name says that it holds a credential. */
export function namesCredential(column: string): boolean {
  const words = column.split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u).map((word) => word.toLowerCase());
  const name = words.join(" ");
  if (ABOUT.test(name)) return false;
  return (
    words.some((word) => SECRET_WORDS.test(word)) ||
    SECRET_KEYS.test(name) ||
    (!/keys?\b/.test(name) && namesSecret(name))
  );
}
