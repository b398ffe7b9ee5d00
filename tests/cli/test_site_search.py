"""Searching, filtering and sorting, in three browsers."""

from pathlib import Path

import pytest
from browsers import NAMES
from selenium.webdriver.common.keys import Keys
from site_support import report, write_project
from support import covfold, section, write

pytestmark = pytest.mark.slow

MAINS = ["main.go", "server/main.go", "cmd/server/main.go", "old/cmd/server/main.go", "Main.go"]


def write_site(functions, *options):
    """`functions` has the names of those in each file, one to a line."""
    records = {p: [f"FN:{n + 1},{f}" for n, f in enumerate(fs)] for p, fs in functions.items()}
    write("a.info", "".join(section(path, "DA:1,0", *records[path]) for path in records))
    covfold("report", "a.info", "--html", "site", *options)


def search(visitor, query):
    visitor.press("/")
    visitor.find("dialog input").send_keys(Keys.BACKSPACE + query)
    visitor.wait(lambda: "match" in visitor.texts("dialog p")[0])


def hits(visitor, query):
    search(visitor, query)
    places = visitor.texts("#hits small")
    visitor.press(Keys.ESCAPE)
    return places


def test_search_takes_what_people_paste(visitor):
    write_project()
    write("b.info", section("/top/a b/#.c", 'FN:1,<img src=x>"\\', "FN:2,_ZN2ns1fEi"))
    covfold("report", "project.info", "b.info", "--html", "site")
    visitor.open("util/log.c.gcov.html")
    for query, *hits in [
        ("main", "main src/main.c:1", "main.c src/main.c"),
        ("./src/main.c", "main.c src/main.c"),
        ("util\\log.c", "log.c util/log.c"),
        ("/top/a b/#.c", "#.c a b/#.c"),
        ("/home/me/src/core/parse.c:7:5:", "parse.c src/core/parse.c:7"),
        ("parse.c sign", "sign src/core/parse.c:4"),
        ("ns::f(int)", "ns::f(int) a b/#.c:2"),
        ("<img", '<img src=x>"\\ a b/#.c:1'),
    ]:
        visitor.press("/")
        visitor.find("dialog input").send_keys(Keys.BACKSPACE + query)
        visitor.see("#hits a", *hits)
        visitor.press(Keys.ESCAPE)
    visitor.press("/" + Keys.ENTER)
    visitor.arrive("/site/a%20b/%23.c.gcov.html#L1")
    visitor.press("/main")
    visitor.see("#hits code", "main", "main.c")
    visitor.press(Keys.DOWN + Keys.ENTER)
    visitor.arrive("/site/src/main.c.gcov.html")


def test_search_tries_again_and_keeps_an_early_enter(visitor):
    report(write_project())
    visitor.serve()
    index = Path("site/covfold-search.js").rename("away.js")
    visitor.open("about.html")
    visitor.press("/unus")
    visitor.see("dialog p", "The search index could not be loaded. Enter tries again.")
    index.rename("site/covfold-search.js")
    visitor.server.index_may_load.clear()
    visitor.press(Keys.ENTER)
    visitor.see("dialog p", "Loading…")
    visitor.server.index_may_load.set()
    visitor.arrive("/site/src/core/parse.c.gcov.html#L11")
    visitor.see("#function", "unused")


@pytest.mark.parametrize("served", [False, True])
def test_a_table_keeps_its_order_and_filter(visitor, served):
    write("b.info", section("src/Zed.c", "DA:1,0", "BRDA:1,0,0,1"))
    report(write_project(), "b.info")
    if served:
        visitor.serve()
    visitor.open("files.html")
    visitor.find("th:last-child button").click()
    visitor.press(Keys.ENTER)
    assert visitor.texts(NAMES) == ["src/Zed.c", "src/core/parse.c", "src/main.c", "util/log.c"]
    visitor.find("#gaps-only").click()
    visitor.find("input[type=search]").send_keys("src/")
    address = "files.html?sort=branches&order=descending&hide=covered&filter=src%2F"
    visitor.click("Zed.c", "Zed.c.gcov.html")
    for way_back in (visitor.driver.back, visitor.driver.refresh):
        way_back()
        visitor.arrive(address)
        visitor.see(NAMES, "src/Zed.c", "src/core/parse.c")
        assert visitor.texts("tfoot") == ["2 matching 42.9% 3/7 4 50.0% 1/2 66.7% 2/3"]
        visitor.wait(lambda: visitor.find("input[type=search]").get_property("value") == "src/")
    visitor.find("input[type=search]").send_keys(Keys.END + Keys.BACKSPACE * 4)
    visitor.find("#gaps-only").click()
    assert visitor.texts("tfoot") == ["Total 58.3% 7/12 5 75.0% 3/4 66.7% 2/3"]


