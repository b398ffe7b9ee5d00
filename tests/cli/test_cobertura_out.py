"""Writing Cobertura. `checked` holds the rules for all reports; these tests provoke each."""

import json
import os
import re
import random
import shutil
from pathlib import Path

import pytest
from cobertura_rules import branches_of, checked, totals_of
from support import CACHE, CORPUS, covfold, needs_corpus, run, section, totals, write

CONSUMERS = CACHE / "consumers"
needs_consumers = pytest.mark.skipif(
    not (CONSUMERS.is_dir() and shutil.which("micromamba")),
    reason="ReportGenerator and diff-cover are not installed",
)
REAL_DATA = [CORPUS / "googletest", *sorted(CORPUS.glob("producers/*/"))]


def convert(text, *options):
    covfold("report", write("in.info", text), "--cobertura", "out.xml", *options)
    return checked("out.xml")


def attributes(root, tag, name):
    return [element.get(name) for element in root.iterfind(f".//{tag}")]


def many_files(count):
    lines = [f"DA:{number},{number % 3}" for number in range(1, 40)]
    return "".join(
        section(f"d{i % 7}/f{i}.c", "FN:1,f", "FNDA:1,f", "BRDA:2,0,0,1", *lines)
        for i in range(count)
    )


def test_a_whole_document():
    convert(
        section(
            "src/x.cpp",
            *("FN:3,_Z4areai", "FN:8,_Z4aread", "FNDA:5000000000,_Z4areai", "FNDA:0,_Z4aread"),
            *("BRDA:4,0,0,7", "BRDA:4,0,1,0", "BRDA:8,0,0,-", "BRDA:8,0,1,-", "BRDA:8,U0,2,-"),
            *("DA:3,5000000000", "DA:4,7", "DA:8,0"),
        )
    )
    rates = 'line-rate="0.6667" branch-rate="0.2500" complexity="0"'
    version = covfold("--version").stdout.split()[1]
    assert Path("out.xml").read_text().replace("\n", "") == (
        '<?xml version="1.0" encoding="UTF-8"?>'
        f'<coverage {rates} lines-covered="2" lines-valid="3" branches-covered="1" '
        f'branches-valid="4" version="covfold {version}" timestamp="1700000000">'
        f"<sources><source>{Path.cwd()}</source></sources>"
        f'<packages><package name="src" {rates}><classes>'
        f'<class name="x_cpp" filename="src/x.cpp" {rates}><methods>'
        '<method name="area(int)" signature="" line-rate="1.0" branch-rate="1.0" complexity="0">'
        '<lines><line number="3" hits="2147483647"/></lines></method>'
        '<method name="area(double)" signature="" line-rate="0.0" branch-rate="0.0" complexity="0">'
        '<lines><line number="8" hits="0"/></lines></method></methods><lines>'
        '<line number="3" hits="2147483647"/>'
        '<line number="4" hits="7" branch="true" condition-coverage="50% (1/2)"/>'
        '<line number="8" hits="0" branch="true" condition-coverage="0% (0/2)"/>'
        "</lines></class></classes></package></packages></coverage>"
    )


def test_repeated_records_make_one_capped_line():
    root = convert(section("a.c", "DA:08,2147483647", "DA:0,1") + section("./a.c", "DA:8,9"))
    assert [line.attrib for line in root.iter("line")] == [{"number": "8", "hits": "2147483647"}]


def test_a_percentage_is_whole_and_rounded_down():
    root = convert(section("a.c", "DA:1,1", "BRDA:1,0,0,1", "BRDA:1,0,1,1", "BRDA:1,0,2,-"))
    assert attributes(root, "line", "condition-coverage") == ["66% (2/3)"]


def test_a_rate_is_0_or_1_only_if_exactly_so():
    nearly_all = [f"DA:{number},{int(number > 1)}" for number in range(1, 30001)]
    nearly_none = [f"DA:{number},{int(number == 1)}" for number in range(1, 30001)]
    root = convert(section("a.c", *nearly_all) + section("b.c", *nearly_none))
    assert attributes(root, "class", "line-rate") == ["0.9999", "0.0001"]


