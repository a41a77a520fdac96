import type { Page } from "playwright-core";

export interface FoundControl {
  readonly path: string;
  /** The same for the controls of one kind, such as each row's Delete. */
  readonly kind: string;
  /** What destroys comes after the rest, and what signs out comes last. */
  readonly turn: number;
}

/** Runs in the page. It follows every link from the start, or with `here` marks the control of that kind on this page. */
async function search(here?: string): Promise<FoundControl[]> {
  const general = (address: string) => address.replace(/[?#].*/, "").replace(/\/[^/]*\d[^/]*/g, "/:id");
  const controlsOf = (root: Document, path: string) =>
    [...root.querySelectorAll<HTMLButtonElement>("button, input[data-submit]")]
      .filter((control) => !control.disabled && !control.closest("[hidden]"))
      .map((control) => {
        const { form } = control;
        const label = control.matches("input") ? control.name : (control.title || control.textContent || "").trim();
        const action = control.type === "button" ? "" : general(form?.getAttribute("action") ?? path);
        const destroys = control.matches(".danger") || form?.matches("[data-confirm]");
        const turn = action === "/sign-out" ? 3 : action.endsWith("/lock") ? 2 : destroys ? 1 : 0;
        return { control, path, kind: `${label.replace(/\d+/g, "N")} ${action}`.trim(), turn };
      });

  if (here !== undefined) {
    const found = controlsOf(document, location.pathname).filter(({ kind }) => kind === here);
    for (const { control } of found) {
      for (let at = control.closest("details"); at; at = at.parentElement?.closest("details") ?? null) at.open = true;
    }
    const shown = found.filter(({ control }) => control.checkVisibility()).slice(0, 1);
    shown[0]?.control.setAttribute("data-chosen", "");
    return shown.map(({ control: _, ...rest }) => rest);
  }
  const [paths, seen, found] = [["/"], new Set<string>(), [] as FoundControl[]];
  for (const path of paths) {
    const response = await fetch(path, { headers: { Accept: "text/html" } });
    const root = new DOMParser().parseFromString(await response.text(), "text/html");
    found.push(...controlsOf(root, new URL(response.url).pathname).map(({ control: _, ...rest }) => rest));
    for (const link of root.querySelectorAll("a[href^='/']:not([download])")) {
      const href = link.getAttribute("href") ?? "";
      if (!seen.has(general(href))) paths.push(href);
      seen.add(general(href));
    }
  }
  return found;
}

/** Every button, and every control that sends its form, on all the pages that links lead to. */
export const findControls = (page: Page) => page.evaluate(search, undefined);

/** The open page's first control of this kind, if it has one. */
export async function chooseControl(page: Page, kind: string) {
  return (await page.evaluate(search, kind)).length > 0 ? page.locator("[data-chosen]") : undefined;
}
