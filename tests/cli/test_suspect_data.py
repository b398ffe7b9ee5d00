"""Data that cannot be right gets a warning, and data that is right gets none."""

import os

import pytest
from site_support import page, report
from support import CORPUS, covfold, needs_corpus, section, write

SOURCE = "".join(
    f"int {name}(int x)\n{{\n    return x;\n}}\n\n" for name in ("one", "two", "three")
)
TRACE = section(
    "a.c",
    *("FN:1,one", "FN:6,two", "FN:11,three", "FNDA:1,one", "FNDA:0,two", "FNDA:1,three"),
    *("DA:1,1", "DA:3,1", "DA:6,0", "DA:8,0", "DA:11,1", "DA:13,1"),
)


def reported(source):
    os.utime(write("a.info", TRACE), (1000, 1000))
    write("a.c", source)
    return report("a.info").stderr, page("a.c.gcov.html")


@pytest.mark.parametrize(
    "source", ["// new\n" + SOURCE, SOURCE.replace("\n\n", "\n\n/* a\n * b */\n", 1)]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_an_edited_source_gets_a_banner_and_no_colours(source, line_end):
    messages, soup = reported(source.replace("\n", line_end))
    assert "has changed since it was measured" in messages
    assert "has changed" in soup.select_one(".banner").text
    assert soup.select("main.unsure") and not soup.select("main li.m")


@pytest.mark.parametrize(
    "source", [*(SOURCE.replace("\n", end) for end in ("\n", "\r\n", "\r")), SOURCE + "// more"]
)
def test_a_newer_date_alone_is_no_edit(source):
    messages, soup = reported(source)
    assert messages == "" and len(soup.select("main li.m")) == 2


def test_branches_that_count_from_0_on_each_line_may_differ_between_shards():
    one = write("1.info", section("a.c", "BRDA:1,0,0,1", "BRDA:2,0,0,1", "DA:1,1"))
    two = write("2.info", section("a.c", "BRDA:3,0,0,1", "BRDA:4,1,0,1", "DA:1,1"))
    assert covfold("merge", one, two).stderr == ""


@needs_corpus
def test_the_corpus_draws_no_such_warning():
    for path in CORPUS.glob("producers/*/*.info"):
        result = covfold(
            "report", path, "--source-root", path.parent, "--html", "site", status=None
        )
        assert "has changed" not in result.stderr and "differently" not in result.stderr, path


def test_counts_from_before_a_change_fail_its_gate():
    os.utime(write("a.info", TRACE), (1000, 1000))
    write("a.c", "int more;\n" + SOURCE)
    diff = "--- a/a.c\n+++ b/a.c\n@@ -0,0 +1 @@\n+int more;\n"
    result = covfold("summary", "a.info", "--diff=-", "--fail-under-patch=80", input=diff, status=1)
    assert "a.c has changed since it was measured" in result.stderr


METHODS = "".join(f"int S::\n{name}()\n{{ return 1; }}\n" for name in ("one", "two", "six"))


@pytest.mark.parametrize("added, status", [("", 0), ("int a;\nint b;\n", 1)])
def test_methods_of_cpp_whose_class_has_its_own_line(added, status):
    starts = {1: "one", 4: "two", 7: "six"}
    records = [f"FN:{line},_ZN1S3{name}Ev" for line, name in starts.items()]
    os.utime(write("a.info", section("a.cc", *records, "DA:1,1", "DA:4,1", "DA:7,1")), (9, 9))
    first = write("a.cc", added + METHODS).read_text().partition("\n")[0]
    diff = f"--- a/a.cc\n+++ b/a.cc\n@@ -0,0 +1 @@\n+{first}\n"
    covfold("summary", "a.info", "--diff=-", "--fail-under-patch=80", input=diff, status=status)


def test_a_changed_source_that_is_shorter_than_its_counts_gets_a_word():
    write("a.c", "x;\n")
    diff = "--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-y;\n+x;\n"
    assert (
        "past the end" in covfold("summary", write("a.info", TRACE), "--diff=-", input=diff).stderr
    )


@pytest.mark.parametrize("charset", ["UTF-16LE", "latin1"])
def test_utf16_without_its_mark_is_named_whatever_the_charset(charset):
    write("a.c", "").write_bytes(SOURCE.encode("utf-16-le"))
    assert "byte-order mark" in report(write("a.info", TRACE), "--source-charset", charset).stderr