def test_records_on_lines_without_a_count_change_no_total():
    root = convert(
        section(
            "a.js",
            *("FN:1,early", "FN:9,late", "FNDA:1,early", "DA:3,1", "DA:6,0"),
            *("BRDA:2,0,0,1", "BRDA:4,0,0,0", "BRDA:7,0,0,1"),
        )
    )
    assert totals_of(root) == totals("in.info")
    assert attributes(root, "method/lines/line", "number") == ["3", "6"]
    assert attributes(root, "class/lines/line", "condition-coverage") == ["66% (2/3)", None]


def test_branches_of_a_file_without_lines_are_dropped_with_a_warning():
    write("in.info", section("a.c", "FN:4,f", "BRDA:4,0,0,1"))
    assert "cannot hold its branches" in covfold("report", "in.info", "--cobertura", "o.xml").stderr
    assert totals_of(checked("o.xml")) == {"lines": (0, 0), "functions": (0, 1), "branches": (0, 0)}


def test_a_moved_branch_never_turns_a_line_in_jenkins():
    """Its Coverage plugin judges a line that has branches by them alone."""
    rng, files = random.Random(14), {}
    for index in range(300):
        lines = {n: rng.randrange(2) for n in rng.sample(range(1, 10), rng.randint(1, 6))}
        branches = [(rng.randint(1, 10), rng.randrange(2)) for _ in range(rng.randint(1, 5))]
        files[f"f{index}.c"] = lines, branches
    text = "".join(
        section(
            name,
            *(f"DA:{n},{count}" for n, count in lines.items()),
            *(f"BRDA:{n},0,{i},{count}" for i, (n, count) in enumerate(branches)),
        )
        for name, (lines, branches) in files.items()
    )
    warnings = covfold("report", write("in.info", text), "--cobertura", "o.xml").stderr
    assert "left out of the Cobertura XML" in warnings
    for element in checked("o.xml").iter("class"):
        lines, branches = files[element.get("filename")]
        verdicts, held = set(), 0
        for row in element.findall("lines/line"):
            own = [count for n, count in branches if n == int(row.get("number"))]
            taken, total = branches_of(row)
            verdict = any(own) if own else lines[int(row.get("number"))] > 0
            assert (taken > 0 if total else row.get("hits") != "0") == verdict
            verdicts.add(verdict)
            held += total
        assert held == len(branches) or len(verdicts) == 1


def test_names_that_demangle_alike_stay_apart():
    names = ("_ZN1AD0Ev", "_ZN1AD1Ev", "_ZN1AD2Ev", "A::~A() #2")
    root = convert(section("a.cc", *(f"FN:1,{name}" for name in names), "DA:1,0"))
    assert attributes(root, "method", "name") == [
        "A::~A() #2",
        "A::~A()",
        "A::~A() #3",
        "A::~A() #4",
    ]


def test_any_bytes_make_valid_xml_with_numeric_escapes():
    name = 'f<a&b>"\t\x01\ufffe\udce9é'
    root = convert(
        section("d\udce9/<\udcff>.c", f"FN:1,{name}", "DA:1,1")
        + section("d\udce9/<\udcfe>.c", "DA:1,1")
    )
    assert attributes(root, "method", "name") == ['f<a&b>"\t\ufffd\ufffd\ufffdé']
    assert b"f&#60;a&#38;b&#62;&#34;&#9;" in Path("out.xml").read_bytes()
    assert attributes(root, "class", "filename") == ["d\ufffd/<\ufffd>.c", "d\ufffd/<\ufffd>.c~2"]


def test_packages_and_classes():
    paths = ("top.c", "a/b/x.c.in", "a.b/Y$z.c", "a-b/q.c", "a/b/X.c.in", "a/b/c/d.c")
    root = convert("".join(section(path, "DA:1,1") for path in paths))
    assert {
        package.get("name"): attributes(package, "class", "name")
        for package in root.iter("package")
    } == {
        ".": ["top_c"],
        "a-b": ["q_c"],
        "a.b_2": ["Y_z_c", "X_c_in", "x_c_in_2"],
        "a.b.c": ["d_c"],
    }


