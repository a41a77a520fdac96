// What these shapes match is stored in search indexes, so a change needs a new LOOKS_LIKE_REVISION.
// Matching is linear: a shape fails within a bounded length, or can begin only where a run of its characters does.

const anyOf = (shapes: readonly RegExp[]): string => shapes.map(({ source }) => source).join("|");

const PREFIXED = anyOf([
  /(?:sk|xai)-(?=[\w-]{0,40}?(?:\d|[a-z][A-Z]|[A-Za-z]{16}))[\w-]{6,}/, // OpenAI, Anthropic, xAI
  /(?:gh[pousr]|gsk|whsec|[sr]k_(?:live|test))_[A-Za-z\d]{6}\w*/, // GitHub, Groq, Stripe
  /(?:AIza|GOCSPX-|ya29\.|github_pat_|glpat-|xox[a-z]-|xapp-\d-|pypi-Ag|AGE-SECRET-KEY-)[\w-]{8,}/,
  /(?:hf|npm|r8|ntn|lin_api|do[opr]_v1|shp(?:at|ss|ca))_[A-Za-z\d]{20,}/,
  /(?:pplx-|tvly-|hvs\.|dckr_pat_|[xyz]prv)[A-Za-z\d]{20}[\w-]*/,
  /(?:AKIA|ASIA)[A-Z\d]{16}/, // AWS
  /SG\.[\w-]{16,32}\.[\w-]*/, // SendGrid
  /\d{8,10}:AA[\w-]{30,}/, // Telegram
  /(?:hooks\.slack\.com\/services|discord\.com\/api\/webhooks)\/[\w/-]{20,}/,
]);

/** Keys that say by their start who issued them. */
export const PREFIXED_KEY: RegExp = new RegExp(`(?<![A-Za-z\\d])(?:${PREFIXED})`, "g");

/** A JWT, or a private key in PEM. */
export const ARMOURED_KEY: RegExp =
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*|-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY[\w\s+/=:,\\-]*/g;

// The second form is a password with an unescaped / ? or #, which a port followed by a path must not pass for.
export const URL_PASSWORD: RegExp = /(:\/\/[^\s:/?#[]*:)(?:[^\s/?#]+|(?!\d*[/?#])[^\s@]{1,128})(?=@)/g;

/** Stricter than what a log masks, since a value that matches is hidden whole. */
const NAMED = new RegExp(
  anyOf([
    /(?:password|passwd|pwd)=[^\s&;]/,
    /(?:secret|token|(?<![a-z])(?:api|access|account|private|secret)?key)=[^\s&;]{8}/,
    /bearer (?=[\w.~+/-]{0,64}\d)[\w.~+/-]{12}/,
  ]),
  "i",
);

/** A Toolwright server's own: a prefix, and 32 bytes in base64url. */
const OWN_TOKEN = /(?<![\w-])[A-Za-z][\w-]{0,10}[_-]([\w-]{43})(?![\w-])/g;
const WORD = /^(?:[A-Z]?[a-z]*\d*|[A-Z\d]+)$/;
const BARE_KEY = /^[\w+/-]{32,512}={0,2}$/;

/** Random text changes case far more often than a name or a path does. */
function isRandom(text: string): boolean {
  const changes = text.match(/[a-z](?=[A-Z\d])|[A-Z](?=[A-Z\d])|\d(?=[A-Za-z])/g)?.length ?? 0;
  const hasMany = (kind: RegExp): boolean => (text.match(kind)?.length ?? 0) >= text.length / 5;
  return changes >= text.length / 3 && hasMany(/[a-z]/g) && hasMany(/[A-Z]/g);
}

/** Whether the text is, or holds, something shaped like a credential. */
export function hasCredential(text: string): boolean {
  if ([PREFIXED_KEY, ARMOURED_KEY, URL_PASSWORD, NAMED].some((shape) => text.search(shape) !== -1)) return true;
  for (const [, body = ""] of text.matchAll(OWN_TOKEN)) {
    if (!body.split(/[_-]/).every((part) => WORD.test(part)) && /[A-Z]/.test(body)) return true;
  }
  return BARE_KEY.test(text.trim()) && isRandom(text.trim());
}
