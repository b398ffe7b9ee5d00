"""The commands of the README and the manual run as written, and their links lead somewhere."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from capture_support import PROGRAM, build, needs_clang
from manual import PAGES, blocks, shell, text_of
from repository import commit, git
from support import COVFOLD, ROOT, covfold, run, section, totals, write

# The commands of every other page are run by test_page().
RUN_ELSEWHERE = {
    "README": "test_readme(); those that install, by scripts/check-install",
    "install": "scripts/check-install, and the stage `static` of scripts/check",
    "llvm": "test_llvm()",
    "performance": "test_benchmark()",
    "tutorial": "test_tutorial.py",
    "recipes": "test_recipes.py",
    "tests": "test_recipes.py",
    "ci": "test_ci_recipes.py",
    "changes": "test_ci_recipes.py",
    "cobertura": "test_ci_recipes.py",
    "teams": "test_ci_recipes.py",
    "services": "test_services.py",
}
# What each page's commands must leave, or print.
RESULTS = {
    "capture": "coverage.info",
    "filters": "total.info",
    "formats": "site/a.js.gcov.html",
    "functions": blocks("functions", "text")[0],
    "merging": "site/index.html",
    "paths": "site/packages/db/src/index.ts.gcov.html",
    "project-file": "site/about.html",
    "shortfalls": "program.c:10: never went to line 11",
    "site": "site/index.html",
    "switching": "lcov: LCOV version 2.5",
}
JACOCO = """<report name="r"><package name=""><sourcefile name="A.java">
<line nr="1" mi="0" ci="1" mb="0" cb="0"/></sourcefile></package></report>"""


@pytest.fixture
def project(isolated):
    """Has all that the commands name."""
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copytree(ROOT / "examples" / "calc", ".", dirs_exist_ok=True)
    build("program", "build", "../program.c")
    for package in ("ui", "db"):
        write(f"packages/{package}/src/index.ts", f"{package}();\n")
        for place in (f"packages/{package}/lcov.info", f"reports/{package}.info"):
            write(place, section("src/index.ts", "DA:1,1"))
    write("cover.out", "mode: set\nexample.org/m/a.go:1.1,1.9 1 1\n")
    write("jacoco.xml", JACOCO)
    statement = {"start": {"line": 1, "column": 0}, "end": {"line": 1, "column": 4}}
    istanbul = {"path": "a.js", "statementMap": {"0": statement}, "s": {"0": 1}}
    write("coverage-final.json", json.dumps({"a.js": istanbul}))
    covfold("merge", "traces", "-o", "main.covfold")
    git("init", "-b", "main")
    commit(".")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)
    assert page.parent == ROOT or f"(docs/{page.name})" in text_of("README")


@pytest.mark.parametrize(
    "page", [page.stem for page in PAGES if blocks(page.stem) and page.stem not in RUN_ELSEWHERE]
)
def test_page(page, project):
    for text in blocks(page, "ini"):
        write("covfold.cfg", text)
    commands = "".join(blocks(page)).replace(
        "/usr/local/libexec/covfold", f"{COVFOLD.parent}/compat"
    )
    assert RESULTS[page] in shell(commands).stdout or os.path.getsize(RESULTS[page]) > 0


def test_readme(project):
    merging, others, _, _ = blocks("README")
    shell(merging)
    assert totals("coverage.xml")["lines"] == totals("traces")["lines"]
    assert "Patch coverage" in shell(others).stdout and Path("site/index.html").exists()


def test_a_matrix_of_shards(project):
    (matrix,) = blocks("merging", "yaml")
    of_shard, of_report = re.findall(r"- run: (.*)", matrix.replace("${{ matrix.shard }}", "1"))
    shell(f"{of_shard}; mkdir parts; mv part-1.info.gz parts; {of_report}")
    assert totals("coverage.xml")["lines"] == totals("traces")["lines"]


def test_bazels_script(project):
    (script,) = blocks("merging", "bash")
    write("covfold.sh", script.replace("/usr/local/bin/", "")).chmod(0o755)
    write("list", "traces/sums.info\n")
    shell("./covfold.sh --reports_file=list --output_file=total.dat")
    assert totals("total.dat") == totals("traces/sums.info")


@needs_clang
def test_llvm():
    flags = "-fprofile-instr-generate=build/profiles/a.profraw", "-fcoverage-mapping"
    os.mkdir("build")
    run("clang", *flags, write("p.c", PROGRAM), "-o", "build/check")
    run("build/check")
    shell("".join(blocks("llvm")))
    assert totals("coverage.info")["functions"] == (1, 2)


def test_benchmark():
    build("p", "workloads/build-c")
    command, of_growth = blocks("performance")
    options = f"changed-by --rounds 1 --scratch scratch --covfold {COVFOLD}"
    assert "| 5,000 and 50,000 |" in shell(f"{ROOT}/{of_growth.strip()} {options}").stdout
    options = f"'capture build-c$' --workloads workloads --scratch scratch --covfold {COVFOLD}"
    assert re.search(
        r"capture build-c \| [\d.]+ s", shell(f"{ROOT}/{command.strip()} {options}").stdout
    )


@pytest.mark.parametrize("page", sorted((ROOT / "man").iterdir()), ids=lambda page: page.stem)
def test_examples_of_a_man_page(page, project):
    (examples,) = re.findall(r"(?s)\.SH EXAMPLES?\n\.nf\n(.*?)\.fi", page.read_text())
    shutil.copytree("traces", "shards")
    for name in ("all.info", "main.info", "total.info"):
        shutil.copy("traces/sums.info", name)
    write("tests.txt", "sums\n  Adds numbers.\n")
    write("change.diff", "")
    commit(".")
    shell(examples.replace("\\-", "-"))
    assert git("status", "--porcelain") != ""
