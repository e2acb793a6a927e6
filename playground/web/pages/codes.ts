import type { Facts, Values } from "../engine";
import { call, type Field, literal, option, type Page, word } from "./page";

const METHOD: Field[] = [
  {
    name: "method",
    label: "Code",
    kind: "select",
    choices: {
      textbook: "Lighter tree on the left",
      "lower-index-left": "Older tree on the left",
      canonical: "Canonical",
      limited: "Canonical, with a length limit",
    },
  },
  { name: "max_length", label: "Longest word, in bits", kind: "number", when: (v) => v.method === "limited" },
];

const hasWeights = (values: Values) => values.source === "weights";

function source(values: Values): string[] {
  const name = hasWeights(values) ? "weights" : "text";
  const method = values.method === "limited" ? option("max-length", values.max_length) : [`--${values.method}`];
  return [`--${name} ${word(values[name])}`, ...(values.method === "textbook" ? [] : method)];
}

function code(values: Values, facts: Facts): string {
  const limited = values.method === "limited" ? `max_length=${Number(values.max_length)}` : "";
  const method = limited || (values.method === "textbook" ? "" : `method=${literal(values.method)}`);
  const weights = facts.weights.map(([symbol, weight]) => `${literal(symbol)}: ${weight}`);
  return hasWeights(values)
    ? call("Code", `{${weights.join(", ")}}`, method)
    : call("Code.of", literal(values.text), method);
}

const IMPORT = "from treewise.huffman import Code";
const FIBONACCI = "a=1, b=1, c=2, d=3, e=5, f=8, g=13";

export const CODES: Page[] = [
  {
    id: "huffman",
    tab: "Huffman tree",
    title: "Huffman's tree",
    idea: "Give common symbols short words and rare ones long words. Merging the two lightest trees until one is left makes a code that no other prefix code beats. For n symbols that takes O(n log n).",
    fields: [
      { name: "source", label: "Start from", kind: "choice", choices: { text: "A text", weights: "Weights" } },
      { name: "text", label: "Text", kind: "area", prose: true, when: (values) => !hasWeights(values) },
      { name: "weights", label: "Weights", kind: "area", prose: true, placeholder: "a=5, b=2", when: hasWeights },
      ...METHOD,
    ],
    examples: {
      abracadabra: { text: "abracadabra", weights: FIBONACCI, max_length: "3" },
      Sentence: { text: "The quick brown fox jumps over the lazy dog.", weights: FIBONACCI, max_length: "5" },
      Weights: { source: "weights", weights: "a=0.45, b=0.13, c=0.12, d=0.16, e=0.09, f=0.05", max_length: "3" },
      "Length limit": { source: "weights", weights: FIBONACCI, method: "limited", max_length: "4" },
    },
    verb: () => "huffman code",
    arguments: source,
    python: (values, facts) => [IMPORT, code(values, facts)],
  },
  {
    id: "encode",
    tab: "Encoding",
    title: "Encoding a message",
    idea: "Each symbol becomes the way from the root to its leaf: 0 for left and 1 for right. No word starts another, so the words need nothing between them. The time is that of writing the bits.",
    fields: [{ name: "text", label: "Message", kind: "area", prose: true }, ...METHOD],
    examples: {
      mississippi: { text: "mississippi river", max_length: "4" },
      Verse: { text: "to be or not to be, that is the question", max_length: "5" },
      DNA: { text: "AAGATAACAAATAGAAACAATAAG", max_length: "2" },
    },
    verb: () => "huffman encode",
    arguments: source,
    python: (values, facts) => [IMPORT, `${code(values, facts)}.encode(${literal(values.text)})`],
  },
  {
    id: "decode",
    tab: "Decoding",
    title: "Decoding bits",
    idea: "Start at the root and let each bit choose a child. At a leaf, write its symbol and go back to the root. Each bit costs one step, and one wrong bit can change several symbols.",
    fields: [
      { name: "bits", label: "Bits", kind: "area", prose: true },
      { name: "text", label: "Text that the code was made for", kind: "text" },
      ...METHOD,
    ],
    examples: {
      abracadabra: { bits: "0 110 111 0 100 0 101 0 110 111 0", text: "abracadabra", max_length: "3" },
      "A new word": { bits: "1001110110", text: "abracadabra", max_length: "3" },
    },
    verb: () => "huffman decode",
    before: (values) => `treewise huffman code ${source(values).join(" ")} --json > code.json`,
    arguments: (values) => ["--code code.json", `<<< ${word(values.bits)}`],
    python: (values, facts) => [IMPORT, `${code(values, facts)}.decode(${literal(values.bits?.replace(/\s/g, ""))})`],
  },
];
