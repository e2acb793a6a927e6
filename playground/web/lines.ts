// The command and the Python that give the page's answer.

import { button, copy, download, make } from "./dom";
import type { Facts, Values } from "./engine";
import type { Page } from "./pages/page";

function listing(id: string, title: string, text: string): HTMLElement {
  const copier = button("Copy", () => copy(text, title), "link");
  copier.ariaLabel = `Copy: ${title}`;
  return make("div", { className: "listing" }, make("h2", {}, title), copier, make("pre", { id, tabIndex: 0 }, text));
}

export function linesFor(page: Page, values: Values, facts: Facts): HTMLElement[] {
  const command = ["treewise", page.verb(values), ...page.arguments(values, facts)].join(" ");
  const lines = [
    listing("command", "Command", [page.before?.(values), command].filter(Boolean).join("\n")),
    listing("python", "Python", page.python(values, facts).join("\n")),
  ];
  const file = page.file?.(values);
  if (file) {
    const save = button(file[0], () => download(...file), "link");
    lines.push(make("p", { id: "input-file" }, "Both read the input above. Save it as ", save));
  }
  return lines;
}
