"""Runs the manual's shell and Python examples. Its Rust examples run as doctests."""

import doctest
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pages_with("console")
def test_shell_examples(page, tmp_path):
    for block in blocks(page, "console"):
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, *expected = example.replace("\\\n", "").splitlines()
            done = subprocess.run(
                ["bash", "-c", f"exec 2>&1; {command}"],
                capture_output=True,
                stdin=subprocess.DEVNULL,
                encoding="utf-8",
                cwd=tmp_path,
            )
            lines = (r"(.*\n)*" if line == "..." else re.escape(line) + "\n" for line in expected)
            printed = "".join(line + "\n" for line in done.stdout.splitlines())
            assert re.fullmatch("".join(lines), printed), f"$ {command}\n{printed}"


@pages_with("pycon")
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(examples, {}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


@pages_with("rust")
def test_rust_examples_are_doctests(page):
    included = (ROOT / "crates/treewise/src/manual.rs").read_text()
    assert f'"{page.relative_to(ROOT).as_posix()}"' in included


@every_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs, f"{target}#{anchor}"
