export default async ({ title }, { records, ask }) => {
  await records.note.create({ title });
  // Catching must not let a call commit while its question is open.
  const who = await ask("Who signs?", { name: "string", "age?": { type: "integer", minimum: 0 } }).catch((error) =>
    error.code === "approval_pending" ? { name: "nobody" } : Promise.reject(error),
  );
  const { ink } = await ask(`Which ink, ${who.name}?`, { ink: { enum: ["blue", "red"], default: "blue" } });
  return [{ type: "text", text: `${who.name} signed in ${ink}.` }];
};
