import type { Values } from "../engine";
import { call, type Field, flag, literal, members, option, type Page, word } from "./page";

const GRAPH: Field = {
  name: "graph",
  label: "Graph",
  kind: "area",
  placeholder: "An edge a line, or drop a CSV, DOT, JSON or other graph file",
};
const UNDIRECTED: Field = { name: "undirected", label: "Edges lead both ways", kind: "switch" };
const FROM: Field = { name: "from", label: "Start at", kind: "text", names: true, placeholder: "anywhere" };
const ENDS: Field[] = [
  { name: "from", label: "From", kind: "text", names: true, half: true },
  { name: "to", label: "To", kind: "text", names: true, half: true },
];

/** The options of the reader. A remedy that it offers sets one of them. */
const READING: Field[] = [
  { name: "file", label: "File name", kind: "text", placeholder: "graph.txt", half: true, folded: true },
  { name: "format", label: "Format", kind: "text", placeholder: "detected", half: true, folded: true },
  { name: "columns", label: "Columns", kind: "text", placeholder: "from,to", half: true, folded: true },
  { name: "skip", label: "Lines to skip", kind: "number", half: true, folded: true },
  { name: "drop", label: "Leave out", kind: "text", placeholder: "key=value", half: true, folded: true },
  { name: "names", label: "Name nodes by", kind: "text", placeholder: "id or label", half: true, folded: true },
  { name: "weight", label: "Weights from", kind: "text", placeholder: "a column", folded: true },
  { name: "unweighted", label: "Ignore weights", kind: "switch", folded: true },
  { name: "dev", label: "Keep dev dependencies", kind: "switch", folded: true },
];

/** The fields that follow a graph of the reader's own to other pages. */
export const GRAPH_FIELDS = [GRAPH, UNDIRECTED, ...READING].map((field) => field.name);

const fileName = (values: Values) => values.file?.trim() || "graph.txt";

function keyword(name: string, value = ""): string {
  return value.trim() && `${name}=${literal(value.trim())}`;
}

type Parts = Pick<Page, "id" | "tab" | "title" | "idea" | "fields" | "examples"> & { weighted?: true };

function graphPage({ weighted, ...parts }: Parts): Page {
  const verb = (values: Values) => values.verb || parts.id;
  return {
    ...parts,
    fields: [GRAPH, ...parts.fields, ...READING],
    verb: (values) => `graph ${verb(values)}`,
    file: (values) => [fileName(values), values.graph ?? ""],
    arguments: (values) => [
      word(fileName(values).replace(/^-/, "./-")),
      ...["from", "to", "format", "columns", "skip", "names"].flatMap((name) => option(name, values[name])),
      ...(values.unweighted ? ["--unweighted"] : option("weight", values.weight)),
      ...members(values.drop).flatMap((rule) => option("drop", rule)),
      ...["undirected", "dev", "reachable"].flatMap((name) => flag(name, values[name])),
    ],
    python: (values) => {
      const unweighted = values.unweighted || !weighted;
      const isStreets = parts.id === "postman";
      const read = call(
        isStreets ? "graph.Streets" : "graph.read",
        literal(fileName(values)),
        ...["format", "names"].map((name) => keyword(name, values[name])),
        values.columns && `columns=(${members(values.columns).map(literal).join(", ")})`,
        values.skip && `skip=${Number(values.skip)}`,
        values.drop && `drop=${literal(members(values.drop))}`,
        unweighted ? (isStreets ? "weight=None" : "weighted=False") : keyword("weight", values.weight),
        ...["undirected", "dev"].map((name) => values[name] && `${name}=True`),
      );
      const ends = [values.from, values.to].map((name) => name?.trim() && literal(name.trim()));
      return [
        "from treewise import graph",
        call(`graph.${verb(values)}`, read, ...ends, values.reachable && "reachable=True"),
      ];
    },
  };
}

/** An edge a line, from edges with commas between them. */
const lines = (edges: string) => `${edges.replaceAll(", ", "\n")}\n`;

