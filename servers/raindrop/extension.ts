import type { Extension } from "toolwright/runtime";
import { SUBSCRIBE } from "./commands/subscribe.js";
import { MIGRATIONS } from "./store/migrations.js";

const extension: Extension = { migrations: MIGRATIONS, indexed: ["entry"], commands: [SUBSCRIBE] };

export default extension;
