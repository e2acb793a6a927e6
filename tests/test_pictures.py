"""Every picture and page holds the whole answer of its command."""

import json
import random
import re
import subprocess
from xml.etree import ElementTree

import pytest

from treewise import Error, graph


def pairs(nodes, edges, *, acyclic):
    chance = random.Random(nodes)
    ends = {(chance.randrange(node), node) for node in range(1, nodes)}
    while len(ends) < edges:
        pair = chance.sample(range(nodes), 2)
        ends.add(tuple(sorted(pair) if acyclic else pair))
    return "".join(f"m{tail} m{head}\n" for tail, head in sorted(ends))


def ring(nodes):
    return "".join(f"m{node} m{(node + 1) % nodes}\n" for node in range(nodes))


PANGRAM = "The quick brown fox jumps over the lazy dog, 1234567890 times! " * 12
NAMES, NUMBERS = r"m\d+", r"\d+"
# The arguments, the input, and the pattern of the words that make the answer.
JOBS = [
    (f"graph {verb}", text, NAMES)
    for nodes, edges in [(60, 145), (300, 420)]
    for verb, text in [
        ("order", pairs(nodes, edges, acyclic=True)),
        ("order --smallest-first", pairs(nodes, edges, acyclic=True)),
        ("order", ring(nodes)),
        ("layers", pairs(nodes, edges, acyclic=True)),
        ("cycles", ring(nodes)),
        ("cut", pairs(nodes, edges, acyclic=False)),
        ("reduce", pairs(nodes, edges, acyclic=True)),
        ("critical", pairs(nodes, edges, acyclic=True)),
        (f"check --forbid m0:m{nodes - 1}", ring(nodes)),
        ("dfs", pairs(nodes, edges, acyclic=False)),
        ("bfs", pairs(nodes, edges, acyclic=False)),
        (f"path --from m0 --to m{nodes - 1}", ring(nodes)),
        ("euler", ring(nodes)),
        ("euler --reverse", ring(nodes)),
        ("postman --undirected", pairs(nodes, edges, acyclic=True)),
    ]
] + [
    ("huffman code", PANGRAM, r"(?<![\d'])[01]{2,}"),
    ("huffman code --max-length 6", PANGRAM, r"(?<![\d'])[01]{2,}"),
    ("huffman encode", PANGRAM, r"[01]"),
    ("subsets list -n 9", "", NUMBERS),
    ("combinations list -n 12 -k 4", "", NUMBERS),
    ("permutations list -n 6", "", NUMBERS),
    (f"permutations unrank -n 80 {10**100}", "", NUMBERS),
    ("permutations rank " + " ".join(map(str, range(80, 0, -1))), "", r"\d"),
    ("queens count 6 --unique", "", NUMBERS),
    ("queens count 13", "", NUMBERS),
    ("queens list 8 --unique", "", NUMBERS),
    ("queens solve 100", "", NUMBERS),
    ("queens check", "1 3 2 4", r"\d:\d"),
    ("puzzle solve 867254301", "", r"[UDLR]{9,}"),
]


def run(arguments, stdin=""):
    done = subprocess.run(["treewise", *arguments], input=stdin, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def film(page):
    return json.loads(re.search(r'<script type="application/json">(.*?)</script>', page, re.S)[1])


def holds_in_order(text, words, pattern):
    found = iter(re.findall(pattern, text))
    return all(word in found for word in words)


@pytest.mark.parametrize(("arguments", "stdin", "pattern"), JOBS, ids=[job[0][:30] for job in JOBS])
def test_a_page_holds_the_whole_answer(tmp_path, arguments, stdin, pattern):
    path = tmp_path / "steps.html"
    printed = run([*arguments.split(), "--picture", path], stdin)
    if arguments.startswith("huffman code"):
        printed = " ".join(re.findall(r" ([01]+)\n", printed))
    elif arguments == "graph cycles":
        printed = printed.splitlines()[0]
    words = re.findall(pattern, printed)
    page = path.read_text(encoding="utf-8")
    steps = film(page)
    assert words and holds_in_order("\n".join(steps["answer"]), words, pattern)

    # The page's still picture is the SVG file.
    still = ElementTree.fromstring(re.search(r"<svg xmlns.*?</svg>", page, re.S)[0])
    drawn = "".join("".join(still.itertext()).split())
    assert "".join("".join(steps["answer"]).split()) in drawn

    lines = range(1, len(steps["pseudocode"]) + 1)
    assert all(frame["line"] in lines and frame["cost"] for frame in steps["frames"][:-1])
    captions = " ".join(frame["caption"] for frame in steps["frames"])
    assert not re.search(r"\b(white|gr[ae]y|black|orange|blue|red|yellow)\b", captions)


def test_a_decoded_message_is_whole(tmp_path):
    code, path = tmp_path / "code.json", tmp_path / "steps.html"
    code.write_text(run(["huffman", "code", "--json"], PANGRAM))
    bits = run(["huffman", "encode"], PANGRAM)
    run(["huffman", "decode", "--code", code, "--picture", path], bits)
    assert film(path.read_text(encoding="utf-8"))["answer"] == [PANGRAM]


def test_a_saved_picture_never_replaces_its_input(tmp_path):
    path = tmp_path / "modules.dot"
    path.write_text("digraph { a -> b }")
    with pytest.raises(Error, match="would replace"):
        graph.order(graph.read(path)).explain().save(path)
    assert path.read_text() == "digraph { a -> b }"
