"""Runs the folders of tests/cases, each a small input after a public bug report.

In case.json, "args" are covfold's arguments. Either the run fails, leaves no out.info and says the
words in "refuse", or out.info has the totals in "expect", the records in "contains" and the calls
in "function_counts".
"""

import json
import shutil
from pathlib import Path

import pytest
from drop_ins import sources
from support import ROOT, covfold, records

CASES = sorted(path.parent for path in (ROOT / "tests" / "cases").glob("*/case.json"))


def hit_and_found(counts):
    return [sum(count not in ("0", "-") for count in counts), len(counts)]


def fields(text, tag):
    return [record.partition(":")[2].split(",") for record in records(text, tag)]


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_case(folder):
    case = json.loads((folder / "case.json").read_text())
    for path in folder.glob("*.info"):
        shutil.copyfile(path, path.name)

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