def test_a_filter_finds_files_in_subdirectories(visitor):
    sixteenth = [f"DA:{n},{int(n == 1)}" for n in range(1, 17)]
    report(write_project(), write("b.info", section("util/parse.h", *sixteenth)))
    visitor.open("index.html?filter=parse")
    visitor.see(
        ".list :is(tbody, tfoot) tr",
        "src/core/parse.c 50.0% 3/6 3 50.0% 1/2 50.0% 1/2",
        "util/parse.h 6.2% 1/16 15 – –",
        "2 matching 18.2% 4/22 18 50.0% 1/2 50.0% 1/2",
    )
    visitor.open("index.html?filter=util")
    visitor.see(f"{NAMES}, .note", "util/", "")
    visitor.open("src/index.html?filter=log")
    visitor.see(".note", "No match here. Search the whole report")
    visitor.find(".note button").click()
    visitor.see("#hits code", "log.c")


def test_the_filter_passes_over_the_table_of_builds(visitor):
    for _ in range(2):
        report(write_project(), "--history", "history.jsonl")
    visitor.open("index.html?filter=util")
    visitor.see(".list:not(.builds .list) tbody td:first-child", "util/")


def test_a_table_in_pieces_filters_and_sorts_as_one(visitor):
    write("a.info", "".join(section(f"f{n}.c", f"DA:1,{n % 2}") for n in range(2002)))
    covfold("report", "a.info", "--html", "site", "--no-source")
    visitor.open("files.html?filter=f2001")
    visitor.see(NAMES, "f2001.c")
    visitor.find("th a").click()
    visitor.arrive("files-sort-name.html?filter=f2001")
    visitor.see(NAMES, "f2001.c")


def test_names_and_calls_sort_exactly(visitor):
    calls = [f"FNDA:{2**63},Zed", f"FNDA:{2**63 + 1},a10", "FNDA:9,a2"]
    report(write("a.info", section("a.c", "FN:1,Zed", "FN:2,a10", "FN:3,a2", *calls)))
    visitor.open("a.c.func.html")
    by_name = visitor.texts(NAMES)
    visitor.find("th:nth-child(2) button").click()
    assert visitor.texts(NAMES) == ["a10", "Zed", "a2"]
    visitor.find("th button").click()
    assert visitor.texts(NAMES) == by_name == ["a2", "a10", "Zed"]


def test_an_exact_path_wins(visitor):
    write_site(dict.fromkeys(MAINS, []))
    visitor.open("index.html")
    assert hits(visitor, "cmd/server/main.go:42") == [f"{path}:42" for path in MAINS[2:4]]
    assert hits(visitor, "cmd/worker/main.go:42") == []
    assert hits(visitor, "old/cmd/server/main.go:42 +0x1d") == ["old/cmd/server/main.go:42"]
    assert hits(visitor, "Main.go")[0] == "Main.go"
    for query in ("/ci/cmd/server/main.go(42,7): error", "https://host/cmd/server/main.go#L42-L50"):
        assert hits(visitor, query) == ["cmd/server/main.go:42"]
    for address in ("index.html?filter=", "files.html?filter=/ci/", "cmd/index.html?filter="):
        visitor.open(f"{address}cmd/server/main.go")
        visitor.see("tfoot td:first-child", "1 matching")
        assert (
            "cmd/server/main.go".endswith(visitor.texts(NAMES)[0])
            and "/" in visitor.texts(NAMES)[0]
        )
    visitor.open("server/index.html?filter=cmd/server/main.go")
    visitor.see(NAMES)


def test_a_function_is_found_by_its_own_name_or_its_symbol(visitor):
    others = ["t::DoAllAction::f()", "t::f(DoAll)", "t::doAll()", "DoAll::~DoAll()", "DoAll::g()"]
    wanted = "t::DoAllAction<A, B> t::DoAll<A, B>(A&&, B&&)"
    symbols = ["_ZN2ns1fEi", "_ZN2ns1fEd.isra.0", "b.cc:_ZL1gv", "_Z1hIiEvv"]
    write_site({"a.cc": [*others, wanted, "hex[abi:cxx11](int)"], "b.cc": symbols})
    visitor.open("index.html")
    assert hits(visitor, "DoAll")[0] == "a.cc:6"
    assert hits(visitor, "hex(int)") == ["a.cc:7"]
    for line, query in enumerate(["__ZN2ns1fEi", "_ZN2ns1fEd", "_ZL1gv.cold", "(_Z1hIiEvv+0x1c)"]):
        assert hits(visitor, query) == [f"b.cc:{line + 1}"]
    assert hits(visitor, "_ZN2ns1fEc") == []


