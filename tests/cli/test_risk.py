"""Complexity and risk, and that no figure of a function claims what its data lacks."""

import json

import pytest
from site_support import page, report, table, words
from support import covfold, section, write


def ranked(*arguments):
    return json.loads(covfold("functions", *arguments, "--by", "risk", "--json").stdout)[
        "functions"
    ]


@pytest.mark.parametrize(
    "name,body,complexity",
    [
        ("a.c", "if (a && b) x = c ? 1 : 2; else for (;;) while (d||e);", 7),
        ("a.c", "switch (a) { case 1: case 2: default: break; }", 3),
        ("a.c", '/* if (a) */ puts("while (b && c)"); // for\n#if A\n#endif\nnotify(iffy);', 1),
        ("a.cpp", "auto&& a = f<T&&>(); T &&b = g(); try { } catch (E&& e) { }", 2),
        ("a.ts", "let a: {b?: T} = c?.d ?? e; p.catch(f); return g ? 1 : 2;", 3),
        ("a.java", "List<?> a = null; Map<K, ? extends V> b; if (c\n    && d) { }", 3),
        ("a.rs", "let f = || g(&&a)?; h(move || 1); match b { 1 => c, _ => d || e }", 5),
        ("a.go", "if a != nil || b { }\nselect { case <-c: }", 4),
        ("a.py", "if a and b: pass\nelif c: pass\nx = [y for y in z]  # or", 5),
        ("a.f90", "IF (a) THEN\nEND IF\nif (b) c = 1", 3),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_complexity_is_one_more_than_the_decisions_in_the_source(name, body, complexity, line_end):
    last = 2 + body.count("\n")
    write(name, f"if (before)\n{body}\nif (after)\n".replace("\n", line_end))
    trace = write("a.info", section(name, f"FN:2,{last},f", "FNDA:1,f", "DA:2,1"))
    assert ranked(trace)[0]["complexity"] == complexity
    report(trace)
    assert table(page("functions-risk.html"))[0][2] == str(complexity)


def test_risk_takes_no_notice_of_branches_that_may_be_exceptions():
    write(
        "a.cpp", "void f() {\n    if (a && b)\n        g(c ? 1 : 2);\n}\nvoid p() {\n    h();\n}\n"
    )
    calls = [f"BRDA:6,0,{n},0" for n in range(168)]
    functions = ["FN:1,4,_Z1fv", "FNDA:1,_Z1fv", "FN:5,7,_Z1pv", "FNDA:9,_Z1pv"]
    write("a.info", section("a.cpp", *functions, *calls, "DA:2,1", "DA:3,0", "DA:6,9"))
    assert [(it["complexity"], it["risk"]) for it in ranked("a.info")] == [(4, 6), (1, 1)]
    assert (
        "6.0           4   50.0%      1  f()" in covfold("functions", "a.info", "--by=risk").stdout
    )
    report("a.info")
    assert table(page("functions-risk.html"))[0] == ["f() a.cpp:1", "6.0", "4", "50.0% 1/2"]
    assert "does not mark exceptions" in page("a.cpp.gcov.html").text

    write("a.info", section("a.cpp", *functions, "BRDA:6,0,0,9", "BRDA:6,e0,1,0", "DA:6,9"))
    report("a.info")
    assert "does not mark exceptions" not in page("a.cpp.gcov.html").text


@pytest.mark.parametrize("name", ["absent.c", "a.unknown"])
def test_without_the_source_complexity_is_unknown(name):
    write("a.unknown", "if (a)\n")
    write("a.info", section(name, "FN:1,f", "FNDA:1,f", "BRDA:1,0,0,1", "BRDA:1,0,1,0", "DA:1,1"))
    assert [(it["complexity"], it["risk"]) for it in ranked("a.info")] == [(None, None)]
    assert "  unknown     unknown" in covfold("functions", "a.info", "--by", "risk").stdout
    report("a.info")
    assert "1 of the functions are unknown" in page("functions-risk.html").text
    assert not page("functions-risk.html").select("main table")


def test_a_function_that_was_never_called_is_not_covered_by_the_line_that_defines_it():
    write("a.js", "const f = (a) => (a ? 1 : 2);\n")
    write("a.info", section("a.js", "FN:1,1,f", "FNDA:0,f", "DA:1,1"))
    assert [(it["lines"]["hit"], it["risk"]) for it in ranked("a.info")] == [(0, 6)]
    report("a.info")
    assert table(page("functions-risk.html"))[0][3] == "0.0% 0/1"


JACOCO = """<report name="r"><package name=""><class name="A" sourcefilename="A.java">
<method name="f" desc="()V" line="2"><counter type="METHOD" missed="0" covered="1"/></method>
</class><sourcefile name="A.java"><line nr="2" mi="0" ci="3" mb="0" cb="0"/></sourcefile>
</package></report>"""


@pytest.mark.parametrize("staged", [False, True])
def test_data_that_tells_only_what_ran_shows_no_counts(staged):
    write("A.java", "class A {\n    void f() { g(); }\n}\n")
    write("c.c", "void g() {}\n")
    inputs = [write("1.xml", JACOCO), write("2.xml", JACOCO)]
    inputs.append(write("c.info", section("c.c", "FN:1,g", "FNDA:5,g", "DA:1,5")))
    if staged:
        covfold("merge", *inputs, "-o", "all.covfold")
        inputs = ["all.covfold"]
    counted, uncounted = json.loads(covfold("functions", *inputs, "--json").stdout)["functions"]
    assert (counted["share"], uncounted["share"], uncounted["only_ran"]) == (100, None, True)
    assert covfold("functions", *inputs).stdout.splitlines()[2].split()[:3] == ["ran", "-", "-"]
    report(*inputs)
    assert page("A.java.gcov.html").select_one("#L2 var").text == "ran"
    assert table(page("A.java.func.html"))[0][1] == "yes"
    assert "Calls" not in page("A.java.func.html").text
    assert [row[0] for row in table(page("functions.html"))] == ["g c.c:1"]
    assert "not how often" in page("functions.html").text


def test_a_total_that_counts_instances_apart_says_so():
    write("a.cpp", "template <class T> void f() {}\n")
    write("b.cpp", "void g() {}\n")
    instances = section("a.cpp", "FN:1,_Z1fIiEvv", "FN:1,_Z1fIcEvv", "DA:1,1")
    write("a.info", instances + section("b.cpp", "FN:1,_Z1gv", "DA:1,1"))
    report("a.info")
    assert "each instance of a template" in page("index.html").text
    assert "0/2 instances" in words(page("a.cpp.gcov.html").select_one(".rates"))
    assert "instances" not in page("b.cpp.gcov.html").text
    report("a.info", "--filter", "function")
    assert "instance" not in page("index.html").text
