"""The commands of the README and the manual run as written, and their links lead somewhere."""

import os
import re
import shutil
from pathlib import Path

import pytest
from support import COVFOLD, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def project(isolated, monkeypatch):
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copytree(ROOT / "examples" / "calc", ".", dirs_exist_ok=True)
    os.mkdir("bin")
    os.symlink(COVFOLD, "bin/covfold")
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=os.pathsep)


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (ROOT / page).read_text("utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text("utf-8")


def test_merging(project):
    (matrix,) = blocks("docs/merging.md", "yaml")
    steps = re.findall(r"- run: (.*)", matrix.replace("${{ matrix.shard }}", "1"))
    run("sh", "-ec", "".join(blocks("docs/merging.md", "sh")) + "\n".join(steps))
    for output in ("total.info.gz", "part-1.info.gz", "site/index.html", "coverage.xml"):
        assert os.path.getsize(output) > 0


def test_functions(project):
    (command,) = blocks("docs/functions.md", "sh")
    assert run("sh", "-ec", command).stdout in (ROOT / "docs" / "functions.md").read_text("utf-8")


def test_readme(project):
    (commands,) = (block for block in blocks("README.md", "sh") if block.startswith("covfold"))
    run("gcc", "--coverage", "-o", "bin/calc", *Path("src").glob("*.c"))
    run("bin/calc", "1 + 1")
    os.symlink("bin", "build")
    for words in ("init -b main", "add src", "-c user.name=t -c user.email=t@t commit -m start"):
        run("git", *words.split())
    run("sh", "-ec", commands)
    assert Path("site/index.html").exists() and Path("coverage.xml").exists()
