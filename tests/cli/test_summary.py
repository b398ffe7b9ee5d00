"""The small reports: the console's, JSON, Markdown and the badge."""

import json
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest
from support import covfold, section, write

TWO_FILES = section(
    "src/größe.c",
    *("FN:1,f", "FNDA:1,f", "BRDA:1,0,0,1", "BRDA:1,0,1,0", "DA:1,1", "DA:2,1", "DA:3,0"),
) + section("b.c", *(f"DA:{number},0" for number in range(1, 11)))


def ratio(hit, found):
    return {"hit": hit, "found": found}


def test_table():
    assert covfold("summary", write("a.info", TWO_FILES)).stdout == (
        "File                    Lines    Functions     Branches\n"
        "-------------------------------------------------------\n"
        "b.c                 0.0% 0/10        - 0/0        - 0/0\n"
        "src/größe.c        66.7%  2/3   100.0% 1/1    50.0% 1/2\n"
        "-------------------------------------------------------\n"
        "Total (2 files)    15.4% 2/13   100.0% 1/1    50.0% 1/2\n"
    )


def test_the_table_has_the_kinds_that_occur_and_no_control_characters():
    write("a.info", section("\x1b[2Ja.c", "DA:1,1", "MCDC:1,1,t,1,0,a", "MCDC:1,1,f,0,0,a"))
    table = covfold("summary", "a.info").stdout
    assert table.split()[:3] == ["File", "Lines", "Conditions"] and "\x1b" not in table


def test_json():
    write("a.info", TWO_FILES)
    rest = {"functions": ratio(1, 1), "branches": ratio(1, 2)}
    nothing = {"functions": ratio(0, 0), "branches": ratio(0, 0)}
    printed = covfold("summary", "--json", "a.info").stdout
    assert json.loads(printed) == {
        "schema": 1,
        "totals": {"lines": ratio(2, 13), **rest},
        "files": [
            {"path": "b.c", "lines": ratio(0, 10), **nothing},
            {"path": "src/größe.c", "lines": ratio(2, 3), **rest},
        ],
    }
    covfold("report", "a.info", "--json", "out.json")
    assert Path("out.json").read_text("utf-8") == printed


def test_json_with_conditions_and_an_awkward_path():
    write("a.info", section('a"\t\udcff.c', "DA:1,1", "MCDC:1,1,t,1,0,a", "MCDC:1,1,f,0,0,a"))
    (entry,) = json.loads(covfold("summary", "--json", "a.info").stdout)["files"]
    assert entry["path"] == 'a"\t\ufffd.c' and entry["conditions"] == ratio(1, 2)


def test_report_prints_the_totals_where_no_output_goes():
    write("a.info", TWO_FILES)
    expected = (
        "files            2\n"
        "lines        15.4%  2/13\n"
        "functions   100.0%  1/1\n"
        "branches     50.0%  1/2\n"
    )
    assert covfold("report", "a.info", "--json", "out.json").stdout == expected
    assert covfold("report", "a.info", "--json", "out.json", "-q").stdout == ""
    for option in ("--json", "--cobertura", "--lcov", "--markdown", "--badge"):
        result = covfold("report", "a.info", option, "-")
        assert result.stderr == expected and expected not in result.stdout


def markdown(*arguments):
    return covfold("report", *arguments, "--markdown", "-").stdout


def test_markdown():
    write("old.info", section("a.c", "DA:1,1", "DA:2,1") + section("b.c", "DA:1,1"))
    write("new.info", section("a.c", "DA:1,0", "DA:2,0", "DA:3,0") + section("b.c", "DA:1,1"))
    write("diff", "--- a.c\n+++ a.c\n@@ -2 +2,2 @@\n-x\n+y\n+z\n")
    assert markdown("new.info", "--baseline", "old.info", "--diff", "diff") == (
        "## Coverage\n\n"
        "| | Coverage | Covered | Change |\n|:--|--:|--:|--:|\n"
        "| Lines | 25.0% | 1/4 | -75.00 |\n\n"
        "### Patch coverage\n\n"
        "**0.0%** of the changed lines are covered (0/2).\n\n"
        "| File | Changed lines that are not covered |\n|:--|:--|\n| `a.c` | 2-3 |\n\n"
        "### Since the baseline\n\n"
        "- new and missed: 2 lines\n- lost: 1 line\n- gained: nothing\n\n"
        "| File | Lost |\n|:--|:--|\n| `a.c` | 1 |\n\n"
        "### Files with the most missed lines\n\n"
        "| File | Coverage | Missed |\n|:--|--:|--:|\n| `a.c` | 0.0% | 3 |\n"
    )


def test_a_path_in_markdown_stays_text():
    write("a.info", section("`|<b>@all``.c", "DA:1,0"))
    assert "| ``` `\\|<b>@all``.c ``` | 0.0% | 1 |" in markdown("a.info")


def test_markdown_is_bounded():
    paths = [f"{'`' * 900}{i}.c" for i in range(100)]
    numbers = range(2000000001, 2000000400, 2)
    for name, count in (("old.info", 1), ("new.info", 0)):
        write(name, "".join(section(p, *(f"DA:{n},{count}" for n in numbers)) for p in paths))
    hunk = "@@ -2000000200,200 +2000000200,200 @@\n" + "-\n" * 200 + "+\n" * 200
    write("diff", "".join(f"--- {path}\n+++ {path}\n{hunk}" for path in paths))
    text = markdown("new.info", "--baseline", "old.info", "--diff", "diff")
    assert len(text.encode()) < 65536 and text.count("and 75 more") == 2


@pytest.mark.parametrize(
    "hit, text, colour",
    [
        (2000, "100.0%", "#1a7f37"),
        (1999, "99.9%", "#1a7f37"),
        (1500, "75.0%", "#9a6700"),
        (0, "0.0%", "#cf222e"),
    ],
)
def test_badge(hit, text, colour):
    write("a.info", section("a.c", *(f"DA:{n},{int(n <= hit)}" for n in range(1, 2001))))
    covfold("report", "a.info", "--badge", "badge.svg")
    svg = ElementTree.parse("badge.svg")
    assert [element.text for element in svg.iterfind(".//{*}text")] == ["coverage", text]
    assert colour in [element.get("fill") for element in svg.iterfind(".//{*}rect")]
