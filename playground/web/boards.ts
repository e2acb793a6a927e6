// Boards to click. Each only edits the text of a field, which the library reads as it would any other.

import { button, make } from "./dom";
import type { Values } from "./engine";
import { members } from "./pages/page";

/** Larger boards are typed, not clicked. */
const LARGEST_SIDE = 32;

interface Cell {
  text: string;
  name: string;
  className: string;
}

/** Buttons in rows, with one stop for the tab key, among which the arrow keys move. */
class Grid {
  readonly element = make("div", { className: "board", role: "group" });
  #current = 0;
  #columns = 0;

  constructor(label: string) {
    this.element.ariaLabel = label;
    this.element.onkeydown = (event) => {
      const columns = this.#columns;
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
      if (step === undefined) return;
      event.preventDefault();
      (this.element.children[this.#current + step] as HTMLElement | undefined)?.focus();
    };
  }

  show(columns: number, cells: Cell[], onclick: (index: number) => void): void {
    const { element } = this;
    this.#columns = columns;
    element.hidden = cells.length === 0;
    element.style.setProperty("--columns", String(columns));
    if (element.children.length !== cells.length) {
      this.#current = 0;
      element.replaceChildren(...cells.map(() => button("", () => {})));
    }
    const buttons = [...element.children] as HTMLButtonElement[];
    const markCurrent = () => {
      for (const [index, one] of buttons.entries()) one.tabIndex = index === this.#current ? 0 : -1;
    };
    for (const [index, { text, name, className }] of cells.entries()) {
      const onfocus = () => {
        this.#current = index;
        markCurrent();
      };
      const handlers = { onfocus, onclick: () => onclick(index) };
      Object.assign(buttons[index] ?? {}, { textContent: text, ariaLabel: name, className, ...handlers });
    }
    markCurrent();
  }
}

export class QueensBoard {
  #grid = new Grid("Chessboard");
  readonly element = this.#grid.element;

  show(values: Values, edit: (changes: Values) => void): void {
    const size = Number(values.n);
    const side = Number.isInteger(size) && size > 0 && size <= LARGEST_SIDE ? size : 0;
    const [queens, blocked] = [new Set(members(values.place)), new Set(members(values.block))];
    const at = (index: number) => [Math.floor(index / side) + 1, (index % side) + 1] as const;
    const cells = Array.from({ length: side * side }, (_, index): Cell => {
      const [row, column] = at(index);
      const square = `${row}:${column}`;
      const state = queens.has(square) ? "queen" : blocked.has(square) ? "blocked" : "open";
      const className = `square ${state}${(row + column) % 2 ? " dark" : ""}`;
      return { text: "", name: `Row ${row}, column ${column}: ${state}`, className };
    });
    this.#grid.show(side, cells, (index) => {
      const square = at(index).join(":");
      if (queens.delete(square)) blocked.add(square);
      else if (!blocked.delete(square)) queens.add(square);
      edit({ place: [...queens].join(","), block: [...blocked].join(",") });
    });
  }
}

export class TilesBoard {
  #grid = new Grid("Tiles: choose one in line with the blank to slide it");
  readonly element = this.#grid.element;

  show(rows: number[][], edit: (changes: Values) => void): void {
    const columns = rows[0]?.length ?? 0;
    const tiles = Math.max(columns, rows.length) > LARGEST_SIDE ? [] : rows.flat();
    const blank = tiles.indexOf(0);
    /** How far apart the tiles between this one and the blank are, or 0 if it is not in line. */
    const stride = (index: number) => {
      const sameRow = Math.floor(index / columns) === Math.floor(blank / columns);
      return Math.sign(index - blank) * (sameRow ? 1 : index % columns === blank % columns ? columns : 0);
    };
    const cells = tiles.map((tile, index) => ({
      text: tile ? String(tile) : "",
      name: tile ? `Tile ${tile}` : "The blank",
      className: tile ? `tile${stride(index) ? " loose" : ""}` : "blank",
    }));
    this.#grid.show(columns, cells, (index) => {
      const step = stride(index);
      if (!step) return;
      for (let cell = blank; cell !== index; cell += step) tiles[cell] = tiles[cell + step] ?? 0;
      tiles[index] = 0;
      const slid = rows.map((_, row) => tiles.slice(row * columns, (row + 1) * columns));
      this.show(slid, edit);
      edit({ start: slid.map((row) => row.join(" ")).join("/") });
    });
  }
}
