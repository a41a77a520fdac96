/** By default, as many as one statement should name. */
export function* chunksOf<Item>(items: readonly Item[], size = 200): Generator<Item[]> {
  for (let from = 0; from < items.length; from += size) yield items.slice(from, from + size);
}
