"""The function tables of a file, and of the whole site."""

import json
import subprocess
from pathlib import Path

import pytest
from site_support import column, genhtml, page, page_names, report, table, words, write_project
from support import CORPUS, covfold, needs_corpus, section, write

LARGEST = f"{2**64 - 1:,}"


def write_templates():
    write("a.cc", "x\n" * 9)
    calls = {"1,3,_Z3addIiET_S0_": 7, "1,3,_Z3addIdET_S0_": 0, "5,9,_Z4zeroPKc": 2**64 - 1}
    records = [f"FN:{key}" for key in calls]
    records += [f"FNDA:{count},{key.split(',')[2]}" for key, count in calls.items()]
    return write("a.info", section("a.cc", *records, "DA:1,7", "DA:2,0", "DA:5,9"))


def test_instances_are_folded_and_listed_once():
    report(write_templates())
    by_name = page("a.cc.func.html")
    assert by_name.summary.text == "2 instances, 1 called"
    assert [list(li.stripped_strings) for li in by_name.select("details li")] == [
        ["7", "int add<int>(int)", "_Z3addIiET_S0_"],
        ["0", "double add<double>(double)", "_Z3addIdET_S0_"],
    ]
    assert [row[1:] for row in table(by_name)] == [["7", "1", "1"], [LARGEST, "", "5"]]
    for name in ("a.cc.func-c.html", "functions.html"):
        soup = page(name)
        assert column(soup, 1) == [LARGEST, "7"] and "add<double>" not in soup.text
        assert soup.find("a", string="2 instances")["href"] == "a.cc.func.html#F0"


def test_instances_that_never_ran_are_not_passed_over():
    report(write_templates())
    assert "was called, but 1 of their instances" in page("functions-uncalled.html").main.text


def test_functions_link_to_their_lines_and_the_hottest_lines_are_listed():
    report(write_project())
    soup = page("src/core/parse.c.func.html")
    assert [a["href"] for a in soup.select("td a")] == [
        "parse.c.gcov.html#L4",
        "parse.c.gcov.html#L11",
    ]
    assert [words(a) for a in soup.select(".hot a")] == ["4 340,999×", "6 340,999×", "8 2×"]


def test_rankings():
    functions = [("FN:1,a", "FNDA:1,a"), ("FN:2,b", "FNDA:3,b"), ("FN:3,c",), ("FN:4,d",)]
    write("a.info", section("a.c", *sum(functions, ()), "DA:3,0", "DA:4,0", "DA:5,0"))
    report("a.info")
    assert table(page("functions.html")) == [["b a.c:2", "3", "75.0%"], ["a a.c:1", "1", "25.0%"]]
    assert table(page("functions-uncalled.html")) == [["d a.c:4", "2"], ["c a.c:3", "1"]]


def test_genhtml_options_for_functions():
    genhtml(write_templates(), "--demangle-cpp", "--suppress-aliases", "--show-proportion")
    soup = page(next(name for name in page_names() if name.endswith(".func.html")))
    assert not soup.select("details") and column(soup, 3) == ["50.0% 1/2", "100.0% 1/1"]


def test_folded_totals_match_the_console():
    result = report(write_templates(), "--filter", "function")
    assert "2/2" in result.stdout
    assert "100.0% Functions 2/2" in words(page("a.cc.func.html").select_one(".rates"))


def test_a_kind_that_is_off_is_nowhere():
    genhtml(write_project(), "--no-function-coverage")
    assert not [name for name in page_names() if "func" in name]
    assert [words(th) for th in page("index.html").select("th")] == ["Name", "Lines", "Missed"]


@needs_corpus
@pytest.mark.parametrize("case", ["gcc-coroutines", "llvm-block-frequency", "v8-scheduler"])
def test_published_tables(case):
    folder = CORPUS / "published" / case
    report(folder)
    listed = json.loads(covfold("functions", "--json", "--instances", folder).stdout)["functions"]
    symbols = "".join(function["name"] + "\n" for function in listed)
    names = subprocess.check_output("c++filt", input=symbols, text=True).splitlines()
    soup = page(next(name for name in page_names() if name.endswith(".func.html")))
    shown = [tuple(li.stripped_strings)[1::-1] for li in soup.select("details li")]
    for row in soup.select("tbody tr:not([id])"):
        shown.append((row.a.text, words(row.select("td")[1])))
    assert sorted(shown) == sorted(zip(names, (f"{function['calls']:,}" for function in listed)))
    if case == "llvm-block-frequency":
        assert "79.3% Functions 23/29" in words(soup.select_one(".rates"))


