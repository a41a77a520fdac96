import { benchDirectory } from "./directory.js";
import { benchGitHub } from "./github.js";
import { installDocuments } from "./packages.js";
import { benchPrism } from "./prism.js";

export async function benchOpenApi(): Promise<void> {
  const modules = installDocuments();
  await benchGitHub(modules);
  await benchPrism(modules, await benchDirectory(modules));
}
