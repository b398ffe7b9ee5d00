"""Source pages: counts, gaps, branches, colour, and sources that are not as they should be."""

import random
from pathlib import Path

import pytest
from site_support import (
    PARSE_C,
    code_lines,
    column,
    follow,
    page,
    report,
    table,
    words,
    write_project,
)
from support import covfold, md5, section, write


def source_page(text, *records, name="a.c", options=()):
    if text is not None:
        write(name, text)
    result = report(write("a.info", section(name, *(records or ["DA:1,1"]))), *options)
    return page(f"{name}.gcov.html"), result.stderr


def test_rows_have_text_counts_and_states():
    report(write_project())
    soup = page("src/core/parse.c.gcov.html")
    assert code_lines(soup) == PARSE_C.splitlines()
    counted = [row for row in soup.select("main li") if row.var]
    assert [(row["id"], row.var.text, row.get("class")) for row in counted] == [
        ("L4", "340k", None),
        ("L6", "340k", ["p"]),
        ("L7", "0", ["m"]),
        ("L8", "2", None),
        ("L11", "0", ["m"]),
        ("L13", "0", ["m"]),
    ]
    assert soup.select_one("#L4 var")["title"] == "340,999"


def test_gaps_link_to_each_other_in_a_ring():
    report(write_project())
    soup = page("src/core/parse.c.gcov.html")
    assert soup.select_one("#first-gap")["href"] == "#L6"
    links = [(a.find_parent("li")["id"], a["href"]) for a in soup.select("var a")]
    assert links == [("L6", "#L7"), ("L7", "#L11"), ("L11", "#L6")]
    assert soup.select_one("[rel=next]")["href"] == "../main.c.gcov.html"


def test_counts_are_shortened_and_graded():
    counts = [1, 99999, 100000, 1299999, 999999999, 2**64 - 1]
    soup, _ = source_page("x\n" * 6, *(f"DA:{n + 1},{count}" for n, count in enumerate(counts)))
    cells = soup.select("main var")
    assert [cell.text for cell in cells] == ["1", "99999", "100k", "1.2M", "999M", "18E"]
    heats = [cell.get("class") or cell.find_parent("ol")["class"] for cell in cells]
    assert "".join(heat for (heat,) in heats) == "oaaabd"


def test_branches_and_conditions_open_under_the_line():
    soup, _ = source_page(
        "if (a && b)\ncall();\n",
        *("DA:1,3", "BRDA:1,0,0,3", "BRDA:1,0,1,0", "BRDA:1,e1,0,-", "BRDA:1,U2,x < 1,0"),
        *("MCDC:1,2,t,1,0,a", "MCDC:1,2,f,0,0,a", "BRDA:2,0,0,0"),
    )
    assert soup.select_one("#L1 summary").text == "1/3 · MC/DC 1/2"
    assert [p.text for p in soup.select("#L1 details p")] == [
        "branch 0.0 taken 3×",
        "branch 0.1 not taken",
        "exception branch 1.0 not taken",
        "branch 2.x < 1 not taken (excluded)",
        "condition a true shown to decide",
        "condition a false not shown to decide",
    ]
    assert soup.select_one("#L2")["class"] == ["p"]
    assert "25.0% Branches 1/4" in words(soup.select_one(".rates"))