def test_names_that_stay_mangled_come_last():
    report(write("a.info", section("a.c", "FN:1,_Zrefused", "FN:2,zebra", "FN:3,_Z3antv")))
    assert [a.text for a in page("a.c.func.html").select("td a")] == ["ant()", "zebra", "_Zrefused"]


def test_a_function_with_a_missed_branch_or_condition_is_not_fully_covered():
    records = [f"FN:{n},{n},f{n}\nFNDA:1,f{n}\nDA:{n},1" for n in (1, 2, 3)]
    records += ["BRDA:1,0,0,0", "BRDA:1,0,1,-", "MCDC:2,1,t,0,0,a", "BRDA:3,0,0,1", "BRDA:3,U0,1,0"]
    report(write("a.info", section("a.c", *records)))
    soup = page("a.c.func.html")
    assert [row[3:5] for row in table(soup)] == [["2", ""], ["", "2"], ["", ""]]
    assert [row.a.text for row in soup.select("tr.ok")] == ["f3"]


def write_many_functions(count):
    records = [f"FN:{n},f{n}" for n in range(1, count)] + [f"FN:{count},z<{n}>" for n in "12"]
    return write("a.info", section("a.c", *records))


def test_a_long_function_table_comes_in_pieces():
    report(write_many_functions(2001))
    assert page("a.c.func-2.html").select_one("tr[id]")["id"] == "F2000"
    assert page("a.c.func-c-2.html").select_one("td a + a")["href"] == "a.c.func-2.html#F2000"


def test_a_template_without_page_links_gets_the_whole_table():
    write("mine/file-functions.html", "{{#rows}}<p>{{name}}{{/rows}}")
    covfold("report", write_many_functions(2001), "--html", "site", "--template-dir", "mine")
    assert len(page("a.c.func.html").select("p")) == 2001


def test_many_pieces_link_to_a_few():
    covfold("report", write_many_functions(28001), "--html", "site")
    links = page("a.c.func-15.html").select_one(".pages").stripped_strings
    assert " ".join(links) == "1 … 5 … 13 14 15"


def test_the_search_index_names_a_scope_and_a_parameter_list_once():
    report(write("a.info", section("a.cc", "FN:1,_ZN5scope1aEPKc", "FN:2,_ZN5scope1bEPKc")))
    index = Path("site/covfold-search.js").read_text()
    assert index.count("scope::") == index.count("char const*") == 1


def test_the_risk_page_says_where_it_stops():
    write("a.c", "".join(f"void f{n}() {{}}\n" for n in range(502)))
    records = [f"FN:{n + 1},f{n}\nDA:{n + 1},0" for n in range(502)]
    report(write("a.info", section("a.c", *records)))
    soup = page("functions-risk.html")
    assert len(table(soup)) == 500
    assert "the 500 riskiest. covfold functions also lists the other 2." in words(soup.main)


def test_a_long_name_breaks_between_its_parts():
    scoped = "a_rather_long_namespace::AnEquallyLongClassName::method(int)"
    camel = "ATestWhoseNameGoesOnAndOnWithoutAnyPunctuationAtAll"
    report(write("a.info", section("a.c", f"FN:1,{scoped}", f"FN:2,{camel}", "FN:3,ns::f(int)")))
    for name in ("a.c.func-c.html", "functions-uncalled.html"):
        assert [list(a.strings) for a in page(name).select("td > a")] == [
            ["a_rather_long_namespace::", "AnEquallyLongClassName::method(int)"],
            ["ATestWhoseNameGoesOnAndOnWithoutAny", "PunctuationAtAll"],
            ["ns::f(int)"],
        ]
