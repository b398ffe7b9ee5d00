"""covfold functions."""

import json

import pytest
from support import CORPUS, covfold, needs_corpus, run, section, write

TRACE = section(
    "a.cc",
    *("FN:1,_Z3maxIiET_S0_S0_", "FN:1,_Z3maxIdET_S0_S0_", "FN:10,main", "FN:20,22,_Z4idlev"),
    *("FN:30,work", "FN:33,work.part.0"),
    *("FNDA:900,_Z3maxIiET_S0_S0_", "FNDA:1,main", "FNDA:60,work", "FNDA:39,work.part.0"),
    *("DA:1,900", "DA:2,5000", "DA:10,1", "DA:20,0", "DA:25,7", "DA:30,60", "DA:33,39"),
)


def listing(*options):
    lines = covfold("functions", write("a.info", TRACE), *options).stdout.splitlines()
    return [" ".join(line.split()) for line in lines]


def test_groups_are_ranked_with_their_shares():
    assert listing() == [
        "calls share running max line all lines function",
        "900 90.00% 90.00% 5000 5900 int max<…>(int, int) [1 of 2 instances called] a.cc:1",
        "99 9.90% 99.90% 60 99 work [2 of 2 instances called] a.cc:30",
        "1 0.10% 100.00% 1 1 main a.cc:10",
        "0 0.00% 100.00% 0 0 idle() a.cc:20",
        "1 of 4 functions makes 90% of all 1000 calls, and 2 make 99%.",
    ]


@pytest.mark.parametrize(
    "options, lines",
    [
        ("--top 2", [1, 30]),
        ("--uncalled", [20]),
        ("--uncalled --instances", [1, 20]),
        ("--match max<double>", [1]),
        ("--match _Z4", [20]),
        ("--min-calls 1 --max-calls 99", [30, 10]),
    ],
)
def test_choices(options, lines):
    assert [int(row.split(":")[-1]) for row in listing(*options.split())[1:-1]] == lines


def functions_json(*arguments):
    document = json.loads(covfold("functions", "--json", *arguments).stdout)
    assert document["schema"] == 1
    return document["functions"]


@pytest.mark.parametrize(
    "symbol, name",
    [
        ("_ZN1a1bEv.isra.54", "a::b() [clone .isra.54]"),
        ("main.cpp:_ZL3sumPKc", "main.cpp:sum(char const*)"),
        ("_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write::h0123456789abcdef"),
        ("_RNvC5crate4main", "crate[0]::main"),
        ("_D4math3addFiiZi", "math.add(int, int)"),
        ("_Znonsense", "_Znonsense"),
        ('say "\\"', 'say "\\"'),
    ],
)
def test_names_and_exact_counts_in_json(symbol, name):
    trace = write("a.info", section("a", f"FN:3,{symbol}", f"FNDA:{2**64 - 1},{symbol}"))
    (entry,) = functions_json(trace)
    found = [entry[key] for key in ("name", "demangled", "path", "line", "calls")]
    assert found == [symbol, name, "a", 3, 2**64 - 1]


@needs_corpus
@pytest.mark.parametrize("table", ["gcc-coroutines", "llvm-block-frequency", "v8-scheduler"])
def test_published_tables(table):
    folder = CORPUS / "published" / table
    counts = json.loads((folder / "case.json").read_text())["function_counts"]
    entries = functions_json(folder)
    assert {entry["name"]: entry["calls"] for entry in entries} == counts
    names = run("c++filt", *(entry["name"] for entry in entries)).stdout.splitlines()
    assert [entry["demangled"] for entry in entries] == names
