"""covfold functions."""

import json
import random
import resource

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


@pytest.mark.parametrize(
    "trace, option, text",
    [
        (TRACE, "--match=absent", "Of 4 functions, none fits the options.\n"),
        (section("a.c", "DA:1,1"), "--top=1", "The coverage data has no functions.\n"),
    ],
    ids=["no match", "no data"],
)
def test_an_empty_list_says_why(trace, option, text):
    assert covfold("functions", write("a.info", trace), option).stdout == text


def functions_json(*arguments):
    document = json.loads(covfold("functions", "--json", *arguments).stdout)
    assert document["schema"] == 1
    return document["functions"]


@pytest.mark.parametrize("seed", range(3))
def test_the_lines_of_functions_that_overlap(seed):
    rng = random.Random(seed)
    counts = {n: rng.choice([0, n, 2**62]) for n in rng.sample(range(1, 200), 37 + seed)}
    ends = {n: n + rng.randrange(60) for n in rng.sample(range(1, 200), 50)} | {200: 2**32 - 1}
    declarations = [f"FN:{start},{end},f{start}" for start, end in ends.items()]
    declarations += [f"FNDA:1,f{start}" for start in ends]
    trace = section("a", *declarations, *(f"DA:{n},{count}" for n, count in counts.items()))
    entries = functions_json(write("a.info", trace))
    assert len(entries) == len(ends)
    for entry in entries:
        within = [c for n, c in counts.items() if entry["line"] <= n <= ends[entry["line"]]]
        assert entry["lines"] == {"hit": sum(map(bool, within)), "found": len(within)}
        assert entry["max_line_count"] == max(within, default=0)
        assert entry["line_count_sum"] == min(sum(within), 2**64 - 1)


@pytest.mark.unsanitized
def test_many_long_functions_are_not_quadratic():
    trace = section("a", *(f"FN:{n},999999,f\nDA:{n},1" for n in range(1, 300001)))
    result = covfold(
        *("functions", write("a.info", trace), "--top=1"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (15, 15)),
    )
    assert " 300000  f  a:1\n" in result.stdout


@pytest.mark.parametrize(
    "symbol, name",
    [
        ("_ZN1a1bEv.isra.54", "a::b() [clone .isra.54]"),
        ("main.cpp:_ZL3sumPKc", "main.cpp:sum(char const*)"),
        ("_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"),
        ("_RNvC5crate4main", "crate::main"),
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


@pytest.mark.parametrize(
    "name, source, lines",
    [
        ("a.js", "function f(a,\n    b) {\nlet c = `\n}`;\n}\ng();\n", 5),
        ("a.py", "def f():\n    a = '''\nb'''\n    c()\ng()\nh()\n", 4),
    ],
)
def test_a_function_ends_with_its_body_whatever_its_strings_hold(name, source, lines):
    write(name, source)
    write("a.info", section(name, "FN:1,f", "FNDA:1,f", *(f"DA:{n},1" for n in range(1, 7))))
    (function,) = json.loads(covfold("functions", "a.info", "--json").stdout)["functions"]
    assert function["lines"]["found"] == lines
