// A page's fields, and mistakes shown where they are.

import { button, make } from "./dom";
import type { Facts, Failure, Values } from "./engine";
import type { Field } from "./pages/page";

export interface Listener {
  edit(changes: Values): void;
  open(field: string, file: File): void;
}

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

interface Row {
  field: Field;
  element: HTMLElement;
  /** One, or for a choice one for each value. */
  controls: Control[];
}

function controlsOf({ name, kind, choices = {}, placeholder = "", names, prose }: Field): Control[] {
  const typed = { name, id: `field-${name}`, placeholder, spellcheck: false, autocapitalize: "off" };
  const options = Object.entries(choices);
  switch (kind) {
    case "area":
      return [make("textarea", { ...typed, rows: prose ? 3 : 8, wrap: prose ? "soft" : "off" })];
    case "select":
      return [make("select", { name, id: typed.id }, ...options.map(([value, label]) => new Option(label, value)))];
    case "choice":
      return options.map(([value]) => make("input", { type: "radio", name, value }));
    case "switch":
      return [make("input", { type: "checkbox", name })];
    default: {
      const input = make("input", { ...typed, ...(kind === "number" ? { type: "number", min: "0" } : {}) });
      if (names) input.setAttribute("list", "node-names");
      return [input];
    }
  }
}

function rowOf(field: Field, listener: Listener): Row {
  const controls = controlsOf(field);
  const className = `field ${field.kind}${field.half ? " half" : ""}`;
  if (field.kind === "choice") {
    const labels = controls.map((radio) => make("label", {}, radio, field.choices?.[radio.value] ?? ""));
    const choices = make("div", {}, ...labels);
    return { field, controls, element: make("fieldset", { className }, make("legend", {}, field.label), choices) };
  }
  if (field.kind === "switch") {
    return { field, controls, element: make("div", { className }, make("label", {}, ...controls, field.label)) };
  }
  const element = make("div", { className }, make("label", { htmlFor: `field-${field.name}` }, field.label));
  if (field.kind === "area") {
    const chooser = make("input", { type: "file", hidden: true });
    chooser.oninput = (event) => {
      event.stopPropagation();
      for (const file of chooser.files ?? []) listener.open(field.name, file);
      chooser.value = "";
    };
    element.append(
      button("Open a file…", () => chooser.click(), "link"),
      chooser,
    );
  }
  element.append(...controls);
  return { field, controls, element };
}

export class Form {
  #element: HTMLFormElement;
  #listener: Listener;
  #rows: Row[];
  #names = make("datalist", { id: "node-names" });
  #reading = make("p", { className: "reading" });
  #mistake = make("div", { id: "mistake", role: "alert" });
  #folded = make("details", {}, make("summary", {}, "How the file is read"));

  constructor(element: HTMLFormElement, fields: Field[], board: HTMLElement[], listener: Listener) {
    this.#element = element;
    this.#listener = listener;
    this.#rows = fields.map((field) => rowOf(field, listener));
    const elements = (folded?: true) => this.#rows.filter((row) => row.field.folded === folded).map((r) => r.element);
    this.#folded.append(make("div", { className: "fields" }, ...elements(true)));
    this.#folded.hidden = elements(true).length === 0;
    this.#rows.find((row) => row.field.kind === "area")?.element.append(this.#reading);
    element.replaceChildren(...board, ...elements(), this.#folded, this.#names);
    element.onsubmit = (event) => event.preventDefault();
    let replacesAll = false;
    element.onbeforeinput = ({ target }) => {
      const area = target instanceof HTMLTextAreaElement ? target : null;
      replacesAll = area !== null && area.selectionEnd - area.selectionStart === area.value.length;
    };
    element.oninput = ({ target }) => {
      const { name, value, type, checked } = target as HTMLInputElement;
      // A new text is not read by the options of the old one.
      const forgotten = replacesAll && type === "textarea" ? this.readingDefaults() : {};
      listener.edit({ ...forgotten, [name]: type !== "checkbox" || checked ? value : "" });
    };
  }

  readingDefaults(): Values {
    return Object.fromEntries(this.#rows.filter((row) => row.field.folded).map((row) => [row.field.name, ""]));
  }

  /** The field that takes a dropped file, if one is shown. */
  dropTarget(): string | undefined {
    return this.#rows.find((row) => row.field.kind === "area" && !row.element.hidden)?.field.name;
  }

  show(values: Values): void {
    for (const { field, element, controls } of this.#rows) {
      const value = values[field.name] ?? "";
      element.hidden = !(field.when?.(values) ?? true);
      for (const control of controls) {
        if (field.kind === "choice" || field.kind === "switch") {
          (control as HTMLInputElement).checked = field.kind === "switch" ? value !== "" : control.value === value;
        } else if (control.value !== value) {
          control.value = value;
        }
      }
      if (field.folded && field.name !== "file" && value) this.#folded.open = true;
    }
  }

  showOutcome(facts: Facts, failure: Failure | null): void {
    this.#reading.textContent = facts.reading && `Read as ${facts.reading}`;
    this.#names.replaceChildren(...facts.names.map((name) => new Option(name)));
    for (const control of this.#rows.flatMap((row) => row.controls)) {
      control.ariaInvalid = null;
      control.removeAttribute("aria-describedby");
      control.style.removeProperty("--wrong-line");
    }
    if (failure) this.#showMistake(failure);
    else this.#mistake.remove();
  }

  #showMistake({ field, message, line, remedies }: Failure): void {
    const row = this.#rows.find((one) => one.field.name === field);
    const offers = remedies.flatMap(([purpose, name, value]) => {
      const target = this.#rows.find((one) => one.field.name === name && !one.element.hidden);
      if (!target) return [];
      const setting = value && target.field.kind !== "switch" ? `: ${value}` : "";
      const apply = () => {
        this.#folded.open ||= target.field.folded === true;
        if (value === null) target.controls[0]?.focus();
        else this.#listener.edit({ [name]: value });
      };
      return [make("p", {}, `${sentence(purpose)}: `, button(target.field.label + setting, apply))];
    });
    this.#mistake.replaceChildren(make("p", {}, sentence(message)), ...offers);
    const pair = row?.field.half && this.#rows.filter((one) => one.field.half && one.field.folded === row.field.folded);
    const above = pair ? (pair[pair.indexOf(row) | 1] ?? row) : row;
    if (above) above.element.after(this.#mistake);
    else this.#element.prepend(this.#mistake);
    this.#folded.open ||= row?.field.folded === true;
    for (const control of row?.controls ?? []) {
      control.ariaInvalid = "true";
      control.setAttribute("aria-describedby", "mistake");
      if (line === null || !(control instanceof HTMLTextAreaElement) || row?.field.prose) continue;
      control.style.setProperty("--wrong-line", String(line - 1));
      if (document.activeElement !== control) {
        control.scrollTop = (line - 3) * Number.parseFloat(getComputedStyle(control).lineHeight);
      }
    }
  }
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
