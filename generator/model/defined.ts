/** Drops the keys whose value is undefined, so that the model equals its own JSON. */
export function defined<T extends object>(values: T): T {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as T;
}
