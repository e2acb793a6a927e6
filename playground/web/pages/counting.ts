import type { Facts, Values } from "../engine";
import { call, type Field, literal, option, type Page, word } from "./page";

const ITEMS: Field = { name: "items", label: "Items, with commas", kind: "text" };
const isRanking = (values: Values) => values.verb === "rank";
const length = (values: Values) => (values.k?.trim() ? [`-k ${Number(values.k)}`] : []);

/** The import of a class, and the space that it makes. */
function space(name: string, facts: Facts, argument?: string): [string, string] {
  return [`from treewise.combinatorics import ${name}`, call(name, literal(facts.names), argument)];
}

function listed([line, made]: [string, string]): [string, string] {
  return [line, `list(${made})`];
}

export const COUNTING: Page[] = [
  {
    id: "subsets",
    tab: "Subsets",
    title: "Listing subsets",
    idea: "Each subset is one way down a tree of decisions, and each method is another such tree. Walking it depth-first lists all 2ⁿ subsets of n items, at a constant cost for each on average.",
    fields: [
      ITEMS,
      {
        name: "order",
        label: "Method",
        kind: "select",
        choices: {
          "bit-vector": "Bit vector: take or leave each item",
          lexicographic: "Incremental: extend by later items",
          binary: "Binary: count upwards",
          gray: "Gray code: change one item at a time",
        },
      },
    ],
    examples: {
      "Bit vector": { items: "a, b, c" },
      Incremental: { items: "a, b, c, d", order: "lexicographic" },
      Binary: { items: "a, b, c", order: "binary" },
      "Gray code": { items: "a, b, c, d", order: "gray" },
    },
    verb: () => "subsets list",
    arguments: (values) => [...option("items", values.items), ...option("order", values.order)],
    python: (values, facts) => listed(space("Subsets", facts, literal(values.order))),
  },
  {
    id: "arrangements",
    tab: "Orders",
    title: "Combinations and permutations",
    idea: "Fill the first place with each item in turn, and arrange the rest in the same way. Where order does not matter, only later items may follow. There are n! orders of n items, so lists grow fast.",
    fields: [
      ITEMS,
      { name: "family", label: "List", kind: "choice", choices: { permutations: "Orders", combinations: "Choices" } },
      { name: "k", label: "Items in each", kind: "number", placeholder: "all" },
    ],
    examples: {
      "Orders of 3": { items: "a, b, c" },
      "3 of 5": { items: "1, 2, 3, 4, 5", family: "combinations", k: "3" },
      Anagrams: { items: "n, o, o, n" },
    },
    verb: (values) => `${values.family} list`,
    arguments: (values) => [...option("items", values.items), ...length(values)],
    python: (values, facts) => {
      const name = values.family === "combinations" ? "Combinations" : "Permutations";
      return listed(space(name, facts, values.k?.trim() && String(Number(values.k))));
    },
  },
  {
    id: "ranks",
    tab: "Ranks",
    title: "Permutation ranks",
    idea: "The rank of a permutation is its place in the sorted list, counted from 0. Each choice passes over a whole block of that list, so the rank is a number in factorial base. Either way takes one decision for each item, however long the list is.",
    fields: [
      ITEMS,
      { name: "verb", label: "Find", kind: "choice", choices: { rank: "The rank", unrank: "The permutation" } },
      { name: "arrangement", label: "Permutation, with spaces", kind: "text", when: isRanking },
      { name: "rank", label: "Rank", kind: "text", when: (values) => !isRanking(values) },
    ],
    examples: {
      "c a d b": { items: "a, b, c, d", arrangement: "c a d b", rank: "13" },
      "The millionth": {
        items: "0, 1, 2, 3, 4, 5, 6, 7, 8, 9",
        verb: "unrank",
        rank: "999999",
        arrangement: "2 7 8 3 9 1 5 4 6 0",
      },
      banana: { items: "a, a, a, b, n, n", arrangement: "b a n a n a", rank: "34" },
    },
    verb: (values) => `permutations ${values.verb}`,
    arguments: (values, facts) => [
      ...option("items", values.items),
      ...(facts.arrangement.some((item) => item.startsWith("-")) ? ["--"] : []),
      ...(isRanking(values) ? facts.arrangement : [values.rank?.trim()]).map(word),
    ],
    python: (values, facts) => {
      const [line, made] = space("Permutations", facts);
      const asked = isRanking(values) ? `.index(${literal(facts.arrangement)})` : `[${values.rank?.trim()}]`;
      return [line, made + asked];
    },
  },
  {
    id: "sums",
    tab: "Sums",
    title: "Subsets that reach a sum",
    idea: "Which invoices add up to this payment? Take amounts one by one, largest first, and turn back as soon as the rest cannot make the total. The problem is NP-complete, but those bounds cut off most of the 2ⁿ subsets.",
    fields: [
      { name: "amounts", label: "Amounts, with spaces", kind: "area", prose: true },
      { name: "sum", label: "Total", kind: "text", half: true },
      { name: "within", label: "Give or take", kind: "text", placeholder: "0", half: true },
    ],
    examples: {
      Coins: { amounts: "3 5 6 7 9", sum: "15" },
      Invoices: { amounts: "120.25 89.99 310.75 45.01 255.25 64.75", sum: "431" },
    },
    verb: () => "subsets list",
    arguments: (values, facts) => [
      ...option("items", facts.names.join(",")),
      ...["sum", "within"].flatMap((name) => option(name, values[name])),
    ],
    python: ({ sum, within }, facts) => {
      const made = call(
        "SubsetSum",
        `[${facts.names.join(", ")}]`,
        sum?.trim(),
        within?.trim() && `within=${within.trim()}`,
      );
      return listed(["from treewise.combinatorics import SubsetSum", made]);
    },
  },
];
