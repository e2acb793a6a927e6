import type { Values } from "../engine";
import { CODES } from "./codes";
import { COUNTING } from "./counting";
import { COVER } from "./cover";
import { DEPENDENCIES, ROUTES } from "./graphs";
import type { Page } from "./page";
import { PROBLEMS } from "./problems";

export const GROUPS: Record<string, Page[]> = {
  Codes: CODES,
  Dependencies: DEPENDENCIES,
  Routes: ROUTES,
  Counting: COUNTING,
  Search: [...PROBLEMS, COVER],
};

export const PAGES = Object.values(GROUPS).flat();

/** A value for every field of `page`: the one given if the field can hold it, or else its default. */
export function completed(page: Page, given: Values): Values {
  const entries = page.fields.map(({ name, choices }) => {
    const allowed = choices && Object.keys(choices);
    const value = given[name] ?? "";
    return [name, !allowed || allowed.includes(value) ? value : allowed[0]];
  });
  return Object.fromEntries(entries);
}

/** The values of the fields that are shown. */
export function inForce(page: Page, values: Values): Values {
  const shown = page.fields.filter((field) => field.when?.(values) ?? true);
  return Object.fromEntries(shown.map(({ name }) => [name, values[name] ?? ""]));
}
