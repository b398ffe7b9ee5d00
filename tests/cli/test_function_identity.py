"""Which records are one function, which functions share a row, and where a function ends."""

import itertools
import json
import random
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import CORPUS, covfold, needs_corpus, records, run, section, write


def counted(*arguments):
    totals = json.loads(covfold("summary", "--json", *arguments).stdout)["totals"]["functions"]
    return totals["hit"], totals["found"]


def listed(*arguments):
    return json.loads(covfold("functions", "--json", *arguments).stdout)["functions"]


def rows(*arguments):
    """Each row's calls and name."""
    table = covfold("functions", *arguments).stdout.splitlines()[1:-1]
    return [(int(row.split()[0]), row.split(None, 5)[5].rsplit(None, 1)[0]) for row in table]


@pytest.mark.parametrize(
    "path, first, second, lines, functions",
    [
        ("m.c", "2,f", "3,f", [2, 3, 4], 1),
        ("m.CPP", "2,f", "6,f", [2, 6], 1),
        ("m.c", "2,f", "5,f", [2, 3, 5], 2),
        ("m.c", "2,9,f", "5,f", [2, 3, 5], 1),
        ("m.c", "2,f", "3,9,f", [2, 3], 1),
        ("m.c", "2,2,f", "4,4,f", [2, 4], 2),
        ("m.c", "2,f", "3,g", [2, 3], 2),
        ("m.c", "2,f", "3,m.c:f", [2, 3], 1),
        ("m.c", "2,f", "2,m.c;f", [2], 1),
        ("m.h", "2,a.c:f", "2,b.c:f", [2], 2),
        ("vector", "2,_Z1fv", "3,_Z1fv", [2, 3], 1),
        ("m.cc", "2,_ZN1AD0Ev", "3,_ZN1AD2Ev", [2, 3], 2),
        ("m.js", "2,f", "3,f", [3], 2),
        ("m.py", "2,9,f", "3,4,f", [2, 3], 2),
    ],
)
def test_records_of_one_symbol(path, first, second, lines, functions):
    for name, declaration, calls in ("a", first, 0), ("b", second, 3):
        function = f"FN:{declaration}", f"FNDA:{calls},{declaration.split(',')[-1]}"
        write(f"{name}.info", section(path, *function, *(f"DA:{n},1" for n in lines)))
    assert counted("a.info", "b.info") == (1, functions)
    assert len(listed("a.info", "b.info")) == functions

    merged = covfold("merge", "a.info", "b.info").stdout
    assert len(records(merged, "FN")) == 2
    assert records(merged, "FNF") == [f"FNF:{functions}"]
    covfold("lcov", "-a", "a.info", "-a", "b.info", "-o", "lcov.info")
    assert len(records(Path("lcov.info").read_text(), "FN")) == functions
    covfold("report", "a.info", "b.info", "--cobertura", "a.xml")
    assert len(ElementTree.parse("a.xml").findall(".//method")) == functions


def test_each_test_counts_and_lcov_writes_the_function_alike():
    write("a.info", "TN:a\nSF:m.c\nFN:2,f\nFNDA:1,f\nDA:2,1\nend_of_record\n")
    write("b.info", "TN:b\nSF:m.c\nFN:2,f\nFN:3,f\nFNDA:0,f\nFNDA:4,f\nDA:3,4\nend_of_record\n")
    assert records(covfold("merge", "a.info", "b.info").stdout, "FNF") == ["FNF:1"] * 2
    covfold("lcov", "-a", "a.info", "-a", "b.info", "-o", "out.info")
    text = Path("out.info").read_text()
    assert records(text, "FN") + records(text, "FNDA") == ["FN:2,f"] * 2 + ["FNDA:1,f", "FNDA:4,f"]


@pytest.mark.parametrize("seed", range(4))
def test_partial_merges_give_the_same_bytes(seed):
    rng = random.Random(seed)
    names = ["f", "m.c:f", "_Z1gv", "g()", "g() #2"]
    for shard in "abc":
        functions = [f"FN:{rng.randrange(1, 9)},{name}\nFNDA:1,{name}" for name in names]
        lines = [f"DA:{n},1" for n in rng.sample(range(1, 9), 2)]
        write(shard, section("m.c", *rng.sample(functions, 4), *lines))
    whole = covfold("merge", *"abc").stdout
    for first, second, third in itertools.permutations("abc"):
        covfold("merge", first, second, "-o", "part")
        assert covfold("merge", third, "part").stdout == whole


AWKWARD = section(
    "a.cc",
    *("FN:0,start", "FN:1,_ZN1AD0Ev", "FN:1,_ZN1AD2Ev", "FNDA:2,_ZN1AD2Ev", "FN:9,last"),
    *("FN:3,_Z3maxIiET_S0_S0_", "FN:3,_Z3maxIdET_S0_S0_", "FNDA:1,_Z3maxIiET_S0_S0_"),
    *("DA:1,2", "DA:4,1"),
) + section("a.js", "FN:1,f", "FN:3,f", "FN:5,f", "FNDA:1,f", "DA:2,1", "DA:3,0", "DA:6,0")


