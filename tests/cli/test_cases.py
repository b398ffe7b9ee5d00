"""Runs the folders of tests/cases, each a small input after a public bug report.

In case.json, "args" are covfold's arguments. Either the run fails, leaves no out.info and says the
words in "refuse", or out.info has the totals in "expect", the records in "contains" and the calls
in "function_counts".

A check.sh is run by sh, with $COVFOLD set, and must succeed. Its first line gives the right
behaviour. Either kind runs in a copy of its folder.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from drop_ins import sources
from support import COVFOLD, ROOT, covfold, records, run

CASES = ROOT / "tests" / "cases"


def cases_with(name):
    folders = sorted(path.parent for path in CASES.glob(f"*/{name}"))
    return pytest.mark.parametrize("folder", folders, ids=lambda folder: folder.name)


@pytest.fixture
def copy(folder, monkeypatch):
    shutil.copytree(folder, "case")
    run("chmod", "-R", "u+w", "case")
    monkeypatch.chdir("case")


def hit_and_found(counts):
    return [sum(count not in ("0", "-") for count in counts), len(counts)]


def fields(text, tag):
    return [record.partition(":")[2].split(",") for record in records(text, tag)]


def test_every_case_is_run_and_survives_git_and_the_tarball():
    for folder in filter(Path.is_dir, CASES.iterdir()):
        assert (folder / "check.sh").exists() or (folder / "case.json").exists(), folder
    # git drops empty directories; `make dist` follows links, and ustar limits names.
    for path in CASES.rglob("*"):
        advice = f"let check.sh make {path}"
        assert not path.is_symlink(), advice
        assert path.is_file() or any(path.iterdir()), advice
        assert re.fullmatch(r"[\w.+/-]{1,100}", str(path.relative_to(CASES)), re.ASCII), advice


@cases_with("check.sh")
def test_script(folder, copy):
    # No -x on the first run: a script may look at the standard error of a function or subshell.
    options = {"env": {**os.environ, "COVFOLD": str(COVFOLD)}, "stdin": subprocess.DEVNULL}
    result = run("sh", "check.sh", status=None, **options)
    if result.returncode:
        shutil.copytree(folder, "../traced")
        trace = run("sh", "-x", "check.sh", status=None, cwd="../traced", **options).stderr
        rule = (folder / "check.sh").read_text().partition("\n")[0]
        pytest.fail(f"{rule}\n{result.stdout[-2000:]}\n{trace[-4000:]}", pytrace=False)


@cases_with("case.json")
def test_case(folder, copy):
    case = json.loads((folder / "case.json").read_text())
    if "refuse" in case:
        message = covfold(*case["args"], status=1).stderr
        assert all(word in message for word in case["refuse"]), message
        assert not Path("out.info").exists()
        return

    covfold(*case["args"])
    text = Path("out.info").read_text()
    calls = {name: int(count) for count, name in fields(text, "FNDA")}
    assert case["expect"] == {
        "files": len(sources(text)),
        "lines": hit_and_found([line[1] for line in fields(text, "DA")]),
        "functions": hit_and_found([function[0] for function in fields(text, "FNDA")]),
        "branches": hit_and_found([branch[-1] for branch in fields(text, "BRDA")]),
    }
    assert set(case.get("contains", [])) <= set(text.splitlines())
    assert case.get("function_counts", {}).items() <= calls.items()
