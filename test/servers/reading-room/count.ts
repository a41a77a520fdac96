export default (_, { progress, config }) => {
  for (const done of [1, 2, 2, 1, 3]) progress(done, 3, `Step ${done} with ${config.key}`);
  setTimeout(() => progress(4), 20);
  return [{ type: "text", text: "Counted." }];
};
