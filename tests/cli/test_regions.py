"""Regions: their totals, their merge, the .covfold file, gates, filters and marks."""

import itertools
import json
import random
from pathlib import Path

import pytest
from regions_support import istanbul, marked, run_by_llvm, shortfalls, source_page
from repository import git
from site_support import page, report, words
from support import covfold, run, section, totals, write

GO = """\
package a

func F(e error) int {
\tif e != nil {
\t\treturn 1
\t}
\tif G() { H() }
\treturn 0
}
"""
BLOCKS = [("3.21,4.14", 1), ("4.14,6.3", 1), ("7.2,7.9", 1), ("7.9,7.16", 1), ("8.2,8.10", 4)]


def go_profile(*counts, name="cover.out", mode="count"):
    write("go.mod", "module example.com/a\n")
    write("a.go", GO)
    rows = [f"example.com/a/a.go:{at} {n} {count}\n" for (at, n), count in zip(BLOCKS, counts)]
    return write(name, f"mode: {mode}\n" + "".join(rows))


def test_gos_blocks_weigh_by_their_statements():
    profile = go_profile(2, 0, 2, 0, 2)
    assert totals(profile)["regions"] == (6, 8)
    assert totals(profile, go_profile(1, 1, 0, 0, 0, name="other.out"))["regions"] == (7, 8)


def test_each_output_has_the_total_only_where_the_data_has_regions():
    outputs = ["--markdown", "a.md", "--json", "a.json", "--history", "history.jsonl"]
    for given, has in (
        (write("a.info", section("a.go", "DA:3,1")), False),
        (go_profile(2, 0, 2, 0, 2), True),
    ):
        printed = report(given, *outputs).stdout
        texts = [printed, words(page("index.html").select_one(".rates"))]
        texts += [Path(name).read_text() for name in outputs[1::2]]
        assert [("regions" in text.lower()) for text in texts] == [has] * 5
    assert "75.0% Regions 6/8" in texts[1] and "| Regions | 75.0% | 6/8 |" in texts[2]


@pytest.mark.parametrize("command", [["summary"], ["merge", "-o", "a.info"]])
def test_the_gate(command):
    profile = go_profile(2, 0, 2, 0, 2)
    covfold(*command, profile, "--fail-under-regions", "75")
    for demand in ("76", "a.go=76"):
        failed = covfold(*command, profile, "--fail-under-regions", demand, status=1)
        assert "region coverage" in failed.stderr
    covfold("merge", profile, "-o", "plain.info")
    covfold(*command, "plain.info", "--fail-under-regions", "1", status=1)


def test_the_ratchet_follows_regions_that_a_change_moves():
    git("init", "-b", "main")
    covfold("merge", istanbul("a(); b();\n", [("a()", 1), ("b()", 1)]), "-o", "main.covfold")
    git("add", "a.js")
    git("commit", "-m", "Start")
    gate = ["--baseline", "main.covfold", "--since", "HEAD", "--fail-on-drop", "0"]
    covfold("summary", istanbul("\na(); b();\n", [("a()", 1), ("b()", 1)]), *gate)
    fallen = istanbul("\na(); b();\n", [("a()", 1), ("b()", 0)])
    assert "regions fell by 50" in covfold("summary", fallen, *gate, status=1).stderr


def test_owners_have_their_share():
    write("CODEOWNERS", "* @all\n")
    summary = covfold("summary", go_profile(2, 0, 2, 0, 2), "--owners", "CODEOWNERS", "--json")
    assert json.loads(summary.stdout)["owners"][0]["regions"] == {"hit": 6, "found": 8}


def test_a_tracefile_stays_pure_and_the_drop_ins_know_no_regions():
    profile = go_profile(2, 0, 2, 0, 2)
    assert "#" not in covfold("merge", profile).stdout
    covfold("merge", profile, "-o", "a.covfold")
    printed = covfold("genhtml", "a.covfold", "-o", "site").stdout
    assert "region" not in (printed + page("index.html").text).lower()


