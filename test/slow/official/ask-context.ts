export default async (_, { ask }) => {
  const { context } = await ask("In which context?", { context: "string" });
  return [{ text: `Answer in this context: ${context}` }];
};