def test_only_a_line_that_never_ran_has_branches_that_were_never_reached():
    records = [
        "DA:1,5",
        "BRDA:1,0,0,-",
        "DA:2,0",
        "BRDA:2,0,0,-",
        "BRDA:3,0,0,1200",
        "BRDA:3,0,1,-",
    ]
    soup, _ = source_page("a\nb\nc\n", *records)
    assert [p.text for p in soup.select("main p")] == [
        *("branch 0 not taken", "branch 0 never reached"),
        *("branch 0 taken 1,200×", "branch 1 not taken"),
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_source_that_is_written_in_parts_keeps_every_line(end):
    lines = [f"/* {n} é<" + "x" * (n % 190) for n in range(1500)]
    lines[-1] += "*/"
    soup, messages = source_page(end.join(lines), "DA:1500,0", "DA:1502,1")
    assert (
        code_lines(soup) == [*lines, ""] and "line 1502 has a count but is past the end" in messages
    )
    assert len(soup.select("main i")) == 1500 and soup.select_one("#L1500 var").text == "0"


def test_cobertura_branches_get_no_invented_names_or_counts():
    lines = "".join(
        f'<line number="{n + 1}" hits="9" branch="true" condition-coverage="{n * 50}% ({n}/2)"/>'
        for n in range(3)
    )
    classes = f'<classes><class name="a" filename="a.c"><lines>{lines}</lines></class></classes>'
    write("a.c", "a\nb\nc\n")
    report(
        write("a.xml", f"<coverage><packages><package>{classes}</package></packages></coverage>")
    )
    assert [(p.text, p.get("class")) for p in page("a.c.gcov.html").select("main p")] == [
        ("0 of 2 taken", ["m"]),
        ("1 of 2 taken; the input does not say which", ["m"]),
        ("2 of 2 taken", None),
    ]


def test_the_strip_has_at_most_200_marks():
    soup, _ = source_page("x\n" * 3000, *(f"DA:{n},{n % 2}" for n in range(1, 3001)))
    assert len(soup.select(".map a")) == 200
    assert [len(block.select("li")) for block in soup.select("main ol")] == [256] * 11 + [184]


@pytest.mark.parametrize(
    "name, text, tokens",
    [
        ("a.c", "if (x) // if\nnotif(1'000'000);", ["b if", "i // if"]),
        (
            "a.c",
            '#include "a.h"\n/* a\nb */ int',
            ["b #include", 'q "a.h"', "i /* a", "i b */", "b int"],
        ),
        ("a.c", "f('\"', '\\'', '<', \"a\\\"//\")", ["q '\"'", "q '\\''", "q '<'", 'q "a\\"//"']),
        ("a.cc", 'R"x(a"\n)" b)x" for', ['q "x(a"', 'q )" b)x"', "b for"]),
        ("a.c", '"open\nreturn', ['q "open', "b return"]),
        ("a.rs", "fn f<'a, 'b>(c: 'é')", ["b fn", "q 'é'"]),
        ("a.py", "'''a\n# b''' # c", ["q '''a", "q # b'''", "i # c"]),
        ("a.ts", "let s = `a\nb`", ["b let", "q `a", "q b`"]),
        ("a.js", "a / b; /[/'<]/ // c", ["q /[/'<]/", "i // c"]),
        ("a.sh", "echo $# <<A # b\n# if\nA", ["q <<A", "i # b", "q # if", "q A"]),
        ("a.F90", "END ! 'x", ["b END", "i ! 'x"]),
        ("a.unknown", 'if "x" // y', []),
    ],
)
def test_syntax_colour(name, text, tokens):
    soup, _ = source_page(text, name=name)
    assert [f"{tag.name} {tag.text}" for tag in soup.select("main li > :is(b, i, q)")] == tokens
    assert code_lines(soup) == text.split("\n")


def test_keywords_are_whole_words_in_any_column():
    code = (
        "reinterpret_cast reinterpret_casts xif if_ $if éif if2 if(a_very_long_name_that_ends_if)do"
    )
    soup, _ = source_page("".join(" " * n + code + "\n" for n in range(40)), name="a.cc")
    assert [b.text for b in soup.select("main b")] == ["reinterpret_cast", "if", "do"] * 40


def test_names_are_escaped_at_any_length_and_place():
    names = [f"{'a' * n}{odd}{'z' * m}" for odd in '<&"é' for n in range(36) for m in (1, 15, 17)]
    soup, _ = source_page("x\n", *(f"BRDA:1,0,{name},1" for name in names))
    assert sorted(p.text for p in soup.select("main p")) == sorted(
        f"branch {n} taken 1×" for n in names
    )
    text = Path("site/a.c.gcov.html").read_text(encoding="utf-8")
    assert [text.count(f"{entity}z") for entity in ("&lt;", "&amp;", "&quot;")] == [108] * 3


@pytest.mark.parametrize("extension", ["cc", "py", "js", "rs", "lua", "adb"])
def test_colour_never_changes_the_text(extension):
    pieces = [*"\"'`\\/*#-<>&()R é\t\n", '"""', "--[[", "]]", "if", "&lt;", "</li>", "<!--"]
    chooser = random.Random(extension)
    text = "".join(chooser.choice(pieces) for _ in range(6000)) + "x"
    soup, _ = source_page(text, name=f"a.{extension}")
    assert code_lines(soup) == text.split("\n")


@pytest.mark.parametrize(
    "text", [b"a\r\n\tb\r\n", b"\xef\xbb\xbfa\n\tb", b"a\r\tb\r", "a\n\tb".encode("utf-16")]
)
def test_line_ends_and_byte_order_marks_make_no_difference(text):
    soup, messages = source_page(text, "DA:2,1")
    assert code_lines(soup) == ["a", "\tb"] and messages == ""


def test_bytes_that_are_not_text_are_replaced():
    soup, _ = source_page(b"x\ncaf\xe9 \x00\x1b <b>\n\xe2\x82")
    assert code_lines(soup) == ["x", "caf\ufffd \ufffd\ufffd <b>", "\ufffd"]


@pytest.mark.parametrize("text", [None, "int x;\n".encode("utf-16-le")])
def test_an_unreadable_source_still_shows_its_counts(text):
    soup, messages = source_page(text, "DA:3,7", "DA:900,0")
    assert [(row["id"], row.var.text) for row in soup.select("main li")] == [
        ("L3", "7"),
        ("L900", "0"),
    ]
    assert "could not be read" in soup.select_one(".banner").text
    assert "a.c" in messages and "cannot read the source" in messages


def test_lines_past_the_end_cost_one_row_each():
    soup, messages = source_page("a\nb\n", "DA:1,1", "DA:2000000000,0", "FN:4294967295,f")
    assert [row["id"] for row in soup.select("main li")] == [
        "L1",
        "L2",
        "L2000000000",
        "L4294967295",
    ]
    sign = "line 2000000000 has a count but is past the end"
    assert sign in soup.select_one(".banner").text and sign in messages


def test_a_missing_source_fails_a_strict_run_and_writes_nothing():
    write("a.info", section("gone.c", "DA:1,1"))
    covfold("report", "a.info", "--html", "site", "--strict", status=1)
    assert not Path("site").exists()


@pytest.mark.parametrize(
    "text, changed", [("a\nb\n", False), ("a\r\nb\r\n", False), ("a\nB\n", True)]
)
def test_checksums_reveal_a_changed_source(text, changed):
    checksum = md5("b")
    soup, messages = source_page(text, "DA:1,1", f"DA:2,1,{checksum}")
    assert bool(soup.select(".banner")) == ("has changed" in messages) == changed


def test_a_line_with_100000_branches():
    write("a.c", "x\n")
    write("a.info", section("a.c", "DA:1,1", *(f"BRDA:1,0,{n},{n % 2}" for n in range(100000))))
    report("a.info")
    assert "<summary>50000/100000</summary>" in Path("site/a.c.gcov.html").read_text()


def test_each_line_tells_which_tests_hit_it():
    write("a.c", "a\nb\nc\nd\ne\n")
    write(
        "a.info",
        section("a.c", "DA:1,1", "DA:2,1", "DA:3,0", "DA:4,1", "DA:5,0", test="unit")
        + section("a.c", "DA:1,2", "DA:3,2", "DA:4,2", test="fuzz")
        + section("b.c", "DA:1,1", test="fuzz"),
    )
    report("a.info", "--show-details")
    soup = page("a.c.gcov.html")
    sets = {
        button.find_parent("li")["id"]: [
            li.text for li in soup.select(f"#{button['popovertarget']} li")
        ]
        for button in soup.select("main button")
    }
    assert sets == {"L1": ["fuzz", "unit"], "L2": ["unit"], "L3": ["fuzz"], "L4": ["fuzz", "unit"]}
    assert len(soup.select(".set")) == 3
    assert [b.text for b in soup.select("main button")] == ["2 tests", "unit", "fuzz", "2 tests"]
    assert table(page("tests.html")) == [["fuzz", "66.7% 4/6", "2"], ["unit", "50.0% 3/6", "1"]]
    assert table(soup, "#tests") == [["fuzz", "60.0% 3/5", "1"], ["unit", "60.0% 3/5", "1"]]
    details = [words(li) for li in page("index-detail.html").select(".per-test li")]
    assert details == ["3/5 fuzz", "3/5 unit", "1/1 fuzz"]


def test_the_lines_of_one_test_alone_are_a_link_away():
    long_name = "t" * 300
    write(
        "a.info",
        section("a.c", "DA:1,1", "DA:3,1", "DA:4,1", "DA:5,1", test="unit")
        + section("a.c", "DA:4,1", "DA:6,1", test=long_name)
        + section("d/b.c", "DA:9,1", test="unit"),
    )
    report("a.info", "--show-details")
    other, unit = (follow("tests.html", a) for a in page("tests.html").select("td a"))
    assert table(page(unit)) == [["a.c 1-3 5", "3"], ["d/b.c 9", "1"]]
    assert table(page(other)) == [["a.c 6", "1"]]
    assert page(unit).find("a", string="5")["href"] == "a.c.gcov.html#L5"
    assert page("d/b.c.gcov.html").select_one("#tests a")["href"] == f"../{unit}#S1"
    assert column(page("tests-sort-only.html"), 2) == ["4", "1"]


def test_10000_tests():
    write(
        "a.info",
        "".join(section("a.c", "DA:1,1", f"DA:{n + 2},1", test=f"t{n}") for n in range(10000)),
    )
    report("a.info", "--show-details")
    assert ">10000 tests</button>" in Path("site/a.c.gcov.html").read_text()
    assert Path("site/tests-5.html").exists()
