"""The inputs besides tracefiles and Cobertura: JaCoCo, Go, Istanbul, llvm-cov and Bazel's BA."""

import gzip
import json
import os
import shutil
from pathlib import Path
from unittest.mock import ANY

import pytest
from support import CORPUS, COVFOLD, ROOT, covfold, needs_corpus, records, run, totals, write

SEEDS = ROOT / "tests" / "fuzz" / "inputs" / "reports"
SAMPLES = ["jacoco.xml", "cover.out", "istanbul.json", "llvm.json"]


def merged(content, *options, name="in"):
    result = covfold("merge", write(name, content), *options)
    assert result.stderr == ""
    return result.stdout


def sample(name):
    return (SEEDS / name).read_text()


@pytest.mark.parametrize("name", SAMPLES)
def test_the_forms_that_files_come_in(name):
    text = sample(name)
    expected = merged(text)
    saved = "\ufeff\n" + text.replace("\n", "\r\n")
    for form in (gzip.compress(text.encode()), saved, text.encode("utf-16")):
        assert merged(form) == expected
    if name != "cover.out":
        assert merged(text.rstrip()) == expected
    assert covfold("merge", "-", input=text).stdout == expected == merged(expected)
    if not name.endswith(".xml"):
        assert merged(text * 2) == covfold("merge", SEEDS / name, SEEDS / name).stdout


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_that_is_cut_off_replaces_nothing(name):
    text = sample(name).rstrip()
    for content in (text[:-3], gzip.compress(text.encode())[:-9]):
        assert "cut" in covfold("merge", write("in", content), "-o", "out", status=1).stderr
        assert not Path("out").exists()


def test_jacoco():
    assert records(merged(sample("jacoco.xml")), "SF", "FN", "FNDA", "DA", "BRDA") == [
        "SF:org/x/Bare.java",
        *("FN:1,Bare.f()", "FN:1,Bare.f(long)", "FNDA:0,Bare.f()", "FNDA:1,Bare.f(long)"),
        "SF:org/x/Shop.kt",
        "FN:3,Shop$Cart.add(int[][], java.lang.String)",
        "FNDA:1,Shop$Cart.add(int[][], java.lang.String)",
        *("BRDA:4,2000000000,0,1", "BRDA:4,2000000000,1,0", "DA:3,1", "DA:4,1", "DA:5,0"),
    ]


def jacoco_package(name, file, covered):
    line = f'<line nr="1" mi="1" ci="{covered}"/>'
    return f'<package name="{name}"><sourcefile name="{file}">{line}</sourcefile></package>'


def files_of(*arguments):
    files = json.loads(covfold("summary", "--json", "--paths-from-top", *arguments).stdout)["files"]
    return {file["path"]: file["lines"]["hit"] for file in files}


def test_jacoco_groups_keep_namesakes_apart_and_find_their_modules():
    groups = "".join(
        f'<group name="acme-{name}">{jacoco_package("org/x", "Util.java", covered)}</group>'
        for name, covered in (("core", 1), ("web", 0))
    )
    report = write("all/target/jacoco.xml", f'<report><group name="g">{groups}</group></report>')
    assert files_of(report) == {"org/x/Util.java": 1, "acme-web/org/x/Util.java": 0}
    paths = [f"libs/{name}/src/main/java/org/x/Util.java" for name in ("core", "web")]
    for path in paths:
        write(path, "class Util {}\n")
    assert files_of(report) == {paths[0]: 1, paths[1]: 0}

    write(report, f'<report>{jacoco_package("org/x", "Util.java", 1)}</report>')
    errors = covfold("summary", report, "--fail-under-lines=1", status=1).stderr
    assert f"Util.java may be {paths[0]} or {paths[1]}" in errors
    assert files_of(report, "--root-of", "jacoco.xml=libs/web") == {paths[1]: 1}


def test_kotlin_needs_no_directories_for_its_root_package():
    write("app/src/main/kotlin/net/Socket.kt", "class Socket\n")
    report = write("jacoco.xml", f'<report>{jacoco_package("org/x/net", "Socket.kt", 1)}</report>')
    assert files_of(report) == {"app/src/main/kotlin/net/Socket.kt": 1}


@pytest.mark.parametrize(
    "mode, counts", [("set", "1 1 0"), ("count", "5 7 0"), ("atomic", "5 7 0")]
)
def test_go(mode, counts):
    blocks = ["1.9,2.5 2 2", "2.5,2.9 1 7", "2.9,3.2 1 0", "5.1,6.2 0 1", "1.9,2.5 2 3"]
    text = f"mode: {mode}\n" + "".join(f"C:/m y/a.go:{block}\n" for block in blocks)
    expected = [f"DA:{line},{count}" for line, count in enumerate(counts.split(), 1)]
    assert records(merged(text), "SF", "DA") == ["SF:C:/m y/a.go", *expected]


def test_go_repeats_in_any_order_and_across_reads():
    blocks = [f"m/a.go:{n}.1,{n}.9 1 1\n" for n in range(1, 6001)]
    text = "mode: count\n" + "".join(blocks * 2 + blocks[::-1] * 2)
    assert records(merged(text), "DA") == [f"DA:{n},4" for n in range(1, 6001)]


