export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Handles an event of any element that matches, now or later, unless an earlier handler has taken it. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element && !event.defaultPrevented) handle(element, event);
  });
}

const preparations = [];

/** Calls `use` for each element that matches: when the page loads, and whenever a part of it is replaced. */
export function each(selector, use) {
  preparations.push([selector, use]);
  for (const element of all(selector)) use(element);
}

export function prepare(root) {
  for (const [selector, use] of preparations) {
    for (const element of [root, ...all(selector, root)]) if (element.matches(selector)) use(element);
  }
}
