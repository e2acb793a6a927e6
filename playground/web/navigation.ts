// The links to the pages, and the address, which holds a page's input and step.

import { byId, make } from "./dom";
import type { Values } from "./engine";
import { GROUPS, PAGES } from "./pages";
import type { Page } from "./pages/page";

/** Browsers and mail programs cut longer addresses. */
const LONGEST_ADDRESS = 60_000;

export interface Address {
  page: Page;
  /** Null if it has no input. */
  values: Values | null;
  /** From 0. The result is past every step. */
  step: number;
}

export const RESULT = Number.MAX_SAFE_INTEGER;

export function readAddress(): Address {
  const [id, ...query] = location.hash.slice(1).split("?");
  const { step, ...values } = Object.fromEntries(new URLSearchParams(query.join("?")));
  return {
    page: PAGES.find((page) => page.id === id) ?? (PAGES[0] as Page),
    values: Object.keys(values).length > 0 ? values : null,
    step: step ? Number(step) - 1 : RESULT,
  };
}

/** The part of the address for this input, or null if it is too long. */
export function queryFor(values: Values): string | null {
  const entries = Object.entries(values).filter(([, value], index) => value || index === 0);
  const query = new URLSearchParams(entries).toString();
  return query.length > LONGEST_ADDRESS ? null : query;
}

export function showNavigation(current: Page): void {
  const link = (label: string, page: Page | undefined, isCurrent: boolean) =>
    make("a", { href: `#${page?.id}`, ariaCurrent: isCurrent ? "page" : null }, label);
  const groups = Object.entries(GROUPS);
  const siblings = groups.find(([, pages]) => pages.includes(current))?.[1] ?? [];
  const focused = document.activeElement?.closest("nav");
  byId("groups").replaceChildren(...groups.map(([name, pages]) => link(name, pages[0], pages === siblings)));
  byId("tabs").replaceChildren(...siblings.map((page) => link(page.tab, page, page === current)));
  focused?.querySelector<HTMLElement>("[aria-current]")?.focus();

  const picker = byId<HTMLSelectElement>("picker");
  const options = (pages: Page[]) => pages.map((page) => new Option(page.title, page.id));
  picker.replaceChildren(...groups.map(([label, pages]) => make("optgroup", { label }, ...options(pages))));
  picker.value = current.id;
  picker.onchange = () => location.assign(`#${picker.value}`);
}
