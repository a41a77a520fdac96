import { join } from "node:path";
import { newFolder } from "../harness/folders.js";

/** A spec whose extension has plain forms, which know nothing of repeats or drafts. Its page lists what they did. */
export function tallySpec(): string {
  const folder = newFolder({
    "spec.yaml": `
specVersion: 1
server: { name: tally, version: 1.0.0, http: {}, extension: ./extension.ts }
records:
  mark: { fields: { title: string } }
tools:
  get_mark: { description: Read., read: mark }
permissions:
  roles: { member: { read: all } }
  defaultRole: member
`,
    "views/tally.hbs": `
<h1>{{title}}</h1>
<form id="add" class="stack" method="post" action="{{url "/tally"}}">
  {{csrf}}
  <label class="field"><span>Word</span><input name="word" required></label>
  <label class="field"><span>Colour</span><select name="colour"><option>red</option><option>blue</option></select></label>
  <button>Count</button>
</form>
<form method="post" action="{{url "/tally"}}" data-inline>{{csrf}}<button name="word" value="inline">Count in place</button></form>
<form method="post" action="{{url "/tally"}}" data-inline>
  {{csrf}}<input type="hidden" name="word" value="no"><label><input type="checkbox" name="on" data-submit>Never</label>
</form>
<form method="post" action="{{url "/tally"}}">{{csrf}}<button name="word" value="ask">Ask</button></form>
<p id="total" data-live>{{words.length}}</p>
<ul>{{#each words}}<li>{{this}}</li>{{/each}}</ul>`,
    "extension.ts": `
import { ToolError } from "toolwright/runtime";
const words = [];
const page = {
  path: "/tally",
  for: "everyone",
  navigation: { label: "Tally", icon: "check" },
  get: async () => ({ view: "tally", title: "Tally", data: { words } }),
  async post({ form }) {
    if (form.word === "no") throw new ToolError("invalid_arguments", "Not that word.");
    if (form.word === "ask" && !form._confirmed) return { question: "Really?" };
    words.push([form.word, form.colour].join(" ").trim());
    return { redirect: "/tally?at=" + words.length, notice: "Counted." };
  },
};
export default { console: { views: new URL("./views/", import.meta.url), pages: [page] } };`,
  });
  return join(folder, "spec.yaml");
}
