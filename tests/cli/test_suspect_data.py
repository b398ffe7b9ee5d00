"""Proof that counts are of another text fails a gate. A guess only warns."""

import json
import os
from pathlib import Path

import pytest
from site_support import page, report
from support import CORPUS, covfold, md5, needs_corpus, section, write

SOURCE = "".join(
    f"int {name}(int x)\n{{\n    return x;\n}}\n\n" for name in ("one", "two", "three")
)
TRACE = section(
    "a.c",
    *("FN:1,one", "FN:6,two", "FN:11,three", "FNDA:1,one", "FNDA:0,two", "FNDA:1,three"),
    *("DA:1,1", "DA:3,1", "DA:6,0", "DA:8,0", "DA:11,1", "DA:13,1"),
)
GUESS = "may have changed since it was measured"


def write_old(trace):
    os.utime(write("a.info", trace), (1000, 1000))


def reported(source, trace=TRACE, name="a.c"):
    write_old(trace)
    write(name, source)
    return report("a.info").stderr, page(f"{name}.gcov.html")


def adding_first_line(source, name="a.c"):
    """Writes the source, and a diff that gave it its first line."""
    first = write(name, source).read_text().partition("\n")[0]
    return "--diff", write("d", f"--- a/{name}\n+++ b/{name}\n@@ -0,0 +1 @@\n+{first}\n")


def checksummed(name, text):
    """A section in which every line of the text ran."""
    return section(name, *(f"DA:{n},1,{md5(line)}" for n, line in enumerate(text.splitlines(), 1)))


@pytest.mark.parametrize(
    "source", ["// new\n" + SOURCE, SOURCE.replace("\n\n", "\n\n/* a\n * b */\n", 1)]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_an_edited_source_gets_a_banner_and_no_colours(source, line_end):
    messages, soup = reported(source.replace("\n", line_end))
    assert f"warning: a.c {GUESS}" in messages and GUESS in soup.select_one(".banner").text
    assert soup.select("main.unsure") and not soup.select("main li.m")


@pytest.mark.parametrize(
    "source", [*(SOURCE.replace("\n", end) for end in ("\n", "\r\n", "\r")), SOURCE + "// more"]
)
def test_a_newer_date_alone_is_no_edit(source):
    messages, soup = reported(source)
    assert messages == "" and len(soup.select("main li.m")) == 2


@pytest.mark.parametrize(
    "name, comment, counted, is_edit",
    [
        ("a.c", "//", [2, 3, 4], False),  # as LLVM and Go count
        ("a.py", "#", [2, 3, 4], True),
        ("a.c", "//", [2, 3], True),
        ("a.js", "//", range(1, 8), False),  # as V8 counts
    ],
)
def test_a_count_on_a_comment_is_a_sign_only_where_no_producer_puts_one(
    name, comment, counted, is_edit
):
    source = f"{comment} a\nf()\n{comment} b\ng()\n\n\n{comment} c\n"
    messages, _ = reported(source, section(name, *(f"DA:{n},1" for n in counted)), name)
    assert (GUESS in messages) == is_edit


@pytest.mark.parametrize("demand, status", [(60, 0), (70, 1)])
def test_a_guess_changes_no_verdict_from_a_file_or_a_pipe(demand, status):
    write_old(TRACE)
    options = (*adding_first_line("int more;\n" + SOURCE), f"--fail-under-lines={demand}", "--json")
    from_file = covfold("summary", "a.info", *options, status=status)
    assert GUESS in from_file.stderr and "doubts" not in json.loads(from_file.stdout)
    assert covfold("summary", "-", *options, input=TRACE, status=status).stdout == from_file.stdout


def test_a_changed_source_that_is_shorter_than_its_counts_fails_until_that_is_accepted():
    command = (
        "summary",
        write("a.info", TRACE),
        *adding_first_line("x;\n"),
        "--fail-under-patch=80",
    )
    assert "past the end" in covfold(*command, status=1).stderr
    covfold(*command, "--ignore-errors=range", "--strict")


def test_a_checksum_that_differs_fails_only_the_gates_that_count_its_file():
    write("a.info", checksummed("a.c", "x;\ny;\n") + checksummed("b.c", "z;\n"))
    write("a.c", "x;\nother;\n")
    write("b.c", "z;\n")
    errors = covfold("summary", "a.info", "--fail-under-lines=50", status=1).stderr
    assert "a.c has changed since it was measured: line 2 differs from its checksum" in errors
    covfold("summary", "a.info", "--fail-under-lines=b.c=50")
    covfold("summary", "a.info", "--fail-under-lines=50", "--ignore-errors=source", "--strict")


def test_every_output_tells_the_same_doubt_and_verdict():
    write("a.info", checksummed("a.c", "x;\n"))
    outputs = ("--json=json", "--markdown=md", "--annotations=log", "--html=site")
    options = (*adding_first_line("y;\n"), "--fail-under-patch=80", *outputs)
    terminal = covfold("report", "a.info", *options, status=1).stderr
    told = json.loads(Path("json").read_text())
    [doubt], [gate] = told["doubts"], told["gates"]
    assert doubt["class"] == "source" and not gate["passed"]
    markdown = Path("md").read_text().replace("`", "")
    annotations = Path("log").read_text().replace("%25", "%")
    pages = [page(name).main.text for name in ("index.html", "changes.html")]
    for text in (terminal, markdown, annotations, *pages):
        assert all(part in text for part in (doubt["text"], gate["demand"], gate["finding"])), text
    assert terminal.count("warning:") == 1


def test_branches_that_count_from_0_on_each_line_may_differ_between_shards():
    one = write("1.info", section("a.c", "BRDA:1,0,0,1", "BRDA:2,0,0,1", "DA:1,1"))
    two = write("2.info", section("a.c", "BRDA:3,0,0,1", "BRDA:4,1,0,1", "DA:1,1"))
    assert covfold("merge", one, two).stderr == ""


@needs_corpus
def test_no_producer_in_the_corpus_seems_edited():
    for path in CORPUS.glob("producers/*/*.info"):
        write_old(path.read_bytes())
        options = ("--source-root", path.parent, "--html=site", "--ignore-errors=empty,format")
        messages = covfold("report", "a.info", *options).stderr
        assert "since it was measured" not in messages and "differently" not in messages, path


@pytest.mark.parametrize("charset", ["UTF-16LE", "latin1"])
def test_utf16_without_its_mark_is_named_whatever_the_charset(charset):
    write("a.c", "").write_bytes(SOURCE.encode("utf-16-le"))
    assert "byte-order mark" in report(write("a.info", TRACE), "--source-charset", charset).stderr
