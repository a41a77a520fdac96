/** `FUZZ_SEED` and `FUZZ_SCALE` make another or a longer run. */
export const runs = (count: number) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: count * Number(process.env.FUZZ_SCALE ?? 1),
});