def test_regions_are_left_out_where_some_runs_lack_them():
    profile = go_profile(2, 0, 2, 0, 2)
    result = covfold("summary", profile, write("b.info", section("a.go", "DA:5,1")))
    assert "Regions" not in result.stdout and "regions of a.go are left out" in result.stderr
    assert totals(profile, write("zeros.info", section("a.go", "DA:5,0")))["regions"] == (6, 8)


@pytest.mark.parametrize("staged", [False, True])
def test_a_total_that_lacks_a_files_regions_passes_no_gate_and_sets_no_mark(staged):
    whole = [go_profile(2, 0, 2, 0, 2), istanbul("f();\n", [("f();", 1)])]
    mixed = [*whole, write("b.info", section("a.go", "DA:3,1"))]
    if staged:
        covfold("merge", *mixed, "-o", "all.covfold")
        mixed = ["all.covfold"]
    assert "in doubt" in covfold("summary", *mixed, "--fail-under-regions=90", status=1).stderr
    covfold("summary", *mixed, "--fail-under-lines=10")
    ratchet = ["--history", "h.jsonl", "--fail-on-drop=0"]
    for label, (inputs, status) in enumerate([(mixed, 0), (mixed, 0), (whole, 0), (mixed, 1)]):
        covfold("report", *inputs, *ratchet, f"--build-label={label}", status=status)


def test_an_intersection_with_a_tracefile_says_that_regions_are_left_out():
    other = write("b.info", section("a.go", "DA:3,1"))
    result = covfold("summary", go_profile(2, 0, 2, 0, 2), "--intersect", other)
    assert "regions of a.go are left out" in result.stderr


@pytest.mark.parametrize("seed", range(4))
def test_any_tree_of_merges_gives_the_same_covfold_file(seed):
    rng = random.Random(seed)
    write("a.c", "x\n" * 3)

    def shard(number):
        records = [f"DA:{line},{rng.randrange(2) * seed}" for line in (1, 2, 3)]
        records += [f"BRDA:1,0,{arm},{rng.randrange(2)}" for arm in range(2)]
        records.append("#BRMEAN:" + ",".join(rng.choices(["-", "J2", "J3", "T1.1-1.2"], k=2)))
        if rng.random() < 0.9:
            records.append(rng.choice(["#TELLS:regions", "#TELLS:ran,regions"]))
            for _ in range(4):
                start, end = rng.randrange(1, 3), rng.randrange(3, 5)
                records.append(
                    f"#REGION:1.{start}-2.{end},{rng.randrange(3)},{rng.randrange(1, 3)}"
                )
        return write(f"{number}.covfold", "#covfold 1\n" + section("a.c", *records) * 3)

    def merged(*inputs, to="out.covfold", **options):
        covfold("merge", *inputs, "-o", to, **options)
        return Path(to).read_text()

    shards = [shard(number) for number in range(4)]
    expected = merged(*shards, env={"COVFOLD_PARSE_ALL": "1"})
    for first in itertools.combinations(shards, 2):
        merged(*first, to="first.covfold")
        assert merged(*(set(shards) - set(first)), "first.covfold") == expected


@pytest.mark.parametrize(
    "record",
    [
        "#REGION:1.5-1.2,1,1",
        "#REGION:1.1-1.2,1",
        "#REGION:1.1,1,1",
        "#TELLS:much",
        "#BRMEAN:J2",
        "#BRMEAN:J2,j3,j4",
        "#BRMEAN:X1,-",
        "#MCMEAN:-",
    ],
)
def test_a_malformed_record_is_an_error(record):
    text = section("a.c", "DA:1,1", "BRDA:1,0,0,1", "BRDA:1,0,1,0", record)
    assert "malformed" in covfold("merge", write("a.covfold", text), status=1).stderr


C = """\
#define BOTH(a, b) ((a) && (b))
int main(int count, char **words)
{
\tint n = /* é😀 */ count > 9 ? words[9][0] : 0;
    if (BOTH(n, count))
        n++;
    return n;
}
"""


def test_a_macro_is_one_region_and_the_json_gives_the_same():
    capture = run_by_llvm("p.c", C)
    saved = covfold("merge", *capture, "--dialect", "covfold").stdout
    assert "#REGION:5.9-5.13,1,1\n" in saved and "#REGION:1." not in saved
    assert covfold("merge", *capture, "--dialect", "covfold", "--via-gcov").stdout == saved


