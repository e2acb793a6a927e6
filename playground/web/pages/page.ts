// What describes a page. A new verb needs one of these, and an arm in src/.

import type { Facts, Values } from "../engine";

export interface Field {
  /** Its key in the address, and the name of the library's option. */
  name: string;
  label: string;
  /** `choice` is a row of buttons, `area` takes lines and dropped files. */
  kind: "text" | "area" | "number" | "choice" | "select" | "switch";
  choices?: Record<string, string>;
  placeholder?: string;
  /** Whether it is shown, and so counts. */
  when?: (values: Values) => boolean;
  /** It takes half a row. */
  half?: true;
  /** It is folded away until it has a value. */
  folded?: true;
  /** It offers the names of the nodes. */
  names?: true;
  /** Its lines are prose, and wrap. */
  prose?: true;
}

export interface Page {
  id: string;
  tab: string;
  title: string;
  /** Two or three sentences on the idea and its cost. */
  idea: string;
  fields: Field[];
  board?: "queens" | "tiles";
  /** The page opens on the first. */
  examples: Record<string, Values>;
  /** As in the command. */
  verb(values: Values): string;
  /** What follows `treewise` and the verb. */
  arguments(values: Values, facts: Facts): string[];
  /** A command that must run first. */
  before?(values: Values): string;
  /** An import, and an expression for the answer. */
  python(values: Values, facts: Facts): [string, string];
  /** The file that the command and Python read, and what it holds. */
  file?(values: Values): [string, string];
}

/** `text` as one word of a POSIX shell. */
export function word(text = ""): string {
  return /^[\w.,:/=+%-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** `--name value`, or nothing if `value` is blank. */
export function option(name: string, value = ""): string[] {
  const joint = value.trim().startsWith("-") ? "=" : " ";
  return value.trim() ? [`--${name}${joint}${word(value.trim())}`] : [];
}

export function flag(name: string, value?: string): string[] {
  return value ? [`--${name}`] : [];
}

/** A Python literal. */
export function literal(value: string | string[] = ""): string {
  return Array.isArray(value) ? `[${value.map(literal).join(", ")}]` : JSON.stringify(value);
}

/** A Python call, without the arguments that are missing. */
export function call(name: string, ...given: (string | undefined)[]): string {
  return `${name}(${given.filter(Boolean).join(", ")})`;
}

/** The members of a list with commas. */
export function members(list = ""): string[] {
  return list
    .split(",")
    .map((member) => member.trim())
    .filter(Boolean);
}
