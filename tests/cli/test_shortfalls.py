"""What a partly covered line lacks, in the source's own terms, in each output."""

import json
import os
from pathlib import Path

import pytest
from capture_support import build, capture, unpack
from regions_support import istanbul, marked, run_by_llvm, shortfalls, source_page
from repository import git
from site_support import report
from support import ROOT, covfold, run, section, write

HOME = os.environ.get("HOME", "/")  # where rustup is, before a test replaces it
LIMIT = """\
int main(int argc, char **argv)
{
    int limit = 3;
    if (argc > limit)
        return 1;
    return 0;
}
"""


def notes(path):
    return marked(source_page(path), ":scope > p")


def test_llvms_condition_is_named_and_underlined():
    arguments = run_by_llvm("src/a.c", LIMIT)
    assert shortfalls(*arguments) == ["src/a.c:4: argc > limit was never true"]
    report(*arguments)
    soup = source_page("a.c")
    assert marked(soup) == {4: ["argc > limit"]} and notes("a.c") == {
        4: ["argc > limit was never true"]
    }
    assert marked(soup, "details p")[4][1] == "argc > limit was false 1×"
    os.remove("src/a.c")
    assert shortfalls(*arguments) == ["src/a.c:4: the condition at column 9 was never true"]


def test_llvms_other_kinds_of_branch():
    source = """\
#define CHECK(x) if (!(x)) return 9
int main(int n, char **)
{
    int all[] = { 1 };
    CHECK(n);
    switch (n) {
    case 1: break;
    }
    for (int one : all)
        if (one || n >
                   1)
            return 0;
}
"""
    assert shortfalls(*run_by_llvm("p.cpp", source)) == [
        "p.cpp:5: a condition in CHECK was never true",
        "p.cpp:6: n always matched a case",
        "p.cpp:7: case 1 was always taken",
        "p.cpp:9: the loop never reached its end",
        "p.cpp:10: one was never false",
        "p.cpp:10: n > 1 was never evaluated",
    ]


def test_nothing_false_is_said_of_macros_or_of_copies_of_a_condition():
    source = """\
#define INNER(x) if (x) g(1); else g(2)
#define OUTER(x) INNER(x)
int g(int n) { return n; }
int main(int n, char **)
{
    OUTER(n == 1), g(3);
    return [](auto... b) { return (b || ...); }(false, true, true);
}
"""
    told = shortfalls(*run_by_llvm("p.cpp", source, "-std=c++17"))
    assert "p.cpp:7: a copy of b was never true" in told
    assert not {"p.cpp:6: OUTER never ran", "p.cpp:7: b was never true"} & set(told)


def test_a_branch_of_a_system_headers_macro_is_not_that_macro():
    write("a.c", "assert(a);\n")
    function = {
        "name": "f",
        "count": 1,
        "filenames": ["a.c"],
        "regions": [[1, 1, 1, 11, 1, 0, 0, 0]],
        "branches": [[1, 1, 1, 1, 1, 0, 0, 0, 4]],
    }
    file = {"filename": "a.c", "segments": [[1, 1, 1, True, True], [1, 11, 0, False, False]]}
    export = {
        "data": [{"files": [file], "functions": [function]}],
        "type": "llvm.coverage.json.export",
    }
    assert shortfalls(write("a.json", json.dumps(export))) == [
        "a.c:1: a condition in assert was never false"
    ]


def test_two_builds_of_one_function_both_count():
    source = """\
int main(int n, char **v)
{
#ifdef MORE
    if (n > 0 && n < 9) return 0;
#endif
    n++;
    return 0;
}
"""
    run_by_llvm("p.c", source, "-DMORE")
    os.rename("build", "more")
    arguments = [*run_by_llvm("p.c", source), "--capture", "more"]
    assert "DA:6,1" in covfold("merge", *arguments).stdout


def test_mcdc_names_the_condition_that_was_not_shown_to_matter():
    unpack(ROOT / "tests/compilers/profiles/clang-22.tar.xz")
    write("library.cpp", (ROOT / "tests/compilers/programs/llvm/library.cpp").read_bytes())
    found = shortfalls("--capture", ".")
    assert "library.cpp:41: SOME was not shown to matter" in found
    assert (
        "library.cpp:35: a condition in BOTH(a > 0, b < 9) || c > 9 was not shown to matter"
        in found
    )


