"""The Changes page, and the marks on source pages."""

from site_support import genhtml, page, page_names, report, table, words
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


def test_a_diff_gives_patch_coverage():
    write_change()
    report("new.info", "--diff", "a.diff")
    soup = page("changes.html")
    assert words(soup.select_one(".cards")) == "Changed lines 33.3% 1 of 3"
    assert table(soup) == [["src/a.c Now missed: 5-6", "2", "1"]]
    assert soup.find("a", string="5-6")["href"] == "src/a.c.gcov.html#L5"
    assert marks() == {"L4": "GNC", "L5": "UNC", "L6": "UNC"}


def test_a_baseline_adds_gains_and_losses():
    write_change()
    report("new.info", "--diff", "a.diff", "--baseline", "old.info")
    soup = page("changes.html")
    assert words(soup.select(".cards li")[1]) == "Lines 50.0% -25.0 from 75.0% 3 of 6"
    assert marks() == {"L2": "LBC", "L3": "GBC", "L4": "GNC", "L5": "UNC", "L6": "UNC"}
    assert [row[0] for row in table(soup)] == ["src/a.c Now missed: 2 5-6", "src/gone.c"]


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
