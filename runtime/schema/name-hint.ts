import { closest, distance } from "fastest-levenshtein";

const MOST_NAMES = 12;
/** In a shorter name, two wrong letters make another word. */
const LONG_NAME = 7;

/** What to tell a caller who sent `name`. A guess that is far off would have a model put its value in the wrong place. */
export function nameHint(name: string, known: readonly string[]): string {
  if (known.length === 0) return "none is taken here";
  const [sent, plain] = [plainOf(name), known.map(plainOf)];
  const nearest =
    plain.find((real) => real === sent) ?? plain.find((real) => isSwap(sent, real)) ?? closest(sent, plain);
  const isNear = isSwap(sent, nearest) || distance(sent, nearest) <= (nearest.length < LONG_NAME ? 1 : 2);
  if (isNear) return `the nearest real one is ${known[plain.indexOf(nearest)]}`;
  const more = known.length > MOST_NAMES ? ` and ${known.length - MOST_NAMES} more` : "";
  return `the names are ${known.slice(0, MOST_NAMES).join(", ")}${more}`;
}

function plainOf(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

/** Whether two letters have changed places. */
function isSwap(sent: string, real: string): boolean {
  return distance(sent, real) === 2 && [...sent].sort().join() === [...real].sort().join();
}