def test_rusts_implied_else_and_question_mark():
    source = """\
fn f(n: u8) -> Option<u8> {
    let mut m = n.checked_add(1)?;
    if m > 0 {
        m += 1;
    }
    Some(m)
}
fn main() {
    f(1);
}
"""
    run("rustc", "-Cinstrument-coverage", write("p.rs", source), env=os.environ | {"HOME": HOME})
    run("./p", env={"LLVM_PROFILE_FILE": "p.profraw"})
    assert shortfalls("--capture", ".") == [
        "p.rs:2: the ? at column 33 never returned early",
        "p.rs:5: m > 0 was never false, on line 3",
    ]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_capture_of_gcno_files_tells_where_an_arm_leads(compiler):
    build(compiler=compiler, text=LIMIT)
    assert shortfalls("--capture", ".") == ["p.c:4: never went to line 5"]
    report("--capture", ".")
    assert source_page("p.c").select_one("#L4 > p a")["href"] == "#L5"
    assert marked(source_page("p.c"), "details p")[4][1] == "went to line 6, 1×"


def test_the_checks_of_one_line_are_told_apart():
    lines = ["if (n > 0 && n > 5)", "    n++;", "n = n ? v[0][0] : v[1][0];", "return 0;"]
    build(text="int main(int n, char **v)\n{\n" + "\n".join(lines) + "\n}\n")
    assert shortfalls("--capture", ".") == [
        "p.c:3: check 1 of 2 never went to line 5",
        "p.c:3: check 2 of 2 never went to line 4",
        "p.c:5: always went the same way",
    ]


def test_an_exception_is_called_one():
    text = "#include <string>\nint main(int n, char **v)\n{\n    std::string a(*v);\n}\n"
    build(source="p.cpp", compiler="g++", text=text)
    assert shortfalls("--capture", ".") == ["p.cpp:4: a branch for an exception was never taken"]
    report("--capture", ".")
    assert "an exception was never thrown" in marked(source_page("p.cpp"), "details p")[4]
    assert notes("p.cpp") == {}


def test_arms_that_disagree_tell_only_their_number():
    branches = ["DA:1,1", "BRDA:1,0,0,0", "BRDA:1,0,1,1"]
    first, second = (section("a.c", *branches, f"#BRMEAN:J{line},j9") for line in (2, 3))
    assert shortfalls(write("a.covfold", first + section("a.c", *branches))) == [
        "a.c:1: never went to line 2"
    ]
    assert shortfalls(write("a.covfold", first + second)) == [
        "a.c:1: 1 of 2 branches was never taken"
    ]


def test_gcovrs_marker_for_where_a_branch_leads():
    build(text=LIMIT.replace("return 1;", "return 1; // GCOVR_EXCL_BR_SOURCE"))
    assert capture(".")["p.c"].branches == {(4, 0, 1): 1}
    assert "excludes nothing" in covfold("capture", ".", "--via-gcov").stderr
    write("p.c", LIMIT.replace("limit = 3;", "limit = 3; // GCOVR_EXCL_BR_SOURCE"))
    assert "no branch leads to this line" in covfold("capture", ".").stderr


def test_istanbuls_arms_have_their_own_text():
    lines = [
        "function f(a = [1, 2]) {",
        "if (g(')')) h();",
        "switch (a) { case 1: i(); default: j(); }",
        "return a || k(a); }",
    ]
    source = "\n".join(lines) + "\n"
    given = istanbul(
        source,
        [(line, 1) for line in lines],
        [
            ("default-arg", "a = [1, 2]", [("[1, 2]", 0)]),
            ("if", lines[1], [(lines[1], 1), (None, 0)]),
            ("switch", lines[2], [("case 1: i();", 0), ("default: j();", 1)]),
            ("binary-expr", "a || k(a)", [("a ||", 1), ("k(a)", 0)]),
        ],
    )
    assert shortfalls(given) == [
        "a.js:1: the default [1, 2] was never used",
        "a.js:2: the else of if (g(')')) was never taken",
        "a.js:3: case 1: was never taken",
        "a.js:4: k(a) never ran",
    ]
    report(given)
    assert marked(source_page("a.js"), "u.m") == {1: ["[1, 2]"], 4: ["k(a)"]}