@pytest.mark.parametrize("options", [[], ["--filter", "function"]])
def test_a_tracefile_and_its_own_xml(options):
    covfold("report", write("a.info", AWKWARD), "--cobertura", "a.xml", *options)
    assert counted("a.xml") == counted("a.info", *options)
    assert counted("a.info", "a.xml") == counted("a.info") == (3, 9)
    assert counted("a.info", "a.xml", "--demangle") == counted("a.info", "--demangle")


@pytest.mark.parametrize(
    "names, functions",
    [
        (["1,_Z1fv", "1,f()"], 1),
        (["1,_Z1fv", "2,f()"], 2),
        (["1,_Z1fv", "1,f() #2"], 2),
        (["1,_Z1fv", "1,f ()"], 2),
        (["1,_Z1fIiEvv", "1,void f<\u2026>()"], 2),
        (["1,", "1,(unnamed)"], 2),
        (["1,_ZN1AD2Ev", "1,A::~A()"], 1),
        (["1,_ZN1AD0Ev", "1,_ZN1AD2Ev", "1,A::~A()"], 3),
    ],
)
def test_a_record_is_the_one_symbol_of_its_line_that_demangles_to_its_name(names, functions):
    write("a.info", section("a.cc", *(f"FN:{name}" for name in names), "DA:1,0"))
    assert counted("a.info") == (0, functions)


@pytest.mark.parametrize(
    "declarations",
    [
        ["1,_ZN1AD0Ev", "1,_ZN1AD2Ev", "1,A::~A()", "1,A::~A() #2"],
        ["2,2,f", "4,4,f"],
        ["1,", "1,(unnamed)"],
        ["1,a\x01?>%41\udce9", "1,a\x02?>%41\udce9"],
    ],
)
def test_xml_keeps_the_records_that_its_names_do_not_tell(declarations):
    calls = [f"FNDA:{n},{text.split(',')[-1]}" for n, text in enumerate(declarations)]
    write("a.info", section("a.cc", *(f"FN:{text}" for text in declarations), *calls, "DA:2,1"))
    covfold("report", "a.info", "--cobertura", "a.xml")
    assert len(ElementTree.parse("a.xml").findall(".//method")) == len(declarations)
    assert counted("a.xml") == counted("a.info", "a.xml") == counted("a.info")


def test_only_methods_that_need_it_name_their_record():
    covfold("report", write("a.info", AWKWARD), "--cobertura", "a.xml")
    named = re.findall(r"<\?covfold-record 0 (.*?)\?>", Path("a.xml").read_text())
    assert named == ["_ZN1AD0Ev", "_ZN1AD2Ev", "f", "f", "f"]


@needs_corpus
def test_every_producer_and_its_own_xml():
    for trace in sorted((CORPUS / "producers").glob("*/run1.info")):
        write("a.info", trace.read_bytes())
        covfold("report", "a.info", "--cobertura", "a.xml")
        assert counted("a.info", "a.xml") == counted("a.info"), trace


@pytest.mark.parametrize("baseline", ["FN:3,_Z1fv", "FN:2,f()", "FN:2,m.cc:_Z1fv"])
def test_a_baseline_has_the_same_function_under_another_record(baseline):
    name = baseline.split(",")[1]
    write("old.info", section("m.cc", baseline, f"FNDA:1,{name}", "DA:4,1"))
    write("new.info", section("m.cc", "FN:2,_Z1fv", "DA:4,0"))
    summary = json.loads(covfold("summary", "new.info", "--baseline=old.info", "--json").stdout)
    assert {kind: n for kind, n in summary["changes"]["functions"].items() if n} == {"lost": 1}