@pytest.mark.parametrize(
    "content, cause",
    [
        ("mode: often\n", "in:1: "),
        ("mode: set\n\na.go:1.1,2 1 1\n", "in:3: "),
        ("mode: set\n", "is empty"),
        ("mode: set\na.go:1.1,4000000000.1 1 1\n", "more lines"),
        ("{}\n", "is empty"),
        ('{"a.js": {"statementMap": {"0": {"start": {"line": 1}}}}}', "without counts"),
        ('{"data": [{"files": [{"filename": "a.c", "summary": {}}]}]}', "-summary-only"),
        ('{"meta": {"branch_coverage": false}}', "`coverage lcov`"),
        ('{"name": "x"}', "JSON of an unknown kind"),
        (b"\x81rforpl\xff" + bytes(50), "--capture"),
        (b"\x01\xc0\xc0\x10\x07", "jacoco:report"),
        (b"PK\x03\x04", "unzip"),
        (b"BZh91AY&SY", "bzip2 -d"),
    ],
    ids=repr,
)
def test_what_cannot_be_read_is_named(content, cause):
    assert cause in covfold("merge", write("in", content), status=1).stderr


def test_istanbul():
    expected = ["FN:1,4,f", "FNDA:3,f", "BRDA:2,1200010000,0,0", "BRDA:2,1200010000,1,3"]
    expected += ["DA:2,3", "DA:3,0"]
    file = json.loads(sample("istanbul.json"))["a.js"]
    for form in ({"a.js": file}, {"a.js": {"data": file}}):
        for sort_keys in (False, True):
            text = merged(json.dumps(form, sort_keys=sort_keys, indent=1))
            assert records(text, "FN", "FNDA", "BRDA", "DA") == expected


def test_llvm_conditions_and_branches_in_macros():
    assert records(merged(sample("llvm.json")), "SF", "BRDA", "MCDC") == [
        "SF:a.c",
        *("BRDA:2,1100000000,0,4", "BRDA:2,1100000000,1,2"),
        *("BRDA:2,1100000001,2,-", "BRDA:2,1100000001,3,-"),
        *("MCDC:2,2,t,1,0,", "MCDC:2,2,f,1,0,", "MCDC:2,2,t,0,1,", "MCDC:2,2,f,0,1,"),
    ]


@pytest.mark.parametrize("program, compiler", [("flow.c", "clang"), ("objects.cpp", "clang++")])
def test_llvm_json_gives_what_its_tracefile_does(program, compiler):
    shutil.copytree(ROOT / "tests" / "compilers" / "programs", ".", dirs_exist_ok=True)
    run(
        compiler,
        "-std=c++17" if "++" in compiler else "-w",
        "-fprofile-instr-generate",
        "-fcoverage-mapping",
        program,
    )
    run("./a.out")
    run("llvm-profdata", "merge", "default.profraw", "-o", "all")
    export = ["llvm-cov", "export", "a.out", "-instr-profile=all"]
    ours, theirs = merged(run(*export).stdout), merged(run(*export, "-format=lcov").stdout)
    ours = ours.replace(",110000000", ",")
    tags = ["SF", "DA", "FNDA"] + ["BRDA"] * (program == "flow.c")
    assert records(ours, *tags) == records(theirs, *tags) and len(records(ours, "DA")) > 40


def test_bazels_old_branches():
    text = merged("SF:a.c\nBA:1,2\nBA:2,0\nBA:1,1\nend_of_record\n" * 2)
    assert records(text, "BRDA") == ["BRDA:1,0,0,2", "BRDA:1,0,1,0", "BRDA:2,0,0,-"]


def test_a_search_names_coverage_that_it_does_not_take():
    write("t/web/lcov.info", "SF:a.js\nDA:1,1\nend_of_record\n")
    write("t/web/coverage-final.json", sample("istanbul.json"))
    write("t/go/cover.out", sample("cover.out"))
    write("t/c/a.out", "not coverage")
    covfold("report", "t/web", "--cobertura", "t/coverage.xml")
    (note,) = covfold("summary", "t", "--strict").stderr.splitlines()
    assert "t/go/cover.out: this is a Go cover profile" in note
    assert covfold("summary", "t", "t/go/cover.out").stderr == ""
    run("gzip", "t/go/cover.out")
    assert "t/go/cover.out.gz: this is a Go" in covfold("summary", "t").stderr


@needs_corpus
def test_the_polyglot_corpus(monkeypatch):
    shutil.copytree(CORPUS / "polyglot", "mono")
    run("chmod", "-R", "u+w", "mono")
    monkeypatch.chdir("mono")
    run("sh", "check.sh", env={**os.environ, "COVFOLD": str(COVFOLD)})
    for report, tracefile in [
        ("other-forms/c8.json", "other-forms/c8.lcov"),
        ("web/coverage/coverage-final.json", "other-forms/nyc.lcov"),
    ]:
        assert totals(report) == {**totals(tracefile), "regions": ANY}
    assert totals("other-forms/go-set.out")["lines"][1] > 0


def test_a_fault_in_json_has_its_place():
    text = sample("istanbul.json").rstrip()[:-1] + "?}"
    message = covfold("summary", write("bad.json", text), status=1).stderr
    assert f"near byte {len(text.encode()) - 2}" in message
