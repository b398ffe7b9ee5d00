"""The merge rules, record by record."""

import base64
import gzip
import json
import random
import re
import zlib
from pathlib import Path

import pytest
from support import CORPUS, corpus_files, covfold, needs_corpus, records, section, totals, write

MD5_HEX = "900150983cd24fb0d6963f7d28e17f72"
MD5_BASE64 = "kAFQmDzST7DWlj99KOF/cg"


def merge(*texts, options=(), **keywords):
    paths = [write(f"in{i}.info", text) for i, text in enumerate(texts)]
    return covfold("merge", *paths, *options, **keywords)


def merged(tags, *sections):
    """The records of one source that was in several inputs."""
    return records(merge(*(section("a.c", *lines) for lines in sections)).stdout, *tags.split())


def test_a_section_is_written_in_lcovs_order_with_derived_totals():
    text = section(
        "a.c",
        "LF:99",
        "DA:10,0",
        "MCDC:2,2,f,0,0,a",
        "MCDC:2,2,t,1,0,a",
        "BRDA:2,0,1,-",
        "BRDA:2,0,0,3",
        "FNDA:3,f",
        "FN:10,g",
        "FN:2,4,f",
        "DA:2,3",
        "VER:7",
        test="t",
    )
    assert merge(text).stdout.split() == [
        *("TN:t", "SF:a.c", "VER:7"),
        *("FN:2,4,f", "FN:10,g", "FNDA:3,f", "FNDA:0,g", "FNF:2", "FNH:1"),
        *("BRDA:2,0,0,3", "BRDA:2,0,1,-", "BRF:2", "BRH:1"),
        *("MCDC:2,2,t,1,0,a", "MCDC:2,2,f,0,0,a", "MCF:2", "MCH:1"),
        *("DA:2,3", "DA:10,0", "LF:2", "LH:1", "end_of_record"),
    ]


@pytest.mark.parametrize(
    "written, count",
    [
        ("0000012", 12),
        ("9999999", 9999999),
        ("12345678", 12345678),
        ("18446744073709551615", 2**64 - 1),
        ("18446744073709551616", 2**64 - 1),
        ("3.68934881474191e+19", 2**64 - 1),
        ("1e3", 1000),
        ("2.9", 2),
        (" 7 ", 7),
    ],
)
def test_counts(written, count):
    lines = ["DA:1,1", f"DA:2,{written}", "BRDA:1,0,0,1", f"BRDA:2,0,0,{written}"]
    assert merged("DA BRDA", lines)[1::2] == [f"BRDA:2,0,0,{count}", f"DA:2,{count}"]


def test_every_count_saturates():
    big = 2**63
    lines = ["FN:1,f", f"FNDA:{big},f", f"BRDA:1,0,0,{big}", f"MCDC:1,1,t,{big},0,x", f"DA:1,{big}"]
    lines.append(f"MCDC:1,1,f,{big},0,x")
    found = merged("FNDA BRDA MCDC DA", lines, lines, lines)
    assert len(found) == 5 and all(str(2**64 - 1) in record for record in found)


def test_the_shortest_spelling_of_a_path_is_written():
    spellings = ["/p/q/../a.c", "/p//a.c", "\\p\\a.c", "/p/a.c", "/../p/./a.c"]
    result = merge(*(section(path, "DA:1,1") for path in spellings)).stdout
    assert records(result, "SF", "DA") == ["SF:/p/a.c", "DA:1,5"]
    assert records(merge(section("./x\\a.c", "DA:1,1")).stdout, "SF") == ["SF:./x\\a.c"]


def test_tests_stay_apart_unless_forgotten():
    texts = [section("a.c", "DA:1,1", test=name) for name in ("b", "a b,note", "a-b", "")]
    assert records(merge(*texts).stdout, "TN") == ["TN:", "TN:a b,note", "TN:a-b", "TN:b"]
    by_lcovs_rule = ["TN:", "DA:1,1", "TN:a_b", "DA:1,2", "TN:b", "DA:1,1"]
    assert records(merge(*texts, options=["--dialect", "2.5"]).stdout, "TN", "DA") == by_lcovs_rule
    drop_in = covfold("lcov", "-q", "-a", write("all.info", "".join(texts))).stdout
    assert records(drop_in, "TN", "DA") == by_lcovs_rule
    forgotten = merge(*texts, options=["--forget-test-names"]).stdout
    assert records(forgotten, "TN", "DA") == ["TN:", "DA:1,4"]


