export default async (_, { ask }) => {
  const { ok } = await ask("Go on?", { ok: "boolean" });
  return [{ type: "text", text: `state-ok: ${ok}` }];
};
