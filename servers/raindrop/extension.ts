import type { Extension } from "toolwright/runtime";
import { SUBSCRIBE } from "./commands/subscribe.js";
import { seed } from "./seed.js";
import { MIGRATIONS } from "./store/migrations.js";

const extension: Extension = { migrations: MIGRATIONS, indexed: ["entry"], commands: [SUBSCRIBE], testing: { seed } };

export default extension;
