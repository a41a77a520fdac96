// Kana voicing marks stay, since they make another syllable rather than an accented one.
const ACCENT = /(?![\u3099\u309a])\p{M}/gu;
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\u2800]/gu;

/** Every place where a word could begin or end. A match may span several, so too many only errs towards true. */
const WORD_EDGE = new RegExp(
  [
    /[\p{P}\p{Z}\p{Cc}]/u,
    /(?<=\p{Ll})(?=\p{Lu})/u, // api|Key
    /(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u, // API|Key
    /(?<=\p{Lu}{2})(?=\p{Ll})/u, // API|key
    /(?<=\P{LC})|(?=\P{LC})/u, // Around digits, symbols and letters without case, as in Chinese and Japanese
  ]
    .map((edge) => edge.source)
    .join("|"),
  "u",
);

/** Text without case or separators, and the offsets in it that are word edges. */
interface Words {
  readonly joined: string;
  readonly edges: ReadonlySet<number>;
}

const joinedTerms = new WeakMap<readonly string[], readonly string[]>();

export function withoutWidthOrAccents(text: string): string {
  // Accents also go first, since normalizing sorts a run of them in quadratic time.
  return text.replace(ACCENT, "").normalize("NFKD").replace(ACCENT, "");
}

function toWords(text: string): Words {
  let joined = "";
  const edges = new Set([0]);
  for (const word of text.split(WORD_EDGE)) {
    // By way of both cases, so that ß meets SS and ς meets σ.
    joined += word.toLowerCase().toUpperCase();
    edges.add(joined.length);
  }
  return { joined, edges };
}

function hasWord({ joined, edges }: Words, term: string): boolean {
  for (let start = joined.indexOf(term); start !== -1; start = joined.indexOf(term, start + 1)) {
    const end = start + term.length;
    const isPlural = joined[end] === "S" && edges.has(end + 1);
    if (edges.has(start) && (edges.has(end) || isPlural)) return true;
  }
  return false;
}

function joinTerms(terms: readonly string[]): readonly string[] {
  let joined = joinedTerms.get(terms);
  if (joined === undefined) {
    joined = terms.map((term) => toWords(withoutWidthOrAccents(term).replace(INVISIBLE, "")).joined);
    joinedTerms.set(terms, joined);
  }
  return joined;
}

/**
 * Whether the text holds one of the terms as a whole word or its plural, ignoring case, width, accents, punctuation
 * and invisible characters. It decides what is masked, so where a text can be read two ways, either one counts.
 */
export function mentions(text: string, terms: readonly string[]): boolean {
  const plain = withoutWidthOrAccents(text);
  // An invisible character may sit inside a word or between two.
  const readings = [...new Set([plain.replace(INVISIBLE, ""), plain.replace(INVISIBLE, " ")])].map(toWords);
  return joinTerms(terms).some((joined, index) => {
    if (joined !== "") return readings.some((words) => hasWord(words, joined));
    const punctuation = withoutWidthOrAccents(terms[index] ?? "").trim();
    return punctuation !== "" && plain.includes(punctuation);
  });
}