def test_a_late_index_leaves_the_selection_where_it_was_moved(visitor):
    write_site(dict.fromkeys(MAINS[:3], ["main"]))
    visitor.serve()
    visitor.open("about.html")
    visitor.server.index_may_load.clear()
    visitor.press("/main")
    visitor.see("#hits small", *MAINS[:3])
    visitor.press(Keys.DOWN)
    visitor.server.index_may_load.set()
    visitor.see("dialog p", "6 of 6 matches")
    assert visitor.texts("[aria-selected=true]") == ["main.go server/main.go"]


def test_hits_and_missed_lines_have_targets_without_sources(visitor):
    many = [f"f{n}" for n in range(2002)]
    write_site({"a.c": many, "lib/plain.c": []}, "--no-source")
    for query, row in (("f2001", "f2001"), ("a.c:3", "f2"), ("plain.c:1", "lib/plain.c")):
        visitor.open("about.html")
        search(visitor, query)
        visitor.press(Keys.ENTER)
        visitor.see("tr:target td:first-child", row)
    visitor.open("index.html")
    visitor.find(".worst li:last-child a").click()
    visitor.see("tr:target td:first-child", "lib/plain.c")


def test_what_is_left_of_a_table_in_pieces_is_one_list(visitor):
    write("a.info", "".join(section(f"f{n}.c", f"DA:1,{int(n < 2001)}") for n in range(2003)))
    covfold("report", "a.info", "--html", "site", "--no-source")
    visitor.open("index.html?hide=covered")
    visitor.see(
        f"{NAMES}, .pages, tfoot td:first-child", "f2001.c", "f2002.c", "2 not fully covered"
    )
    visitor.open("index-2.html?filter=.c")
    visitor.see(".note", "The first 2,000 are listed. Show more")
    visitor.find(".note button").click()
    assert visitor.evaluate("document.querySelectorAll('.list tbody tr').length") == 2003
    visitor.open("index.html?sort=missed&order=descending")
    visitor.arrive("index-sort-missed.html")


def test_the_pages_of_other_tables_start_unfiltered(visitor):
    write_site({"a.c": [f"f{n}" for n in range(2002)]})
    visitor.open("functions-uncalled.html?filter=f1999")
    visitor.see(".note", "Other pages may have more. Search the whole report")
    visitor.find(".pages a:last-child").click()
    visitor.arrive("functions-uncalled-2.html")
    assert visitor.texts(NAMES) == ["f2000", "f2001"]


def test_a_filter_keeps_doubts(visitor):
    covfold("merge", write_project(), "-o", "a.covfold")
    write("src/core/parse.c", "edited\n" * 20)
    report("a.covfold")
    for word, doubted in (("parse", 2), ("main", 0)):
        visitor.open(f"index.html?filter={word}")
        visitor.see("tfoot td:first-child", "1 matching")
        assert len(visitor.texts(".list td:nth-child(2).doubted")) == doubted


def test_the_way_up_keeps_the_order(visitor):
    report(write_project())
    visitor.open("index.html?sort=lines&order=descending")
    visitor.find("tbody tr:last-child > .folder a").click()
    visitor.arrive("src/index.html?sort=lines&order=descending")
    visitor.click("main.c", "main.c.gcov.html")
    for name, names in (("src", ["main.c", "core/"]), ("site", ["util/", "src/"])):
        visitor.press("u")
        visitor.arrive(f"{name}/index.html?sort=lines&order=descending")
        visitor.see(NAMES, *names)
    visitor.open("src/index.html")
    visitor.press("u")
    visitor.arrive("site/index.html")


def test_keys_start_from_the_rows_in_view(visitor):
    write_site({f"f{n}.c": [] for n in range(200)}, "--no-source")
    visitor.open("files-sort-name.html#S50")
    focused = "document.activeElement.sectionRowIndex"
    visitor.press("jj")
    assert visitor.evaluate(focused) == 52
    visitor.evaluate("S150.scrollIntoView()")
    visitor.press("j")
    assert 145 <= visitor.evaluate(focused) <= 150
