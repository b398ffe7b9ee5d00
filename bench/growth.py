"""How covfold's CPU time grows when one thing about its input grows tenfold.

Each axis makes its files in the working directory, at a size, and returns covfold's arguments.
"""

import os
import re
import resource
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

GROWTH = 10
MOST_TIMES_AS_LONG = 20  # sorting and the processor's caches take some of the difference


@dataclass
class Axis:
    name: str
    size: int
    make: Callable[[int], str]


AXES: list[Axis] = []


def axis(name: str, size: int) -> Callable[[Callable[[int], str]], None]:
    return lambda make: AXES.append(Axis(name, size, make))


def write(path: str, parts: Iterable[str]) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(parts))


def section(path: str, records: Iterable[str] = ("DA:1,1", "DA:2,0"), test: str = "") -> str:
    return "\n".join([f"TN:{test}", f"SF:{path}", *records, "end_of_record\n"])


def code(number: int) -> list[str]:
    return [f"int f{number}(void) {{\n", f"    return {number};\n", "}\n"]


def function_records(count: int) -> Iterator[str]:
    """For a source that is code() so many times."""
    for i in range(count):
        yield f"FN:{3 * i + 1},{3 * i + 3},f{i}\nFNDA:{i % 2},f{i}\nDA:{3 * i + 2},{i % 2}"


def replacement(path: str, old: list[str], new: list[str]) -> str:
    head = f"--- a/{path}\n+++ b/{path}\n@@ -1,{len(old)} +1,{len(new)} @@\n"
    return "".join([head, *("-" + line for line in old), *("+" + line for line in new)])


def measured_tree(paths: list[str]) -> None:
    for i, path in enumerate(paths):
        write(path, code(i))
    write("a.info", map(section, paths))


def rewritten_file(functions: int) -> None:
    new = [line for i in range(functions) for line in code(i)]
    write("a.c", new)
    write("a.diff", replacement("a.c", [line.replace("\n", " \n") for line in new], new))
    write("a.info", (section("a.c", function_records(functions), test) for test in "ab"))


ALL_OUTPUTS = (
    "--html site --cobertura c.xml --json s.json --markdown s.md --sonarqube s.xml --show-missed"
)


@axis("shards", 400)
def _(size: int) -> str:
    for i in range(size):
        write(f"traces/{i}.info", (section(f"{k}.c", function_records(20)) for k in range(10)))
    return "merge traces -o out.info"


@axis("test names", 10000)
def _(size: int) -> str:
    write("a.info", (section("a.c", function_records(5), f"t{i}") for i in range(size)))
    return "merge a.info -o out.info"


@axis("lines, in descending order", 200000)
def _(size: int) -> str:
    write("a.info", [section("a.c", (f"DA:{size - i},1" for i in range(size)))])
    return "merge a.info -o out.info"


@axis("sources in one directory, to every report", 1000)
def _(size: int) -> str:
    measured_tree([f"src/{i}.c" for i in range(size)])
    return f"report a.info {ALL_OUTPUTS}"


@axis("directories, to every report", 500)
def _(size: int) -> str:
    measured_tree([f"d{i}/index.c" for i in range(size)])
    return f"report a.info {ALL_OUTPUTS}"


@axis("functions of one source, to every report", 5000)
def _(size: int) -> str:
    rewritten_file(size)
    return f"report a.info --diff a.diff --filter line,branch,function {ALL_OUTPUTS}"


@axis("instances and branches on one line, to every report", 5000)
def _(size: int) -> str:
    write("a.cc", code(0))
    records = (
        f"FN:1,_Z1fILi{i}EEvv\nFNDA:{i % 2},_Z1fILi{i}EEvv\nBRDA:2,0,{i},{i % 2}"
        for i in range(size)
    )
    write("a.info", [section("a.cc", [*records, "DA:2,1"])])
    return f"report a.info {ALL_OUTPUTS}"


@axis("functions, by risk", 5000)
def _(size: int) -> str:
    rewritten_file(size)
    return "functions a.info --by risk"


@axis("changed sources, with a baseline", 1000)
def _(size: int) -> str:
    measured_tree([f"d{i % 50}/{i}.c" for i in range(size)])
    write("a.diff", (replacement(f"d{i % 50}/{i}.c", code(-1), code(i)) for i in range(size)))
    return "report a.info --diff a.diff --baseline a.info --markdown s.md --annotations a.txt"