def test_file_names_start_at_the_source_root():
    os.mkdir("r&d")
    top = Path.cwd()
    paths = (f"{top}/r&d/src/a.c", "./src\\b.c", "../up.c", "/usr/include/c.h")
    root = convert("".join(section(path, "DA:1,1") for path in paths), "--source-root", "r&d")
    assert root.find("sources/source").text == f"{top}/r&d"
    assert set(attributes(root, "class", "filename")) == {
        "src/a.c",
        "src/b.c",
        f"{top}/up.c",
        "/usr/include/c.h",
    }


def test_one_file_under_two_names_is_one_class():
    write("in.info", section("a.c", "DA:1,1") + section(Path("a.c").resolve(), "DA:1,0"))
    for options, names in ([], ["a.c"]), (["--paths-as-written"], [f"{Path.cwd()}/a.c", "a.c"]):
        xml = covfold("report", "in.info", "--cobertura=-", "--strict", *options).stdout
        assert sorted(re.findall('filename="([^"]*)"', xml)) == sorted(names)


def test_an_empty_report_has_a_package():
    root = convert(section("a.c", "DA:1,1"), "--exclude", "a.c", "--ignore-errors", "empty")
    assert attributes(root, "package", "name") == ["."] and not attributes(root, "class", "name")


def test_thousands_of_instances_get_a_warning_and_can_be_folded():
    instances = [f"FN:1,_Z1fILi{i}EEvv" for i in range(4000)]
    write("in.info", section("a.cc", *instances, "FNDA:2,_Z1fILi1EEvv", "DA:1,2"))
    assert "--filter function" in covfold("report", "in.info", "--cobertura", "out.xml").stderr
    assert totals_of(checked("out.xml"))["functions"] == (1, 4000)

    write("a.cc", "template <int> void f() {}\n")
    assert not covfold("report", "in.info", "--cobertura=out.xml", "--filter=function").stderr
    assert attributes(checked("out.xml"), "method/lines/line", "hits") == ["2"]


def test_without_methods():
    root = convert(many_files(2), "--cobertura-no-methods")
    assert totals_of(root) == {**totals("in.info"), "functions": (0, 0)}


def test_split_by_size():
    convert(many_files(60), "--cobertura-max-size", "10K")
    parts = sorted(Path().glob("out*.xml"))
    assert {part.name for part in parts} > {"out.xml", "out-2.xml", "out-3.xml"}
    assert all(part.stat().st_size <= 10240 for part in parts) and len(parts) <= 13
    names = [name for part in parts for name in attributes(checked(part), "class", "filename")]
    assert len(names) == len(set(names)) == 60
    assert totals(*parts) == totals("in.info")

    convert(many_files(60), "--cobertura-max-size", "20K")
    assert 1 < len(list(Path().glob("out*.xml"))) < len(parts)
    assert totals(*Path().glob("out*.xml")) == totals("in.info")
    convert(many_files(60))
    assert list(Path().glob("out*.xml")) == [Path("out.xml")]


def test_a_part_neither_replaces_nor_removes_another_report():
    write("in.info", many_files(60))
    covfold("report", "in.info", "--cobertura=out-2.xml")
    other = Path("out-2.xml").read_bytes()
    split = ["report", "in.info", "--cobertura=out.xml", "--cobertura-max-size"]
    assert "out-2.xml" in covfold(*split, "10K", status=1).stderr
    assert "earlier run" in covfold(*split, "10MiB").stderr
    assert Path("out-2.xml").read_bytes() == other


def test_a_class_over_the_size_limit_is_whole_and_pointed_out():
    write("in.info", many_files(2))
    result = covfold("report", "in.info", "--cobertura=out.xml", "--cobertura-max-size=900")
    assert "d0/f0.c alone takes" in result.stderr
    assert totals("out.xml", "out-2.xml") == totals("in.info")


@pytest.mark.parametrize(
    "options",
    [
        "--cobertura=o.xml --cobertura-max-size=lots",
        "--cobertura=o.xml --cobertura-max-size=0",
        "--cobertura=- --cobertura-max-size=1M",
        "--json=o.json --cobertura-no-methods",
    ],
)
def test_wrong_usage(options):
    write("in.info", many_files(1))
    assert "--cobertura-" in covfold("report", "in.info", *options.split(), status=2).stderr


