import type { Extension } from "toolwright/runtime";
import { EXPORT } from "./commands/export.js";
import { IMPORT } from "./commands/import.js";
import { ITEM_COMMANDS } from "./commands/items.js";
import { CONSOLE } from "./console/console.js";

const extension: Extension = { commands: [...ITEM_COMMANDS, EXPORT, IMPORT], console: CONSOLE };

export default extension;