@axis("modules of a JaCoCo report without groups", 60)
def _(size: int) -> str:
    line = '<line nr="2" mi="0" ci="1" mb="0" cb="0"/>'
    packages = []
    for i in range(size):
        for k in range(20):
            write(f"m{i}/src/main/java/org/p{i}/C{k}.java", [f"package org.p{i};\nclass C {{}}\n"])
        files = "".join(f'<sourcefile name="C{k}.java">{line}</sourcefile>' for k in range(20))
        packages.append(f'<package name="org/p{i}">{files}</package>')
    write("jacoco.xml", ['<report name="all">', *packages, "</report>"])
    return "summary jacoco.xml"


@axis("unmeasured `index.c` files in a diff, among measured ones", 500)
def _(size: int) -> str:
    measured_tree([f"old{i}/src/index.c" for i in range(size)])
    for i in range(size):
        write(f"new{i}/src/index.c", code(-i - 1))
    write("a.diff", (replacement(f"new{i}/src/index.c", ["\n"], code(-i - 1)) for i in range(size)))
    return "summary a.info --diff a.diff"


@axis("rules and teams of `--owners`, with 20 files each", 500)
def _(size: int) -> str:
    forms = ["/src/d{}/", "d{}/", "/src/d{}/**/*.c", "*_{}.c", "f7_{}.*", "*3_{}.*", "[Dd]{}/"]
    write("CODEOWNERS", (f"{forms[i % len(forms)].format(i)} @org/team{i}\n" for i in range(size)))
    write("a.info", (section(f"src/d{i}/f{k}_{i}.c") for i in range(size) for k in range(20)))
    return "summary a.info --owners CODEOWNERS"


@axis("tests, for `tests --minimal`", 2000)
def _(size: int) -> str:
    def records(test: int) -> list[str]:
        return [f"DA:{line + 1},1" for line in (test, size + test // 2, size + test * 7 % size)]

    write("a.info", (section("a.c", records(i), f"t{i}") for i in range(size)))
    return "tests a.info --minimal"


@axis("functions of a rewritten file, for `tests --changed-by`", 5000)
def _(size: int) -> str:
    rewritten_file(size)
    return "tests a.info --changed-by a.diff"


def repository(files: int, rounds: int) -> str:
    """Each commit adds a function to one file, and each round goes through them all."""
    paths = [f"d{i % 30}/{i}.c" for i in range(files)]
    commits = [
        f"commit refs/heads/main\ncommitter A{i % 7} <a@example.org> {1700000000 + i} +0000\n"
        f"data 0\nM 644 inline {path}\ndata <<END\n{''.join(code(i) * (i // files + 1))}END\n"
        for i, path in enumerate(paths * rounds)
    ]
    subprocess.run(["git", "init", "-q", "-b", "main"], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], input="".join(commits).encode(), check=True)
    subprocess.run(["git", "reset", "-q", "--hard"], check=True)
    write("a.info", map(section, paths))
    return "summary a.info --blame"


@axis("files of one commit each, for `--blame`", 100)
def _(size: int) -> str:
    return repository(size, rounds=1)


@axis("files of two commits each, for `--blame`", 100)
def _(size: int) -> str:
    return repository(size, rounds=2)


def cpu_seconds(command: list[str]) -> float:
    """With that of the programs that it runs."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)}: {result.stderr[-2000:]}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def least_time(axis: Axis, size: int, covfold: Path, folder: Path, rounds: int) -> float:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    os.chdir(folder)
    command = [str(covfold), *axis.make(size).split(), "--no-project-file", "--source-root", "."]
    seconds = min(cpu_seconds(command) for _ in range(rounds))
    os.chdir(folder.parent)
    shutil.rmtree(folder)
    return seconds


def print_growth(only: str, covfold: Path, folder: Path, rounds: int) -> None:
    print("| What grows | Sizes | CPU seconds | Times as long |\n|---|---|---|---|")
    for axis in AXES:
        if not re.search(only, axis.name):
            continue
        sizes = (axis.size, GROWTH * axis.size)
        small, large = (least_time(axis, size, covfold, folder, rounds) for size in sizes)
        ratio = f"{large / small:.0f}"
        print(
            f"| {axis.name} | {sizes[0]:,} and {sizes[1]:,} | {small:.3f} and {large:.3f} | "
            f"{ratio if large / small <= MOST_TIMES_AS_LONG else f'**{ratio}**, missed'} |",
            flush=True,
        )
