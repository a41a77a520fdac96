export default async (_, { ask }) => {
  const { name } = await ask("What is your name?", { name: "string" });
  const { color } = await ask(`Which color, ${name}?`, { color: "string" });
  return [{ type: "text", text: `${name} likes ${color}.` }];
};