const MODULES = lines("app api, app ui, api auth, auth db, db config, config auth, ui api, api db, ui theme, theme ui");
const CLOTHES = lines("shirt tie, tie jacket, shirt belt, belt jacket, trousers belt, trousers shoes, socks shoes");
const COURSES = `digraph {
  Logic -> Algorithms -> Compilers
  Programming -> Algorithms -> Learning
  Programming -> Systems -> Compilers
  Systems -> Networks
  Calculus -> Probability -> Learning
  Probability -> Networks
}
`;
const IMPORTS = `from,to,weight
views,models,9
views,forms,4
forms,models,6
models,signals,2
signals,tasks,5
tasks,models,7
tasks,mail,3
mail,views,1
forms,views,1
`;
const TASKS = `task,duration,depends on
plans,3,
permit,4,plans
walls,6,permit
roof,3,walls
wiring,2,walls
windows,5,plans
paint,2,"wiring,windows"
move,1,"roof,paint"
`;
const STREETS = `from,to,weight\n${lines("a,b,4, b,c,3, a,d,2, b,e,5, c,f,2, d,e,3, e,f,6, d,g,4, e,h,1, f,i,3, g,h,2, h,i,4")}`;
const FRIENDS = lines("Ana Bo, Ana Cy, Ana Di, Bo Eli, Cy Eli, Cy Fay, Di Fay, Eli Gus, Fay Hal, Gus Ivy, Hal Ivy");
const HOUSE = lines("a b, b c, c d, d a, a c, b d, c e, d e");
const BRIDGES = lines("North Island, North Island, South Island, South Island, North East, South East, Island East");

/** The edges of a square grid of crossings. */
function grid(side: number): string {
  const name = (cell: number) => `${"abcdefghij"[Math.floor(cell / side)]}${(cell % side) + 1}`;
  const edges = Array.from({ length: side * side }, (_, cell) => [
    (cell + 1) % side > 0 ? `${name(cell)} ${name(cell + 1)}\n` : "",
    cell + side < side * side ? `${name(cell)} ${name(cell + side)}\n` : "",
  ]);
  return edges.flat().join("");
}

export const DEPENDENCIES: Page[] = [
  graphPage({
    id: "dfs",
    tab: "Depth-first",
    title: "Depth-first search",
    idea: "Follow edges as far as they lead to new nodes, and back up only at a dead end. The stack is the way back, so an edge into it closes a cycle. Each node and edge is met once: O(nodes + edges).",
    fields: [FROM, UNDIRECTED],
    examples: {
      Modules: { graph: MODULES },
      Courses: { graph: COURSES },
      Friends: { graph: FRIENDS, undirected: "on", from: "Ana" },
    },
  }),
  graphPage({
    id: "order",
    tab: "Order",
    title: "Topological order",
    idea: "Place a node that waits for nothing, drop its edges, and repeat. This is Kahn's algorithm: if nodes are left and none is ready, a cycle is in the way. It takes O(nodes + edges).",
    fields: [{ name: "verb", label: "Find", kind: "choice", choices: { order: "One order", layers: "Layers" } }],
    examples: {
      "Getting dressed": { graph: CLOTHES },
      Courses: { graph: COURSES, verb: "layers" },
      "No order": { graph: MODULES },
    },
  }),
  graphPage({
    id: "cycles",
    tab: "Cycles",
    title: "Finding cycles",
    idea: "A depth-first search meets a cycle wherever an edge leads back into its stack. Nodes that all lead to one another form a group, a strongly connected component. Finding the groups takes O(nodes + edges); then each gets its shortest cycle.",
    fields: [UNDIRECTED],
    examples: { Modules: { graph: MODULES }, Imports: { graph: IMPORTS }, None: { graph: COURSES } },
  }),
  graphPage({
    id: "cut",
    tab: "Cuts",
    title: "Cutting every cycle",
    idea: "Which edges are the cheapest to remove so that no cycle is left? This minimum feedback arc set is NP-hard, so the search can take exponential time. It keeps a lower bound, and says whether its cut is proven cheapest.",
    fields: [UNDIRECTED],
    weighted: true,
    examples: {
      Imports: { graph: IMPORTS },
      Modules: { graph: MODULES },
      Streets: { graph: STREETS, undirected: "on" },
    },
  }),
  graphPage({
    id: "reduce",
    tab: "Reduction",
    title: "Transitive reduction",
    idea: "An edge says nothing new if a longer path joins the same two nodes. Dropping all such edges leaves the simplest picture of the same order. It takes O(nodes × edges) at worst, and bit sets make that quick.",
    fields: [],
    examples: {
      Divisors: { graph: lines("1 2, 1 3, 1 4, 1 6, 1 12, 2 4, 2 6, 2 12, 3 6, 3 12, 4 12, 6 12") },
      Modules: { graph: MODULES },
    },
  }),
  graphPage({
    id: "critical",
    tab: "Schedule",
    title: "The critical path",
    idea: "Start each task as soon as all that it waits for are done. The longest chain then sets the length of the whole, and other tasks have slack. One pass in topological order and one back find it all, in O(tasks + edges).",
    fields: [],
    weighted: true,
    examples: { "A house": { graph: TASKS }, "Getting dressed": { graph: CLOTHES } },
  }),
];

