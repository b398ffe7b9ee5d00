"""What the tests of capture share: small builds, stand-ins for gcov, and lcov as a reference."""

import os
import shutil
import tarfile
from collections import Counter
from pathlib import Path

import pytest
from support import covfold, debian_lcov, run, write

NO_TOOLS = {"PATH": "/nonexistent"}

needs_clang = pytest.mark.skipif(
    not (shutil.which("clang") and shutil.which("llvm-cov")), reason="clang is not installed"
)

PROGRAM = """\
int never(void)
{
    return 7;
}
int main(int argc, char **argv)
{
    int sum = 0;
    for (int i = 0; i < 3; i++)
        sum += i;
    if (argc > 1)
        return never();
    return sum - 3;
}
"""
# What GCC counts in one run of PROGRAM.
LINES = {1: 0, 3: 0, 5: 1, 7: 1, 8: 4, 9: 3, 10: 1, 11: 0, 12: 1}


def build(name="p", directory=".", source=None, compiler="gcc", runs=1, text=PROGRAM, flags=()):
    """Compiles `source`, as seen from `directory`, to NAME.o there, links it and runs it."""
    source = source or f"./{name}.c"
    Path(directory).mkdir(parents=True, exist_ok=True)
    write(os.path.normpath(Path(directory) / source), text)
    run(compiler, "--coverage", *flags, "-c", source, "-o", f"./{name}.o", cwd=directory)
    run(compiler, "--coverage", f"./{name}.o", "-o", "program", cwd=directory)
    for _ in range(runs):
        run("./program", cwd=directory)


def unpack(archive):
    with tarfile.open(archive) as tar:
        for entry in tar:
            write(entry.name, tar.extractfile(entry).read())


def script(path, body):
    write(path, f"#!/bin/sh\n{body}\n").chmod(0o755)
    return f"./{path}"


def fake_gcov(body, real="gcov"):
    """A gcov that answers --help as `real` does, and otherwise runs `body`."""
    return script("fake-gcov", f'case "$*" in *--help*) exec {real} --help;; esac\n{body}')


class Source:
    """The records of one source file, summed over sections."""

    def __init__(self):
        self.lines, self.starts, self.calls, self.branches = {}, {}, Counter(), {}

    def __eq__(self, other):
        return vars(self) == vars(other)

    def __repr__(self):
        return repr(vars(self))


def parse(text):
    """Maps paths, relative to the working directory if below it, to their Source."""
    sources = {}
    for record in text.split("\n"):
        tag, _, value = record.partition(":")
        fields = value.split(",")
        if tag == "SF":
            source = sources.setdefault(value.removeprefix(f"{Path.cwd()}/"), Source())
        elif tag == "DA":
            source.lines[int(fields[0])] = source.lines.get(int(fields[0]), 0) + int(fields[1])
        elif tag == "FN":
            source.starts[fields[-1]] = int(fields[0])
        elif tag == "FNDA":
            source.calls[fields[1]] += int(fields[0])
        elif tag == "BRDA":
            key = (int(fields[0]), int(fields[1].lstrip("ef")), int(fields[2]))
            before = source.branches.setdefault(key, None)
            if fields[3] != "-":
                source.branches[key] = (before or 0) + int(fields[3])
    return sources


def capture(*arguments, **options):
    """Captures, expecting no message but the note about external sources."""
    result = covfold("capture", "-q", *arguments, **options)
    assert [line for line in result.stderr.splitlines() if "outside the project" not in line] == []
    return parse(result.stdout)


def capture_as_lcov(*arguments):
    return parse(covfold("geninfo", "-q", "--branch-coverage", "-o", "-", *arguments).stdout)


def capture_with_lcov(*arguments):
    geninfo = debian_lcov("geninfo")
    run(geninfo, "--rc", "lcov_branch_coverage=1", "--no-markers", "-o", "ref.info", *arguments)
    return parse(Path("ref.info").read_text())
