// Every example of every page gives what its command and its Python give.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { completed, inForce, PAGES } from "../web/pages";
import { folder, newTab, saved, shell, text, visit } from "./browser";

const tab = await newTab();
const programs: { folder: string; code: string; printed: string; answer: string; name: string }[] = [];

for (const page of PAGES) {
  test(`${page.id}: each example is the command's page, byte for byte`, async () => {
    for (const [index, [name, example]] of Object.entries(page.examples).entries()) {
      const values = completed(page, example);
      const here = join(folder, `${page.id}-${index}`);
      mkdirSync(here);
      const file = page.file?.(inForce(page, values));
      if (file) writeFileSync(join(here, file[0]), file[1]);
      await visit(tab, page.id, values);
      const printed = shell(`cd '${here}'\n${await text(tab, "#command")} --picture page.html`);
      const expected = readFileSync(join(here, "page.html"), "utf8");
      assert.ok((await saved(tab, "html")) === expected, name);
      const film = JSON.parse(/<script type="application\/json">(.*?)<\/script>/s.exec(expected)?.[1] ?? "");
      const answer = await text(tab, ".tw-answer");
      assert.equal(answer, film.answer.join("\n"), name);
      programs.push({ folder: here, code: await text(tab, "#python"), printed, answer, name: `${page.id}: ${name}` });
    }
  });
}

/** Prints, for each program, the names and numbers in its value, or null for a proven no. */
const RUNNER = `
import json, os, sys, treewise

def atoms(value):
    if isinstance(value, treewise.huffman.Code):
        return [value[symbol] for symbol in value]
    if isinstance(value, (list, tuple)):
        return [atom for member in value for atom in atoms(member)]
    for field in ("preorder", "path", "trail", "walk", "edges", "cycle"):
        if getattr(value, field, None) is not None:
            return atoms(getattr(value, field))
    return [str(value)]

for program in json.load(sys.stdin):
    os.chdir(program["folder"])
    *imports, expression = program["code"].split("\\n")
    exec("\\n".join(imports))
    try:
        print(json.dumps(atoms(eval(expression))))
    except treewise.NoSolution:
        print("null")
`;

const python = process.env.PYTHON ?? "python3";
const skip = spawnSync(python, ["-c", "import treewise"]).status !== 0 && "the package is not installed";

test("each line of Python gives the same answer", { skip }, () => {
  const run = spawnSync(python, ["-c", RUNNER], { input: JSON.stringify(programs), encoding: "utf8" });
  assert.equal(run.status, 0, run.stderr);
  const lines = run.stdout.trimEnd().split("\n");
  assert.equal(lines.length, programs.length);
  for (const [index, { printed, answer, name }] of programs.entries()) {
    const atoms: string[] | null = JSON.parse(lines[index] ?? "");
    if (atoms === null) assert.match(printed, /^(no |cycle|impossible)/i, name);
    let position = 0;
    for (const atom of atoms ?? []) {
      position = answer.indexOf(atom, position) + atom.length;
      assert.ok(position >= atom.length, `${name}: ${atom} of ${atoms} is not in ${answer}`);
    }
  }
});