@pytest.mark.parametrize(
    "names, expected",
    [
        (["onOk", "onError"], 2),
        (["get n", "set n"], 2),
        (["<init>()V", "<clinit>()V"], 2),
        (["f(int)", "f(double)"], 2),
        (["_ZN1AC1Ev", "_ZN1AC2Ev", "_ZN1AD0Ev", "_ZN1AD2Ev", "_ZN1A8TestBodyEv"], 3),
        (["a.cc:_ZL1fv", "b.cc:_ZL1fv", "_ZL1fv.isra.0"], 1),
        (["int&& f<int>(int&)", "char const (&f<char const (&) [3]>(char const (&) [3])) [3]"], 1),
        (["decltype (a+b) f<int>(int)", "void (*f<void ()>(void (&)()))()", "A f[abi:x]<B>()"], 1),
        (["A<int>::get()", "A<char>::get()", "A<int>::get() const", "A<int>::set(int)"], 3),
        (["A<int>::operator int()", "A<char*>::operator char*()", "A<int>::operator*()"], 2),
        (["bool operator< <int>(A<int>)", "bool operator< <B>(A<B>)", "bool operator><B>(B)"], 2),
        (
            [
                f"f<{t}>({t})::{{lambda({t})#{n}}}::operator()({t}) const"
                for t in "AB"
                for n in "12"
            ],
            2,
        ),
        (["enable_if<(1)<(2), int>::type f<1>()", "int f<3>()", "int g<3>()"], 2),
        (["_ZN1a1f17h0123456789abcdefE", "_ZN1a1f17hfedcba9876543210E"], 1),
        (["<A as Clone>::clone", "<A as Debug>::fmt", "a[1f]::f::<u8>", "a[2e]::f::<i8>"], 3),
        (["m.max!(int).max(int)", "m.max!(real).max(real)", "m.min!(int).min(int)"], 2),
    ],
)
def test_a_row_is_one_definition(names, expected):
    write("a.info", section("a", *(f"FN:1,{name}" for name in names), "DA:1,1"))
    assert len(rows("a.info")) == expected


def test_a_test_macro_does_not_add_its_constructors_to_its_body():
    calls = {"_ZN1TC2Ev": 3, "_ZN1TD0Ev": 3, "_ZN1TD2Ev": 3, "_ZN1T8TestBodyEv": 3}
    write("a.info", section("t.cc", *(f"FN:1,{f}\nFNDA:{n},{f}" for f, n in calls.items())))
    assert rows("a.info", "--match", "TestBody") == [(3, "T::TestBody()")]


NESTED_SOURCE = """\
function main(list) {
  list.forEach((x) => {
    show(x);
  });
  return 0;
}
class A {
  get() { return 1; }
}
main([1, 2]);
"""


@pytest.mark.parametrize(
    "path, inner, source, expected",
    [
        ("a.js", "(anonymous_1)", None, [3, 2, 2]),
        ("a.js", "named", NESTED_SOURCE, [3, 2, 1]),
        ("a.js", "named", NESTED_SOURCE.replace("\n", "\r\n"), [3, 2, 1]),
        ("a.py", "main.inner", None, [3, 2, 2]),
        ("a.cc", "_ZZ4mainENKUliE_clEi", None, [3, 2, 2]),
    ],
)
def test_a_nested_function_leaves_its_parent_the_rest(path, inner, source, expected):
    functions = "FN:1,main", f"FN:2,{inner}", "FN:8,get", "FNDA:1,main", f"FNDA:2,{inner}"
    write("a.info", section(path, *functions, "DA:2,1", "DA:3,2", "DA:5,1", "DA:8,0", "DA:10,1"))
    if source:
        write(path, source)
    entries = sorted(listed("a.info"), key=lambda entry: entry["line"])
    assert [entry["lines"]["found"] for entry in entries] == expected


@pytest.mark.parametrize("inner", ["A.lambda$f$0()V", "A$1.run()V"])
def test_a_java_method_starts_at_its_first_statement(inner):
    write("A.java", "void f() {\n  a();\n  b(() ->\n    c());\n  d();\n}\nvoid g() {\n  e();\n}\n")
    functions = "FN:2,A.f()V", f"FN:4,{inner}", "FN:8,A.g()V", "FNDA:1,A.f()V"
    write("a.info", section("A.java", *functions, "DA:2,1", "DA:3,1", "DA:4,0", "DA:5,1", "DA:8,0"))
    entries = sorted(listed("a.info"), key=lambda entry: entry["line"])
    assert [entry["lines"]["found"] for entry in entries] == [4, 1, 1]


@needs_corpus
@pytest.mark.parametrize("root, found", [(CORPUS / "producers" / "jest", 10), (".", 12)])
def test_jest(root, found):
    run("cp", CORPUS / "producers" / "jest" / "run1.info", "a.info")
    lines = {e["name"]: e["lines"]["found"] for e in listed("a.info", "--source-root", root)}
    assert (lines["main"], lines["(anonymous_12)"], lines["(anonymous_13)"]) == (found, 1, 1)


@pytest.mark.parametrize(
    "before, now, status",
    [([1], [0, 1], 0), ([1], [0, 0], 1), ([0, 1], [1, 0], 0), ([1, 1], [0, 1], 1)],
)
def test_a_baseline_that_cannot_tell_destructors_apart_still_shows_a_loss(before, now, status):
    def trace(names, calls):
        pairs = [(f"FN:1,{name}", f"FNDA:{count},{name}") for name, count in zip(names, calls)]
        return section("s.cc", *sum(pairs, ()), "DA:1,1")

    write("old.info", trace(["S::~S()", "S::~S() #2"], before))
    write("new.info", trace(["_ZN1SD0Ev", "_ZN1SD2Ev"], now))
    covfold("summary", "new.info", "--baseline=old.info", "--fail-on-lost", status=status)
