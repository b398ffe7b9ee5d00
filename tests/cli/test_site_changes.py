"""The Changes page, and the marks on source pages."""

from site_support import (
    column,
    genhtml,
    page,
    page_names,
    report,
    table,
    words,
    write_other_changes,
)
from support import section, write

DIFF = "--- a/src/a.c\n+++ b/src/a.c\n@@ -3,0 +4,3 @@\n+d\n+e\n+f\n"


def write_change():
    write("src/a.c", "a\nb\nc\nd\ne\nf\n")
    write("a.diff", DIFF)
    write(
        "old.info",
        section("src/a.c", "DA:1,1", "DA:2,1", "DA:3,0") + section("src/gone.c", "DA:1,1"),
    )
    write(
        "new.info", section("src/a.c", "DA:1,1", "DA:2,0", "DA:3,1", "DA:4,1", "DA:5,0", "DA:6,0")
    )


def marks():
    return {m.parent["id"]: m["class"][0] for m in page("src/a.c.gcov.html").select("main mark")}


def lists():
    return [words(li) for li in page("changes.html").select(".changes li")]


def test_a_diff_gives_patch_coverage():
    write_change()
    report("new.info", "--diff", "a.diff")
    soup = page("changes.html")
    assert words(soup.select_one(".cards")) == "Changed lines 33.3% 1 of 3"
    assert table(soup) == [["src/a.c new and missed 2 lines: 5-6", "2"]]
    assert soup.find("a", string="5-6")["href"] == "src/a.c.gcov.html#L5"
    assert marks() == {"L4": "GNC", "L5": "UNC", "L6": "UNC"}


def test_a_baseline_adds_gains_and_losses():
    write_change()
    report("new.info", "--diff", "a.diff", "--baseline", "old.info")
    soup = page("changes.html")
    assert words(soup.select(".cards li")[1]) == "Lines 50.0% -25.0 from 75.0% 3 of 6"
    assert marks() == {"L2": "LBC", "L3": "GBC", "L4": "GNC", "L5": "UNC", "L6": "UNC"}
    assert [words(a) for a in soup.select(".changes td > a")] == ["src/a.c", "src/gone.c"]
    assert lists()[:2] == ["new and missed 2 lines: 5-6", "lost 1 line: 2"]
    assert "still covered CBC" in words(soup.select_one("details:not([open]) .categories"))


def test_every_changed_line_is_listed():
    write("old.info", section("a.c", *(f"DA:{n},1" for n in range(1, 61))))
    write("new.info", section("a.c", *(f"DA:{n},{n % 2}" for n in range(1, 61))))
    report("new.info", "--baseline", "old.info")
    assert lists() == ["lost 30 lines: " + " ".join(map(str, range(2, 61, 2)))]


def test_a_template_may_list_all_that_is_now_missed_as_one():
    write_change()
    write("mine/changes.html", "{{#rows}}{{name}}: {{ranges}}{{more}}{{/rows}}")
    report("new.info", "--diff", "a.diff", "--baseline", "old.info", "--template-dir", "mine")
    assert words(page("changes.html")) == "a.c: 2 5-6 gone.c:"


def test_branches_conditions_and_functions_are_labelled():
    write_other_changes()
    report("new.info", "--baseline", "old.info")
    assert lists()[1:] == [
        "lost 1 function: 1",
        "lost 1 branch: 2",
        "gained 1 condition: 3",
    ]
    soup = page("a.c.gcov.html")
    assert [(m.parent["id"], m.text) for m in soup.select("main li > mark")] == [
        ("L1", "1 function: no longer covered"),
        ("L2", "1 branch: no longer covered"),
        ("L3", "1 condition: newly covered"),
    ]
    assert [p.text for p in soup.select("main p")] == [
        "branch 0 taken 1×",
        "branch 1 not taken no longer covered",
        "condition a true shown to decide newly covered",
        "condition a false not shown to decide",
    ]
    assert column(page("a.c.func.html")) == ["f no longer covered", "g"]


def test_the_changes_of_all_files_link_to_each_other_in_a_ring():
    write_other_changes()
    report("new.info", "--baseline", "old.info")
    address, visited = page("changes.html").select_one("#first-change")["href"], []
    while address not in visited:
        visited.append(address)
        name, line = address.split("#")
        link = page(name).select_one(f"#{line} mark a")["href"]
        address = name + link if link.startswith("#") else link
    assert visited == [*(f"a.c.gcov.html#L{n}" for n in (1, 2, 3)), "c.c.gcov.html#L1"]


def test_a_diff_of_other_files_has_no_rate():
    write_change()
    write("a.diff", DIFF.replace("src/a.c", "README"))
    report("new.info", "--diff", "a.diff")
    assert "%" not in words(page("changes.html").main)


def test_genhtml_options_for_changes():
    write_change()
    genhtml(
        *("new.info", "-b", "old.info", "--diff-file", "a.diff", "--show-zero-columns"),
        *("--baseline-title", "<main>", "--baseline-date", "last May", "--simplified-colors"),
    )
    soup = page("changes.html")
    assert "<main>" in soup.main.text and "last May" in soup.main.text
    assert len(soup.select("abbr")) == 12
    assert page("src/a.c.gcov.html").select("main.simple")


def test_there_is_no_page_without_a_comparison():
    write_change()
    report("new.info")
    assert "changes.html" not in page_names() and marks() == {}
