"""Small inputs that have regions, or tell what their branches mean."""

import json
import os
from pathlib import Path

from site_support import page
from support import covfold, run, write


def place(source, text, occurrence=0):
    """Istanbul's range of some text of one line, in UTF-16 units."""
    start = -1
    for _ in range(occurrence + 1):
        start = source.index(text, start + 1)

    def position(offset):
        line = source[:offset].split("\n")
        return {"line": len(line), "column": len(line[-1].encode("utf-16-le")) // 2}

    return {"start": position(start), "end": position(start + len(text))}


def istanbul(source, statements, branches=(), name="a.json"):
    """Statements are (text, count), and branches (type, text, [(text or None, count), ...])."""
    write("a.js", source)
    nowhere = {"start": {}, "end": {}}
    file = {
        "path": "a.js",
        "statementMap": {n: place(source, text) for n, (text, _) in enumerate(statements)},
        "s": {n: count for n, (_, count) in enumerate(statements)},
        "branchMap": {
            n: {
                "type": kind,
                "loc": place(source, text),
                "locations": [place(source, arm) if arm else nowhere for arm, _ in arms],
            }
            for n, (kind, text, arms) in enumerate(branches)
        },
        "b": {n: [count for _, count in arms] for n, (_, _, arms) in enumerate(branches)},
        "fnMap": {},
        "f": {},
    }
    return write(name, json.dumps({"a.js": file}))


def run_by_llvm(name, source, *flags):
    """Builds and runs a program. Returns the arguments that capture it."""
    os.makedirs("build", exist_ok=True)
    write(name, source)
    run("clang", "-fprofile-instr-generate", "-fcoverage-mapping", *flags, name, "-o", "build/p")
    run("build/p", env={"LLVM_PROFILE_FILE": "build/p.profraw"}, status=None)
    return ["--capture", "build"]


def shortfalls(*arguments):
    """The lines that --show-missed gives for what is partly covered."""
    text = covfold("summary", "--show-missed", *arguments).stdout
    return text.partition("\nPartly covered lines:\n")[2].split("\n\n")[0].splitlines()


def source_page(name):
    (path,) = Path("site").rglob(f"{name}.gcov.html")
    return page(str(path.relative_to("site")))


def marked(soup, selector="u"):
    """The text of the marks, by line."""
    rows = {int(row["id"][1:]): row.select(selector) for row in soup.select("main li")}
    return {line: [mark.text for mark in marks] for line, marks in rows.items() if marks}
