import text from "./text.js";

export default (_, { progress }) => {
  for (const done of [0, 50, 100]) progress(done, 100);
  return text();
};
