/** `{name}` is an argument, and `{{name}}` is that text with single braces. Any other brace is itself. */
const PLACEHOLDER = /\{(\{[A-Za-z][\w-]*\})\}|\{([A-Za-z][\w-]*)\}/g;
/** A URI is matched part by part between these, so no URI takes long to match. */
const DELIMITER = /([/?#&])/;

export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].flatMap(([, , name]) => name ?? []);
}

/** One pass, so that a value which looks like a placeholder stays text. */
export function filledIn(template: string, textOf: (name: string) => string): string {
  return template.replace(PLACEHOLDER, (_, escaped: string | undefined, name: string) => escaped ?? textOf(name));
}

export function uriParts(uri: string): string[] {
  return uri.split(DELIMITER);
}

/** What stands in the place of each variable, still encoded, or nothing if the URI has another form. */
function matchUri(template: string, uri: string): Record<string, string> | undefined {
  const [wanted, given] = [uriParts(template), uriParts(uri)];
  if (wanted.length !== given.length) return undefined;
  const found: [string, string][] = [];
  for (const [at, pattern] of wanted.entries()) {
    const [part = "", [before = "", name, after = ""]] = [given[at], pattern.split(/[{}]/)];
    if (name === undefined ? part !== before : !(part.startsWith(before) && part.endsWith(after))) return undefined;
    if (name === undefined) continue;
    if (part.length <= before.length + after.length) return undefined;
    found.push([name, part.slice(before.length, part.length - after.length)]);
  }
  return Object.fromEntries(found);
}

export interface UriMatch<Found> {
  readonly resource: Found;
  readonly variables: Readonly<Record<string, string>>;
}

/** A fixed URI comes before any template, and templates are tried in the spec's order. */
export function resourceAt<Found extends { readonly uri: string }>(
  resources: readonly Found[],
  uri: string,
): UriMatch<Found> | undefined {
  const fixed = resources.find((resource) => resource.uri === uri && !uri.includes("{"));
  if (fixed) return { resource: fixed, variables: {} };
  for (const resource of resources) {
    const variables = matchUri(resource.uri, uri);
    if (variables) return { resource, variables };
  }
  return undefined;
}