def test_text_ids_are_told_and_numbers_only_counted():
    python = section("a.py", "DA:1,1", "BRDA:1,0,jump to line 2,1", "BRDA:1,0,jump to line 7,0")
    plain = section(
        "b.c",
        "DA:1,1",
        "DA:2,0",
        "BRDA:1,0,0,1",
        "BRDA:1,0,1,0",
        "BRDA:2,0,0,-",
        "MCDC:1,2,t,0,1,1",
        "MCDC:1,2,f,1,1,1",
    )
    assert shortfalls(write("a.info", python + plain)) == [
        "a.py:1: jump to line 7 was never taken",
        "b.c:1: 1 of 2 branches was never taken",
        "b.c:1: condition 2 of 2 was not shown to matter when true",
    ]


def test_the_json_the_markdown_and_the_annotations_have_the_patchs():
    git("init", "-b", "main")
    write("a.js", "a || b;\n")
    git("add", "a.js")
    git("commit", "-m", "Start")
    text = "x(`|\x1b[1m%`)"
    lines = ["a || b;", f"c || {text} || y;"]
    branches = [("binary-expr", "a || b", [("a", 1), ("b", 0)])]
    branches.append(("binary-expr", lines[1], [("c", 1), (text, 0), ("y", 0)]))
    given = istanbul("\n".join(lines) + "\n", [(line, 1) for line in lines], branches, "../a.json")
    outputs = ["--json", "s.json", "--markdown", "s.md", "--annotations", "s.txt", "--show-missed"]
    covfold("report", given, "--since", "HEAD", *outputs)
    summary = json.loads(Path("s.json").read_text())
    assert [it["line"] for it in summary["files"][0]["partial"]] == [1, 2, 2]
    assert summary["patch"]["files"][0]["partial"][1] == {"line": 2, "text": "y never ran"}
    assert "| `a.js` | 2: `` x(`\\|\ufffd[1m%`) `` never ran |" in Path("s.md").read_text()
    assert "1: `b`" not in Path("s.md").read_text()
    assert Path("s.txt").read_text() == (
        "::warning file=a.js,line=2,endLine=2,title=Partly covered::"
        "x(`|\ufffd[1m%25`) never ran%0Ay never ran\n"
    )
    printed = covfold("summary", given, "--since", "HEAD").stdout
    assert "partly covered:\na.js:2: x(`|\ufffd[1m%`) never ran\n" in printed


def test_a_file_that_may_be_no_source_is_not_quoted():
    write(".env", "PASSWORD=hunter2\n")
    given = write("a.covfold", section(".env", "DA:1,1", "#TELLS:regions", "#REGION:1.1-1.17,0,1"))
    assert shortfalls(given) == [".env:1: the code at column 1 never ran"]


def test_a_long_quote_is_cut_between_characters():
    for padding in range(4):
        text = "f('" + "x" * padding + "😀" * 40 + "')"
        (told,) = shortfalls(istanbul(f"a(); {text}\n", [("a();", 1), (text, 0)]))
        assert told.endswith("😀… never ran") and len(told) < 60


def test_arms_are_only_counted_where_the_inputs_disagree_about_one_of_the_line():
    def saved(name, meanings, *counts):
        arms = [f"BRDA:1,0,{n},{count}" for n, count in enumerate(counts)]
        return write(name, "#covfold 1\n" + section("a.c", *arms, "DA:1,1", f"#BRMEAN:{meanings}"))

    first = saved("1.covfold", "T1.1-1.2,F1.1-1.2,T1.5-1.6,F1.5-1.6", 1, 1, 0, 1)
    second = saved("2.covfold", "T1.5-1.6,F1.5-1.6", 1, 0)
    assert shortfalls(first, second) == ["a.c:1: 1 of 4 branches was never taken"]