def test_test_names_in_other_scripts_stay_apart():
    texts = [section("a.c", "DA:1,1", test=name) for name in ("单元", "集成")]
    assert records(merge(*texts).stdout, "TN") == ["TN:单元", "TN:集成"]


def test_a_test_name_lasts_to_the_end_of_its_input():
    first = "TN:one\nSF:a.c\nDA:1,1\nend_of_record\nKF:b.c\nDA:1,1\nend_of_record\n"
    result = merge(first, "SF:c.c\nDA:1,1\nend_of_record\n", options=["-j1"]).stdout
    assert records(result, "TN") == ["TN:one", "TN:one", "TN:"]


@pytest.mark.parametrize(
    "lines, expected",
    [
        # One name at two lines: the k-th count goes to the k-th declaration.
        ("FN:9,n FN:3,n FNDA:1,n FNDA:2,n", "FN:3,n FN:9,n FNDA:2,n FNDA:1,n"),
        ("FNDA:1,n FN:9,n FN:3,n FNDA:2,n", "FN:3,n FN:9,n FNDA:2,n FNDA:1,n"),
        (
            "FN:1,n FN:2,g FN:3,n FNDA:5,n FNDA:6,n FNDA:7,g",
            "FN:1,n FN:2,g FN:3,n FNDA:5,n FNDA:7,g FNDA:6,n",
        ),
        ("FN:1,f FNDA:1,f FNDA:2,f", "FN:1,f FNDA:3,f"),
        # A name that looks like an end line and a name.
        ("FN:19,1,2 FNDA:4,1,2 FN:19,25,1,2 FNDA:1,1,2", "FN:19,25,1,2 FNDA:5,1,2"),
        ("FNDA:4,1,2 FN:19,1,2", "FN:19,1,2 FNDA:4,1,2"),
        ("FNDA:4,f FN:1,2,f FN:5,8,g", "FN:1,2,f FN:5,8,g FNDA:4,f FNDA:0,g"),
        ("FN:1,5,f FN:1,9,f FN:1,f", "FN:1,9,f FNDA:0,f"),
        ("FNA:1,2,b FNL:1,7 FNL:0,3,4 FNA:0,1,a,x", "FN:3,4,a,x FN:7,b FNDA:1,a,x FNDA:2,b"),
    ],
)
def test_functions(lines, expected):
    assert merged("FN FNDA", lines.split()) == expected.split()


def test_branches_keep_their_keys_and_join_their_flags():
    first = ["BRDA:1,f0,0,-", "BRDA:1,f0,1,-", "BRDA:1,7,a, b,2", "BRDA:1,-1,10,0", "BRDA:1,0,01,1"]
    second = ["BRDA:1,e0,0,0", "BRDA:1,U0,1,-", "BRDA:1,7,a, b,3", "BRDA: 1, -1, 9, 1"]
    assert merged("BRDA BRF BRH", first, second) == [
        *("BRDA:1,-1,9,1", "BRDA:1,-1,10,0", "BRDA:1,e0,0,0", "BRDA:1,fU0,1,-", "BRDA:1,0,01,1"),
        *("BRDA:1,7,a, b,5", "BRF:5", "BRH:3"),
    ]


def test_conditions_keep_the_smallest_text_and_unreachable_ones_do_not_count():
    first = ["MCDC:1,2,t,1,0,z", "MCDC:1,2,f,1,0,a, b"]
    second = ["MCDC:1,2,t,2,0,y", "MCDC:1,U2,f,0,0,b"]
    assert merged("MCDC MCF", first, second) == [
        "MCDC:1,2,t,3,0,y",
        "MCDC:1,U2,f,1,0,a, b",
        "MCF:1",
    ]


def test_an_md5_is_the_same_in_every_spelling_and_absence_agrees():
    spellings = [f",{MD5_HEX}", f",{MD5_HEX.upper()}", f",{MD5_BASE64}", f",{MD5_BASE64}==", ""]
    assert merged("DA", *([f"DA:1,1{text}"] for text in spellings)) == [f"DA:1,5,{MD5_BASE64}"]


@pytest.mark.parametrize("record, fault", [("DA:1,1,{}", "mismatch"), ("VER:{}", "version")])
def test_conflicts_name_both_inputs_and_keep_the_smaller_if_ignored(record, fault):
    texts = [section("a.c", record.format(value), "DA:2,1", test=value) for value in ("yy", "xx")]
    message = merge(*texts, status=1).stderr
    assert all(part in message for part in ("in0.info:3", "in1.info:3", "a.c", fault))
    result = merge(*texts, options=["--ignore-errors", fault]).stdout
    assert result.count(record.format("xx")) == 2 and record.format("yy") not in result


