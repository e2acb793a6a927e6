import { call, literal, option, type Page } from "./page";

const FILE = "problem.txt";

/** Each way to lay a domino on a board, as the two squares that it covers. */
function dominoes(rows: string, columns: number): string {
  const squares = [...rows].flatMap((row) => Array.from({ length: columns }, (_, column) => row + (column + 1)));
  const options = squares.flatMap((square, index) => {
    const neighbours = [(index + 1) % columns > 0 ? squares[index + 1] : undefined, squares[index + columns]];
    return neighbours.filter(Boolean).map((other) => `${square} ${other}`);
  });
  return `${[squares.join(" "), ...options].join("\n")}\n`;
}

export const COVER: Page = {
  id: "cover",
  tab: "Exact cover",
  title: "Exact cover",
  idea: "Choose options so that each item is covered exactly once: tilings, Sudoku and rosters are all this problem. The search branches on the item with the fewest options left, and hides those that clash. It is NP-complete, but that rule prunes well.",
  fields: [
    { name: "problem", label: "Items, then an option a line", kind: "area" },
    { name: "limit", label: "Stop after", kind: "number", placeholder: "all solutions" },
    { name: "format", label: "Format", kind: "text", placeholder: "dlx or matrix", half: true, folded: true },
    { name: "secondary", label: "Secondary columns", kind: "number", half: true, folded: true },
  ],
  examples: {
    Letters: { problem: "a b c d e f\na d\nb e f\na b\nc e\nc d f\nb f\nd e\n" },
    Shifts: {
      problem: "early late night | van\nearly late van:north\nnight van:south\nnight van:north\nearly\nlate night\n",
    },
    Dominoes: { problem: dominoes("ab", 4) },
  },
  verb: () => "cover list",
  file: (values) => [FILE, values.problem ?? ""],
  arguments: (values) => [FILE, ...["limit", "format", "secondary"].flatMap((name) => option(name, values[name]))],
  python: ({ format, secondary, limit }) => {
    const read = call(
      "Problem.read",
      literal(FILE),
      format && `format=${literal(format)}`,
      secondary && `secondary=${Number(secondary)}`,
    );
    const solutions = call(`${read}.solutions`, limit && `limit=${Number(limit)}`);
    // Python counts options from 0.
    return ["from treewise.cover import Problem", `[[option + 1 for option in found] for found in ${solutions}]`];
  },
};
