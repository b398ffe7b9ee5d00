"""What a release wrote still opens whole, and its JSON keeps every member.

The files of tests/released/VERSION, but for change.diff, were written by that version of covfold.
Never regenerate them.
"""

import json
import shutil
from pathlib import Path

import pytest
from site_support import page_names
from support import ROOT, covfold, records, run, section, write


@pytest.fixture(autouse=True)
def released():
    shutil.copytree(ROOT / "tests" / "released" / "1.0.0", ".", dirs_exist_ok=True)


def opened(*arguments):
    result = covfold("merge", "--quiet", "--strict", *arguments)
    assert result.stderr == ""
    return result.stdout


def text_of(name):
    return Path(name).read_text("utf-8")


def with_the_keys_of(old, new):
    """`new`, less the members that objects have gained since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: with_the_keys_of(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [with_the_keys_of(*pair) for pair in zip(old, new)]
    return new


@pytest.mark.parametrize("name", ["own.info", "own.info.gz", "commented.info"])
def test_tracefile(name):
    assert opened(name) == text_of("own.info")


@pytest.mark.parametrize("dialect", ["1.16", "2.0", "2.5"])
def test_tracefile_in_a_dialect(dialect):
    name = f"dialect-{dialect}.info"
    assert opened(name, "--dialect", dialect) == text_of(name)


@pytest.mark.parametrize(
    "name, tags",
    [("coverage.xml", "SF DA BRDA FN FNDA"), ("no-methods.xml", "SF DA BRDA")],
)
def test_cobertura(name, tags):
    assert records(opened(name), *tags.split()) == records(text_of("from-xml.info"), *tags.split())


@pytest.mark.parametrize("name", ["namesakes", "folded"])
def test_cobertura_with_names_that_the_writer_made_up(name):
    assert opened(f"{name}.xml") == text_of(f"from-{name}.info")


@pytest.mark.parametrize(
    "name, command",
    [
        ("plain.json", "summary"),
        ("diff.json", "summary --diff change.diff"),
        ("baseline.json", "summary --baseline baseline.info"),
        ("diff-baseline.json", "summary --diff change.diff --baseline baseline.info"),
        ("functions.json", "functions"),
    ],
)
def test_json_keeps_every_member(name, command):
    old = json.loads(text_of(name))
    new = json.loads(covfold(*command.split(), "--json", "own.info").stdout)
    # As text, so that 1, 1.0 and true differ.
    assert json.dumps(with_the_keys_of(old, new), indent=1) == json.dumps(old, indent=1)


def test_history():
    """Its second build failed the ratchet, so the first is still the one to reach."""
    before = text_of("history.jsonl")
    gate = ["--history", "history.jsonl", "--fail-on-drop", "0"]
    assert "from 69.23% to 61.54%" in covfold("summary", "baseline.info", *gate, status=1).stderr
    assert text_of("history.jsonl").startswith(before)
    assert text_of("history.jsonl").count("\n") == 3


def test_a_site_is_replaced_without_an_option():
    run("tar", "-xf", "site.tar.xz")
    shutil.copy("site/index.html", "site/index-2024.html")
    write("new.info", section("src/a.c", "DA:1,1"))
    for site in ("site", "fresh"):
        covfold("report", "new.info", "--html", site, "--clean")
    assert set(page_names()) == {*page_names("fresh"), "index-2024.html"}


OWN_RECORDS = ("BLOB", "ARMS", "EXCL", "TELLS", "REGION", "BRMEAN", "MCMEAN")


def test_a_covfold_file_of_version_1():
    shutil.copytree(ROOT / "tests" / "released" / "2.0.0", "new")
    both_senses = text_of("new/own.covfold").replace("MCF:1\n", "MCDC:1,1,f,0,0,\nMCF:2\n")
    both_senses = both_senses.replace("#MCMEAN:T1.5-1.6", "#MCMEAN:T1.5-1.6,T1.5-1.6")
    assert opened("new/own.covfold", "--dialect=covfold") == both_senses
    assert all(f"\n#{tag}:" in text_of("new/own.covfold") for tag in OWN_RECORDS)
