"""The drop-ins' man pages agree with --help."""

import re

import pytest
from drop_ins import peer
from support import ROOT, covfold, run

TOOLS = ["lcov", "geninfo", "genhtml", "gendesc"]
STATUSES = {"options": "works", "accepted, with no effect": "no effect", "refused": "refused"}


def statuses(text, heading, option):
    """Maps each option of a text to the status that the heading above it stands for."""
    found, status = {}, None
    for line in text.splitlines():
        if match := re.fullmatch(heading, line):
            status = STATUSES.get(match[1].lower())
        elif status and (match := re.match(option, line)):
            found[match[1]] = status
    return found


def in_help(tool):
    found = statuses(covfold(tool, "--help").stdout, r"(\w.*):", r" {1,8}(?:-\w, )?--([\w-]+)")
    assert found["help"] == "works"
    return found


def man_page(tool):
    return (ROOT / "man" / f"covfold-{tool}.1").read_text().replace("\\-", "-")


@pytest.mark.parametrize("tool", TOOLS)
def test_man_page(tool):
    """The options that several drop-ins share stand once, on lcov's page."""
    shared = re.findall(
        rf"(?ms)^\.SH OPTIONS OF [^\n]*{tool.upper()}.*?(?=^\.SH)", man_page("lcov")
    )
    page = re.sub(r"OPTIONS OF .*", "OPTIONS", "".join([man_page(tool), *shared]))
    assert statuses(page, r"\.S[HS] (.*)", r"(?:\\fB-\w\\fR, )?\\fB--([\w-]+)") == in_help(tool)


@pytest.mark.slow
@pytest.mark.parametrize("release", ["1.16", "2.3"])
@pytest.mark.parametrize("tool", TOOLS[:3])
def test_every_option_of_the_peers_is_known(tool, release):
    text = run(peer(release, tool), "--help").stdout
    names = re.findall(r"^ +(?:-\w, )?--(\(no-?\)-?)?([\w-]+)", text, re.M)
    assert len(names) > 20
    known = in_help(tool)
    for negatable, name in names:
        for spelling in [name, f"no-{name}"] if negatable else [name]:
            assert any(option.startswith(spelling) for option in known), spelling