def test_only_a_section_without_records_is_dropped():
    result = merge(section("none.c", "LF:0", "VER:1") + section("f.c", "FN:1,f")).stdout
    assert records(result, "SF") == ["SF:f.c"]


def test_names_are_bytes():
    result = merge(b"SF:gr\xf6\xdfe.c\nFN:1,\xff\tx\nend_of_record\n").stdout
    assert b"SF:gr\xf6\xdfe.c\nFN:1,\xff\tx\n" in result.encode("utf-8", "surrogateescape")


RICH = section(
    "a.c",
    *("VER:1", "FN:1,3,f", "FN:1,3,g", "FNDA:2,f", "BRDA:1,e0,0,1", "BRDA:1,f0,1,0"),
    *("BRDA:1,0,no,1", "BRDA:1,0,yes,1", "BRDA:2,U0,0,0", "MCDC:1,1,t,1,0,x", "DA:1,2"),
)


@pytest.mark.parametrize(
    "dialect, expected, warnings",
    [
        (
            "1.16",
            "FN:1,f FN:1,g BRDA:1,0,0,1 BRDA:1,0,1,0 BRDA:1,0,2,1 BRDA:1,0,3,1",
            6,
        ),
        (
            "2.0",
            "VER:1 FN:1,3,f FN:1,3,g BRDA:1,e0,0,1 BRDA:1,0,1,0 BRDA:1,0,no,1 BRDA:1,0,yes,1",
            3,
        ),
        (
            "2.5",
            "VER:1 FNL:0,1,3 FNA:0,2,f FNA:0,0,g BRDA:1,e0,0,1 BRDA:1,f0,1,0 BRDA:1,0,no,1 "
            "BRDA:1,0,yes,1 BRDA:2,U0,0,0 MCDC:1,1,t,1,0,x MCDC:1,1,f,0,0,x",
            0,
        ),
    ],
)
def test_dialects_warn_of_what_they_drop(dialect, expected, warnings):
    result = merge(RICH, options=["--dialect", dialect])
    assert records(result.stdout, "VER", "FN", "FNL", "FNA", "BRDA", "MCDC") == expected.split()
    assert result.stderr.count("warning") == warnings


def test_gzip_output_has_the_same_text_however_long_a_section_is():
    """Some names do not compress, and one section is written in several pieces."""
    rng = random.Random(1)
    names = [base64.b85encode(rng.randbytes(80)).decode() for _ in range(30000)]
    text = section("big.c", *(f"FN:{line + 1},f{name}" for line, name in enumerate(names)))
    text += "".join(section(f"{i}.c", *(f"DA:{n},{i}" for n in range(1, 50))) for i in range(600))
    plain = merge(text).stdout
    assert re.findall(r"FNDA:0,f(.*)", plain) == names
    for jobs in "14":
        outputs = ["--lcov", f"{jobs}.info.gz", "--cobertura", "out.xml.gz"]
        covfold("report", "in0.info", *outputs, "-j", jobs)
    packed = Path("1.info.gz").read_bytes()
    assert gzip.decompress(packed).decode() == plain == covfold("merge", "1.info.gz").stdout
    assert packed == Path("4.info.gz").read_bytes()
    # Some services read only the first member.
    assert zlib.decompress(Path("out.xml.gz").read_bytes(), 31).endswith(b"</coverage>\n")


@needs_corpus
@pytest.mark.parametrize("name", corpus_files("*/*/case.json"))
def test_corpus_totals(name):
    case = CORPUS / name
    expected = json.loads(case.read_text())["expect"]
    del expected["files"]
    if "rustc" in name:  # The case counts records, of which two are instances of one function.
        expected["functions"] = [count - 1 for count in expected["functions"]]
    inputs = [*case.parent.glob("run?.info"), *case.parent.glob("shard*")]
    covfold("merge", *inputs, "-o", "out.info")
    assert totals("out.info") == {kind: tuple(pair) for kind, pair in expected.items()}


@needs_corpus
@pytest.mark.threads
def test_googletest_totals():
    assert totals(CORPUS / "googletest", "-j3") == {
        "lines": (30713, 33017),
        "functions": (95932, 113531),
        "branches": (38614, 119082),
    }