@pytest.mark.threads
def test_the_same_bytes_for_any_thread_count():
    write("in.info", many_files(200))
    one, many = (covfold("report", "in.info", "--cobertura=-", f"-j{n}").stdout for n in (1, 8))
    assert one == many and one.endswith("</coverage>\n")


def convert_real(folder):
    inputs = sorted(folder.glob("run?.info")) or [folder]
    covfold("report", *inputs, "--cobertura", "out.xml")
    return totals(*inputs)


@needs_corpus
@pytest.mark.parametrize("folder", REAL_DATA, ids=lambda folder: folder.name)
def test_real_data_keeps_the_rules_and_reads_back(folder):
    expected = convert_real(folder)
    expected.pop("conditions", None)
    assert totals_of(checked("out.xml")) == totals("out.xml") == expected


@pytest.mark.slow
@needs_corpus
@needs_consumers
@pytest.mark.parametrize("folder", REAL_DATA, ids=lambda folder: folder.name)
def test_reportgenerator_reads_the_same_totals(folder):
    expected = convert_real(folder)
    arguments = ("-reports:out.xml", "-targetdir:rg", "-reporttypes:JsonSummary")
    run("micromamba", "run", "-p", CONSUMERS, "reportgenerator", *arguments)
    summary = json.loads(Path("rg/Summary.json").read_text("utf-8-sig"))["summary"]
    assert (summary["coveredlines"], summary["coverablelines"]) == expected["lines"]
    assert (summary["coveredbranches"], summary["totalbranches"]) == expected["branches"]


@pytest.mark.slow
@needs_corpus
@needs_consumers
@pytest.mark.parametrize("folder", REAL_DATA, ids=lambda folder: folder.name)
def test_diff_cover_reads_the_same_totals(folder):
    """It counts changed lines only, so every file is moved into a repository as a new one."""
    inputs = sorted(folder.glob("run?.info")) or [folder]
    covfold("report", *inputs, "--substitute", "s#^/##", "--cobertura", "out.xml")
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.org")
    run(*git, "init", "-b", "main")
    run(*git, "commit", "--allow-empty", "-m", "Start")
    for element in checked("out.xml").iter("class"):
        last = max(map(int, attributes(element, "line", "number")))
        write(element.get("filename"), "text\n" * last)
    run(*git, "add", ".", ":!out.xml")
    arguments = ("out.xml", "--compare-branch=main", "--json-report", "dc.json")
    run("micromamba", "run", "-p", CONSUMERS, "diff-cover", *arguments)
    report = json.loads(Path("dc.json").read_text())
    found = report["total_num_lines"]
    assert (found - report["total_num_violations"], found) == totals(*inputs)["lines"]


def test_folded_methods_are_counted_as_on_the_console():
    write("a.c", "\n" * 9)
    records = ("FN:1,f", "FN:3,f.part.0", "FN:5,_Z1gIiEvv", "FN:5,_Z1gIlEvv", "FNDA:1,f", "DA:1,1")
    root = convert(section("a.c", *records), "--filter=function")
    assert attributes(root, "method", "name") == ["f", "f.part.0", "void g<…>()"]
    assert totals_of(root) == totals("in.info", "--filter=function")


def test_a_source_root_that_the_data_names_through_a_link(monkeypatch):
    os.mkdir("real")
    os.symlink("real", "link")
    link = Path.cwd() / "link"
    trace = section(link / "src/a.c", "DA:1,1")
    assert attributes(convert(trace, "--source-root", link), "class", "filename") == ["src/a.c"]
    monkeypatch.chdir(link)
    monkeypatch.setenv("PWD", str(link))
    root = convert(trace)
    assert attributes(root, "class", "filename") == ["src/a.c"]
    assert root.findtext("sources/source") == str(link)


@pytest.mark.parametrize("first, second", [("out", "./out"), ("-", "/dev/stdout")])
def test_two_outputs_cannot_share_a_file(first, second):
    command = ("report", write("in.info", section("a.c", "DA:1,1")), "--cobertura")
    assert "two outputs" in covfold(*command, first, "--json", second, status=2).stderr
    covfold(*command, "/dev/null", "--json", "/dev/null")
