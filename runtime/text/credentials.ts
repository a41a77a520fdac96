import { ARMOURED_KEY, PREFIXED_KEY, URL_PASSWORD } from "./credential-shapes.js";
import { MASK } from "./mask.js";

// The exceptions are prose, and the parameters of a WWW-Authenticate challenge.
const BEARER =
  /(bearer(?:\s+|%20))(?!(?:of|tokens?|scheme)\.?(?![\w.~+/-])|(?:realm|error|scope|resource_metadata)=)["']?[\w.~+/=%|:-]+/gi;

// Any name that ends so counts, since nothing but a dictionary tells "monkey" from "apikey". A bare value runs to
// white space or the next query parameter, since a password may hold any other punctuation.
const ASSIGNMENT =
  /((?:key|token|secret|password|passwd)(?:=|[ \t]+=[ \t]*))(?:"(?:[^"\\]|\\.)*"|'[^']*'|["'].*|(?:[^\s&]|&(?![\w.-]{1,64}=))+)/gi;

// "sk-" and "xai-" also end ordinary words, so they must start one, follow an escape, or lead a long unbroken run.
const VENDOR_KEY =
  /(?:AIza|gsk_|gh[pousr]_|github_pat_|(?<=^|[^A-Za-z\d]|%[\dA-Fa-f]{2}|\\[nrt])(?:sk|xai)-|(?:sk|xai)-(?=[A-Za-z\d]{24}))[\w-]{3,}/g;

const LONG_RUN = /(?<![\w-])[\w-]{43,}/g;
const OWN_TOKEN = /^(?:\w{1,15}[_-])?[\w-]{43}$/;

/** Words in one case, as in a tool's or a file's name. Fewer than one random token in a billion has only one case. */
function isName(run: string): boolean {
  return run.split(/[_-]/).length > 2 && (run === run.toLowerCase() || run === run.toUpperCase());
}

/** Catches a token that other characters are stuck to, as in "%20" or "-old". */
function looksRandom(run: string): boolean {
  return run.replace(/[^A-Z]/g, "").length >= 8 && run.replace(/[^a-z]/g, "").length >= 8;
}

/** Masks whatever is shaped like a credential. Mask before clipping or serializing, since both change the shapes. */
export function maskCredentials(text: string): string {
  return (
    text
      .replace(URL_PASSWORD, `$1${MASK}`)
      .replace(BEARER, `$1${MASK}`)
      .replace(ASSIGNMENT, `$1${MASK}`)
      .replace(ARMOURED_KEY, MASK)
      // Before vendor keys, or a token with "-sk-" inside would lose only its tail.
      .replace(LONG_RUN, (run) => ((OWN_TOKEN.test(run) && !isName(run)) || looksRandom(run) ? MASK : run))
      .replace(VENDOR_KEY, MASK)
      .replace(PREFIXED_KEY, MASK)
  );
}
