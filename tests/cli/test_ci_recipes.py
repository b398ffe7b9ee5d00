"""Runs the commands that the pages on CI, changes and Cobertura give."""

import os
import re
from pathlib import Path

import pytest
from cobertura_rules import checked
from repository import commit, git
from support import COVFOLD, ROOT, covfold, run, section, write

RECIPES = (ROOT / "docs" / "ci.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def project(isolated, monkeypatch):
    git("init", "-b", "main")
    write("src/core/a.c", "one();\n")
    commit()
    git("checkout", "-b", "topic")
    source = write("src/core/a.c", "one();\ntwo();\n").resolve()
    commit()
    write("main.info", section(source, "DA:1,0"))
    write("traces/a.info", section(source, "FN:1,f", "BRDA:2,0,0,1", "DA:1,1", "DA:2,1"))

    os.mkdir("bin")
    Path("bin/covfold").symlink_to(COVFOLD)
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=os.pathsep)
    monkeypatch.setenv("BASE", "main")
    monkeypatch.setenv("CI_MERGE_REQUEST_DIFF_BASE_SHA", "main")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "step.md")


def run_recipe(heading):
    recipe = RECIPES.split(f"## {heading}")[1].split("\n## ")[0]
    commands = re.findall(r"^ *(?:sh '|- run: |- )((?:covfold|git|cat) .*?)'?$", recipe, re.M)
    assert any("--confine-sources" in command for command in commands)
    log = run("sh", "-ec", "\n".join(commands)).stdout
    assert Path("site/index.html").exists()
    return log


def test_jenkins():
    run_recipe("Jenkins")
    assert checked("coverage.xml").find(".//class").get("filename") == "src/core/a.c"


def test_gitlab():
    log = run_recipe("GitLab")
    pattern = re.search(r"coverage: '/(.*)/'", RECIPES)[1]
    assert re.search(pattern, log, re.M)[0].endswith(" 100.0%") and "(1/1 changed lines)" in log
    assert checked("coverage.xml").get("lines-valid") == "2"


def test_github():
    run_recipe("GitHub")
    assert "**100.0%** of the changed lines" in Path("step.md").read_text()
    assert "100.0%" in Path("site/badge.svg").read_text()


@pytest.mark.parametrize("page, output", [("changes", "summary.md"), ("cobertura", "coverage.xml")])
def test_examples(page, output):
    for path in ("python/coverage.xml", "web/cobertura-coverage.xml"):
        write(path, covfold("report", "traces", "--cobertura=-").stdout)
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    run("sh", "-ec", "".join(re.findall(r"```sh\n(.*?)```", text, re.S)))
    assert Path(output).exists()