@pytest.mark.parametrize("start,line_end", [("", "\n"), ("\ufeff", "\r\n")])
def test_tabs_and_wide_characters_do_not_shift_a_mark_of_llvm(start, line_end):
    first = "int one(int a) { return a ? 1 : -a; }\n"
    source = start + (first + C.replace("return n", "return one(1)")).replace("\n", line_end)
    report(*run_by_llvm("p.c", source))
    soup = source_page("p.c")
    assert marked(soup, "u.m") == {1: ["-a"], 5: ["words[9][0]"]}
    assert marked(soup, "u:not(.m)") == {1: ["a"], 5: ["count > 9"], 6: ["BOTH"]}


def test_a_source_in_another_character_set():
    capture = run_by_llvm("p.c", C.replace("😀", "ü").encode("latin-1"))
    write("rc", "genhtml_charset = ISO-8859-1\n")
    report(*capture, "--config-file", "rc")
    assert marked(source_page("p.c"), "u.m") == {4: ["words[9][0]"]}


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_istanbuls_columns_are_utf16_units(start):
    source = start + "\tlog('é😀😀'); if (a) fail('<b>'); done();\n"
    whole = "if (a) fail('<b>');"
    report(istanbul(source, [("log('é😀😀');", 1), (whole, 1), ("fail('<b>');", 0), ("done();", 1)]))
    assert marked(source_page("a.js")) == {1: ["fail('<b>');"]}
    assert source_page("a.js").select_one("#L1")["class"] == ["p"]


def test_the_brace_of_a_missed_block_does_not_make_its_line_partial():
    profile = go_profile(2, 0, 2, 0, 2, mode="set")
    assert shortfalls(profile) == ["a.go:7: { H() } never ran"]
    report(profile)
    soup = source_page("a.go")
    assert marked(soup) == {7: ["{ H() }"]} and not soup.select_one("#L4").get("class")
    assert soup.select_one("#L4 var").text == "ran"


def test_a_report_from_a_covfold_file_equals_one_from_its_inputs():
    inputs = [*run_by_llvm("p.c", C), go_profile(2, 0, 2, 0, 2, mode="set")]
    inputs.append(
        istanbul(
            "a ? b : c;\n", [("a ? b : c;", 1)], [("cond-expr", "a ? b : c", [("b", 1), ("c", 0)])]
        )
    )
    covfold("report", *inputs, "--html", "direct", "--lcov", "all.covfold")
    covfold("report", "all.covfold", "--html", "staged")
    run("diff", "-r", "-x", "about.html", "-x", "covfold-manifest.txt", "direct", "staged")
    assert shortfalls("all.covfold") == shortfalls(*inputs) != []


def test_a_source_that_has_changed_gets_no_marks_and_is_not_quoted():
    covfold("merge", go_profile(2, 0, 2, 0, 2), "-o", "a.covfold")
    write("a.go", GO.replace("if G()", "if Longer()"))
    assert shortfalls("a.covfold") == ["a.go:7: the code at column 9 never ran"]
    report("a.covfold")
    assert marked(source_page("a.go")) == {}


def test_regions_go_with_the_lines_that_are_excluded():
    profile = go_profile(2, 0, 2, 0, 2)
    assert totals(profile, "--omit-lines", r"H\(\)")["regions"] == (5, 6)
    assert totals(profile, "--omit-lines", r"return 1|^\t}")["regions"] == (6, 7)
    assert totals(profile, "--subtract", write("b.info", section("a.go", "DA:8,1")))["regions"] == (
        2,
        4,
    )
    assert totals(profile, "--intersect", profile)["regions"] == (6, 8)


def test_a_minimal_set_of_tests_keeps_every_region():
    first, second = go_profile(1, 0, 1, 0, 1, name="1.out"), go_profile(1, 0, 1, 1, 1, name="2.out")
    assert covfold("tests", first, second, "--minimal").stdout.split() == ["2.out"]
