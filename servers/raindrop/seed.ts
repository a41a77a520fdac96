import type { ExtensionContext } from "toolwright/runtime";
import type { ParsedEntry } from "./feed/parse-feed.js";
import { asListed } from "./store/listed-entry.js";
import { markEntry } from "./store/marks.js";
import { saveEntries } from "./store/save-entries.js";
import { addSubscription } from "./store/subscriptions.js";
import { writeStep } from "./store/write-step.js";

const TEXTS = [
  "Release notes",
  "Crème brûlée, STRASSE and Straße",
  "今日要闻：天气晴朗",
  "Families 👨‍👩‍👧 and flags 🇳🇿",
  `100% "quoted" _under_ \\back\\ 'single' <b>tags</b>`,
  "مرحبا بالعالم",
  "İstanbul ΟΔΥΣΣΕΥΣ",
];

/** Past every clip in the spec, with a character of two code units on each side of each cut. */
const LONG = { title: "𝒯".repeat(600), summary: "🌧".repeat(2100), content: "雨🌧".repeat(17_000) };

/**
 * The conformance suite's rows. All accounts share one feed, with marks of their own, and each has two more to itself,
 * of which one is empty.
 */
export async function seed(context: ExtensionContext, accounts: readonly string[]): Promise<void> {
  for (const [place, account] of accounts.entries()) {
    for (const [name, size] of [
      ["shared", 24],
      [`own-${place}`, 8],
      [`empty-${place}`, 0],
    ] as const) {
      // A file is on no schedule, so a server under test fetches nothing.
      const source = {
        address: `file:///seed/${name}`,
        name: `${name} ${size === 0 ? LONG.title : TEXTS[size % TEXTS.length]}`,
      };
      const standing = await writeStep(context, (db) => addSubscription(db, account, source, context.now()));
      if (standing.is !== "added") continue;
      const entries = sample(name, size);
      await saveEntries(context, standing.feedId, { listed: entries.map(asListed), batches: [entries] });
    }
    await writeStep(context, async (db) => {
      const entries = await db
        .selectFrom("marks")
        .select("entryId")
        .where("account", "=", account)
        .orderBy("entryId")
        .execute();
      for (const [index, { entryId }] of entries.entries()) {
        await markEntry(db, account, entryId, {
          isRead: (index + place) % 2 === 0,
          isStarred: (index + place) % 3 === 0,
        });
      }
    });
  }
}

function sample(name: string, size: number): ParsedEntry[] {
  return Array.from({ length: size }, (_, index): ParsedEntry => {
    const text = (shift: number): string => TEXTS[(index + shift) % TEXTS.length] ?? "";
    return {
      identity: String(index),
      title: `${text(0)} (${name} ${index})`,
      summary: index % 5 === 4 ? "" : text(1),
      content: `${text(2)}\n\n${text(3)}`,
      url: index % 4 === 3 ? null : `https://${name}.invalid/${index}?a=1&b=2`,
      author: index % 3 === 2 ? null : text(4),
      // Three entries to a date, and some with none.
      publishedAt: index % 7 === 6 ? null : new Date(Date.UTC(2024, 1, 29 - Math.floor(index / 3))).toISOString(),
      ...(index === 1 && LONG),
    };
  });
}
