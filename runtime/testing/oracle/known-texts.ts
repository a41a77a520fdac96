// The spec does not list what `looksLike` matches. So the suite uses only texts on which any reading must agree.

export const SECRET_NAMES: readonly string[] = [
  "PIN",
  "Passphrase",
  "Recovery codes",
  "wifipassword",
  "Passwort",
  "Пароль",
  "私钥",
];

/** Each comes near to naming a secret. */
export const HARMLESS_NAMES: readonly string[] = ["Spinach", "Monkey", "Passport office", "API URL"];

/** One of these and then a canary is shaped like a credential. */
export const CREDENTIAL_STARTS: readonly string[] = ["sk-live0123", "ghp_0123456789", "AIza0123456789", "db://ann:pw@"];

/** One of these and then a canary is not. */
export const HARMLESS_STARTS: readonly string[] = ["task-list-", "https://api.example.org/v1/"];
