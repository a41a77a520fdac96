import fc from "fast-check";
import { expect, test } from "vitest";
import { parseFeed } from "../../servers/raindrop/feed/parse-feed.js";
import { asListed } from "../../servers/raindrop/store/listed-entry.js";
import { saveEntries } from "../../servers/raindrop/store/save-entries.js";
import { addSubscription } from "../../servers/raindrop/store/subscriptions.js";
import { writeStep } from "../../servers/raindrop/store/write-step.js";
import { openReader } from "../raindrop/reader.js";
import { type Post, postsAsRss } from "../raindrop/site.js";

/** Few guids and links, so that posts often share one or both. */
const step = fc.record({
  kind: fc.constantFrom("new", "new", "title", "text", "link", "move", "repeat", "drop", "return"),
  at: fc.nat(20),
  guid: fc.constantFrom("g", "h", "own"),
  link: fc.constantFrom("/a", "/b", "own"),
  isDated: fc.boolean(),
});
const history = fc.array(fc.array(step, { minLength: 1, maxLength: 5 }), { minLength: 2, maxLength: 7 });

const nameOf = ({ guid, link }: Post) => `${guid} ${link}`;

test("each post is one entry with one id, whatever its feed adds, edits, reorders, repeats and drops", async () => {
  const reader = await openReader();
  let count = 0;
  const property = fc.asyncProperty(history, async (refreshes) => {
    const account = `reader${++count}`;
    const address = `file:///${account}`;
    const added = await writeStep(reader.context, (db) => addSubscription(db, account, { address }, new Date()));
    const { feedId } = added as { feedId: string };
    const seen = new Map<Post, { id?: string; was: Post }>();
    let listed: Post[] = [];

    for (const steps of refreshes) {
      const edited = new Set<Post>();
      for (const { kind, at, guid, link, isDated } of steps) {
        const word = `w${++count}`;
        const post = listed[at % listed.length];
        const [newGuid, newLink] = [guid === "own" ? word : guid, link === "own" ? `/${word}` : link];
        const others = listed.filter((other) => other !== post);
        if (kind === "new" || !post) {
          const date = isDated ? new Date(1.7e12 + count * 60_000).toISOString() : undefined;
          listed.splice(at, 0, { guid: newGuid, link: newLink, title: `Title ${word}`, text: `Text ${word}`, date });
        } else if (kind === "move") listed = [post, ...others];
        else if (kind === "repeat") listed.push(post);
        else if (kind === "drop") listed = others;
        else if (kind === "return") listed.push(...[...seen.keys()].slice(at % 3, (at % 3) + 1));
        else if (!edited.has(post)) {
          edited.add(post);
          post[kind] = kind === "link" ? newLink : `Edited ${word}`;
        }
      }
      // A post that is alone under the guid and link that one other post had is, by the rules, an edit of that one.
      const posts = [...new Set(listed)];
      for (const post of posts) {
        const before = [...seen].filter(([, { was }]) => nameOf(was) === nameOf(post));
        const isAlone = posts.filter((other) => nameOf(other) === nameOf(post)).length === 1;
        if (isAlone && before.length === 1 && before[0]?.[0] !== post) return;
      }
      // A post that was edited and dropped unseen must not come back with two edits at once.
      for (const [post, { was }] of seen) if (!listed.includes(post)) Object.assign(post, was);

      const entries = [...parseFeed(Buffer.from(postsAsRss(listed)), { address: "https://example.org/" }).entries];
      await saveEntries(reader.context, feedId, {
        listed: entries.map(asListed),
        batches: [entries.slice(0, 2), entries.slice(2)],
      });
      for (const post of posts) seen.set(post, { ...seen.get(post), was: { ...post } });
      const stored = await reader.db.selectFrom("entry_view").selectAll().where("account", "=", account).execute();
      expect(stored).toHaveLength(seen.size);
      for (const [{ title, text, link }, known] of seen) {
        const entry = stored.find((entry) => entry.title === title);
        known.id ??= entry?.entryId;
        expect(entry).toMatchObject({ entryId: known.id, content: text, url: `https://example.org${link}` });
      }
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
