"""Bash completion."""

import re

import pytest
from support import COVFOLD, ROOT, covfold, run

SCRIPT = """
source "$1"; shift
COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
_covfold "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
echo "${COMPREPLY[@]}"
"""


def offers(*words):
    completion = ROOT / "completion" / "covfold"
    return run("bash", "-c", SCRIPT, "bash", completion, COVFOLD, *words).stdout.split()


def test_commands():
    assert offers("me") == ["merge"]
    assert offers("gen") == ["geninfo", "genhtml", "gendesc"]


@pytest.mark.parametrize("command", ["merge", "report", "functions", "capture", "lcov", "genhtml"])
def test_every_listed_option_is_offered(command):
    listed = re.findall(r"^ {2,6}(?:-., )?(--[\w-]+)", covfold(command, "--help").stdout, re.M)
    assert len(listed) > 10 and set(offers(command, "-")) == {*listed, "--help"}


def test_options_belong_to_their_command():
    assert offers("report", "a.info", "--bad") == ["--badge"]
    assert offers("merge", "a.info", "--bad") == []


def test_values():
    assert offers("merge", "--dialect", "2") == ["2.0", "2.5"]
    assert offers("merge", "--dialect", "=", "1") == ["1.16"]
    assert offers("merge", "-o", "") == []
