import type { Values } from "../engine";
import { call, flag, literal, members, option, type Page, word } from "./page";

const QUEENS = "from treewise import queens";
const isListing = (values: Values) => values.verb === "list";

function squares(name: string, list?: string): string {
  const pairs = members(list).map((square) => `(${square.replace(":", ", ")})`);
  return pairs.length > 0 ? `${name}=[${pairs.join(", ")}]` : "";
}

const PUZZLE_FLAGS: Record<string, string[]> = {
  dense: ["--breadth-first dense"],
  hashed: ["--breadth-first hashed"],
  optimal: ["--optimal"],
  quick: ["--quick"],
};

export const PROBLEMS: Page[] = [
  {
    id: "queens",
    tab: "Queens",
    title: "Backtracking for queens",
    idea: "Put one queen in each row, so that none attacks another. Try each square in turn, and where a row has no room, lift the last queen again. Pruning saves most of the nⁿ boards, but the time still grows exponentially.",
    fields: [
      { name: "verb", label: "Solutions", kind: "choice", choices: { list: "List them", count: "Count them" } },
      { name: "n", label: "Queens", kind: "number", half: true },
      { name: "limit", label: "Stop after", kind: "number", placeholder: "all", half: true, when: isListing },
      { name: "unique", label: "Turned and mirrored boards count once", kind: "switch" },
    ],
    examples: {
      "First of six": { n: "6", limit: "1" },
      "All of four": { n: "4" },
      "First of eight": { n: "8", limit: "1" },
      "Count nine": { n: "9", verb: "count" },
    },
    verb: (values) => `queens ${values.verb}`,
    arguments: (values) => [word(values.n?.trim()), ...option("limit", values.limit), ...flag("unique", values.unique)],
    python: (values) => {
      const found = call(
        `queens.${isListing(values) ? "solutions" : "count"}`,
        values.n,
        values.unique && "unique=True",
      );
      if (!isListing(values)) return [QUEENS, found];
      if (!values.limit?.trim()) return [QUEENS, `list(${found})`];
      return [`from itertools import islice\n${QUEENS}`, `list(islice(${found}, ${Number(values.limit)}))`];
    },
  },
  {
    id: "complete",
    tab: "Your board",
    title: "Completing a board",
    idea: "Click a square once for a queen, and twice to block it. The search always fills the line with the fewest open squares, so dead ends show early. The problem is NP-complete, yet few boards are hard.",
    board: "queens",
    fields: [
      { name: "n", label: "Rows", kind: "number" },
      { name: "place", label: "Queens", kind: "text", placeholder: "row:column", half: true },
      { name: "block", label: "Blocked", kind: "text", placeholder: "row:column", half: true },
    ],
    examples: {
      "Two queens": { n: "8", place: "1:3,4:7" },
      Impossible: { n: "6", place: "1:1" },
      "Thirty rows": { n: "30", place: "15:15" },
    },
    verb: () => "queens solve",
    arguments: (values) => [
      word(values.n?.trim()),
      ...["place", "block"].flatMap((name) => option(name, members(values[name]).join(","))),
    ],
    python: (values) => [
      QUEENS,
      call("queens.solve", values.n, squares("queens", values.place), squares("blocked", values.block)),
    ],
  },
  {
    id: "puzzle",
    tab: "Sliding puzzle",
    title: "Sliding puzzles",
    idea: "Each board is a node, and each slide an edge. Breadth-first search finds the fewest moves but must remember every board, 181,440 of them at 3×3. IDA* remembers one path, and prunes by an estimate of the moves left.",
    board: "tiles",
    fields: [
      { name: "start", label: "Start", kind: "text", half: true },
      { name: "goal", label: "Goal", kind: "text", placeholder: "in order", half: true },
      {
        name: "method",
        label: "Search",
        kind: "select",
        choices: {
          auto: "The best for this size",
          dense: "Breadth-first, with an array by rank",
          hashed: "Breadth-first, with a hash table",
          optimal: "Proven shortest, however long it takes",
          quick: "Quick, but not proven shortest",
        },
      },
    ],
    examples: {
      "3×3": { start: "4 1 3/7 2 6/5 8 0" },
      "2×3, by rank": { start: "4 1 3/0 2 5", method: "dense" },
      "4×4": { start: "5 1 2 3/9 6 7 4/13 10 11 8/0 14 15 12" },
      "5×5": { start: "1 7 10 3 4/6 12 2 9 13/11 18 8 5 0/16 17 19 15 14/21 22 23 24 20" },
    },
    verb: () => "puzzle solve",
    arguments: (values) => [
      word(values.start),
      ...option("goal", values.goal),
      ...(PUZZLE_FLAGS[values.method ?? ""] ?? []),
    ],
    python: (values) => {
      const method = { dense: "breadth-first-dense", hashed: "breadth-first" }[values.method ?? ""] ?? values.method;
      const goal = values.goal?.trim() && literal(values.goal);
      const solved = call(
        "puzzle.solve",
        literal(values.start),
        goal,
        method === "auto" ? "" : `method=${literal(method)}`,
      );
      return ["from treewise import puzzle", `${solved}.moves`];
    },
  },
];