export const ROUTES: Page[] = [
  graphPage({
    id: "bfs",
    tab: "Breadth-first",
    title: "Breadth-first search",
    idea: "Visit everything one edge away, then everything two edges away, and so on. A queue keeps that order, so each node is first reached by a way with the fewest edges. It takes O(nodes + edges).",
    fields: [FROM, UNDIRECTED],
    examples: {
      Friends: { graph: FRIENDS, undirected: "on", from: "Ana" },
      Modules: { graph: MODULES, from: "app" },
      "100 nodes": { graph: grid(10), undirected: "on", from: "a1" },
    },
  }),
  graphPage({
    id: "path",
    tab: "Shortest path",
    title: "Shortest paths",
    idea: "Always take the nearest node in the queue: no later way to it can be shorter. Its edges may then bring other nodes nearer. This is Dijkstra's algorithm, in O(edges log edges).",
    fields: [...ENDS, UNDIRECTED],
    weighted: true,
    examples: {
      Streets: { graph: STREETS, undirected: "on", from: "a", to: "i" },
      Friends: { graph: FRIENDS, undirected: "on", from: "Bo", to: "Hal" },
      "No way": { graph: MODULES, from: "api", to: "theme" },
    },
  }),
  graphPage({
    id: "euler",
    tab: "Euler trail",
    title: "Euler trails",
    idea: "Can a graph be drawn without lifting the pen or repeating an edge? Only if it is connected and at most two nodes are odd. Hierholzer's walk goes on until it is stuck, and fits in the detours as it backs up, in O(edges).",
    fields: [FROM, UNDIRECTED],
    examples: {
      House: { graph: HOUSE, undirected: "on" },
      Königsberg: { graph: BRIDGES, undirected: "on" },
      "De Bruijn": { graph: lines("00 00, 00 01, 01 10, 01 11, 10 00, 10 01, 11 10, 11 11") },
    },
  }),
  graphPage({
    id: "postman",
    tab: "Postman",
    title: "The postman's walk",
    idea: "Walk every street and come home, as briefly as can be. Odd crossings force some streets to be walked twice, and the cheapest pairing of them says which. That matching takes polynomial time; an Euler circuit does the rest.",
    fields: [FROM, UNDIRECTED, { name: "reachable", label: "Cover only what can be reached", kind: "switch" }],
    weighted: true,
    examples: {
      Streets: { graph: STREETS, undirected: "on" },
      Königsberg: { graph: BRIDGES, undirected: "on" },
      Blocks: { graph: grid(4), undirected: "on" },
    },
  }),
];
