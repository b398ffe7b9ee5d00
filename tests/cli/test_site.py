"""The site's indexes, addresses and promises as a whole."""

import re
from pathlib import Path

import pytest
from site_support import (
    check_site,
    column,
    follow,
    genhtml,
    page,
    page_names,
    report,
    table,
    words,
    write_project,
)
from support import CORPUS, covfold, needs_corpus, section, write

MARKUP = '<img src=x onerror="alert(1)">&amp;\'{{title}}'


def scraped(text):
    """As badge scripts read the top page: line by line."""
    cells = [re.search(r'class="headerCovTableEntry(\w*)">([^<]*)<', s) for s in text.split("\n")]
    return [cell.groups() for cell in cells if cell]


def source_pages():
    return [name.removesuffix(".gcov.html") for name in page_names() if name.endswith(".gcov.html")]


def write_paths(*paths):
    return write("a.info", "".join(section(path, "DA:1,1") for path in paths))


def test_indexes_give_each_entry_and_the_totals():
    report(write_project())
    assert table(page("index.html")) == [
        ["src/", "62.5% 5/8", "3", "66.7% 2/3", "50.0% 1/2"],
        ["util/", "66.7% 2/3", "1", "100.0% 1/1", "–"],
    ]
    assert column(page("src/index.html")) == ["core/", "main.c"]
    assert words(page("index.html").tfoot) == "Total 63.6% 7/11 4 75.0% 3/4 50.0% 1/2"
    assert [(m["value"], m["max"]) for m in page("index.html").select(".list tbody meter")] == [
        ("5", "8"),
        ("2", "3"),
    ]


def test_scripts_can_scrape_the_top_page():
    genhtml(write_project())
    assert scraped(Path("site/index.html").read_text()) == [
        *[("", "7"), ("", "11"), ("Lo", "63.6 %")],
        *[("", "3"), ("", "4"), ("Med", "75.0 %")],
    ]


def test_rates_are_0_or_100_only_when_exact():
    many = range(2, 5000)
    write(
        "a.info",
        section("almost.c", "DA:1,0", *(f"DA:{n},1" for n in many))
        + section("barely.c", "DA:1,1", *(f"DA:{n},0" for n in many)),
    )
    report("a.info")
    assert column(page("index.html"), 1) == ["99.9% 4,998/4,999", "0.1% 1/4,999"]
    assert scraped(Path("site/index.html").read_text())[:2] == [("", "4999"), ("", "9998")]


@pytest.mark.parametrize("start", ["index.html", "files.html"])
@pytest.mark.parametrize(
    "label, there, back",
    [
        ("Lines", "bca", "acb"),
        ("Missed", "bca", "acb"),
        ("Functions", "abc", "bac"),
        ("Branches", "cba", "bca"),
    ],
)
def test_every_column_sorts_both_ways_by_links(start, label, there, back):
    write(
        "a.info",
        section("a", "DA:1,1", "FN:1,f")
        + section("b", "DA:1,0", "DA:2,0", "BRDA:1,0,0,1", "FN:1,f", "FNDA:1,f")
        + section("c", "DA:1,0", "DA:2,1", "BRDA:1,0,0,0"),
    )
    report("a.info")
    name, seen = start, {}
    for _ in range(2):
        name = follow(name, page(name).thead.find("a", string=label))
        (head,) = page(name).select("th[aria-sort]")
        assert words(head) == label
        seen[head["aria-sort"]] = "".join(column(page(name)))
    first, second = ("descending", "ascending") if label == "Missed" else sorted(seen)
    assert seen == {first: there, second: back}


def test_a_table_of_one_row_has_no_copies():
    report(write_paths("a.c"))
    assert not [name for name in page_names() if "sort" in name]


def test_the_rows_that_are_not_fully_covered_have_their_own_total():
    report(write_project())
    assert [words(row) for row in page("files.html").select("tfoot tr")] == [
        "Total 63.6% 7/11 4 75.0% 3/4 50.0% 1/2",
        "2 not fully covered 55.6% 5/9 4 66.7% 2/3 50.0% 1/2",
    ]


def test_chains_of_directories_take_one_row():
    report(write_paths("src/main/java/A.java", "src/main/java/B.java", "top.c"))
    assert column(page("index.html")) == ["src/main/java/", "top.c"]
    crumbs = page("src/main/java/A.java.gcov.html").select(".crumbs :is(a, h1)")
    assert [words(crumb) for crumb in crumbs] == ["Coverage", "src/main/java", "A.java"]
    assert "src/main/index.html" in page_names()


def test_the_way_up_ends_on_the_top_page_if_that_lists_the_file():
    report(write_paths("src/a.c", "src/b.c"))
    crumbs = page("src/a.c.gcov.html").select(".crumbs a")
    assert [(a.text, a["href"]) for a in crumbs] == [
        ("Coverage", "../index.html"),
        ("src", "../index.html"),
    ]


def test_names_sort_as_people_read_them():
    paths = ["Zed.c", "apple.c", "f10.c", "f2.c", "f02.c", "Lib/b.c", "lib/a.c", "Lib/c.c", "lib.c"]
    report(write_paths(*paths))
    files = ["apple.c", "f02.c", "f2.c", "f10.c", "lib.c", "Zed.c"]
    assert column(page("index.html")) == ["Lib/", "lib/", *files]
    assert column(page("Lib/index.html")) == ["b.c", "c.c"]


def test_overview_leads_to_the_most_missed_lines():
    missed = [[f"DA:{5 + k},0" for k in range(n)] for n in range(12)]
    write("a.info", "".join(section(f"f{n}.c", "DA:1,1", *m) for n, m in enumerate(missed)))
    report("a.info")
    links = [a["href"] for a in page("index.html").select(".worst a")]
    assert links == [f"f{n}.c.gcov.html#L5" for n in range(11, 1, -1)]


def test_a_small_project_has_most_missed_lines_too():
    report(write_project())
    assert [a.strong.text for a in page("index.html").select(".worst a")] == ["3", "1"]


@pytest.mark.parametrize(
    "layout, rows",
    [
        ("tree", ["src/", "util/"]),
        ("two-levels", ["src/", "src/core/", "util/"]),
        ("flat", ["src/core/parse.c", "src/main.c", "util/log.c"]),
    ],
)
def test_layouts_keep_the_source_pages_in_place(layout, rows):
    report(write_project(), "--layout", layout)
    assert column(page("index.html")) == rows
    assert source_pages() == ["src/core/parse.c", "src/main.c", "util/log.c"]
    assert "7/11" in words(page("index.html").tfoot)


@pytest.mark.parametrize(
    "paths, options, pages",
    [
        (["/p/src/v.c"], [], ["src/v.c"]),
        (["/p/src/v.c", "/p/m.c"], [], ["p/m.c", "p/src/v.c"]),
        (["/proj/a/x.c", "/proj/b/y.c", "/u/i/z.h"], [], ["a/x.c", "b/y.c", "u/i/z.h"]),
        (["/p/src/v.c"], ["--no-prefix"], ["p/src/v.c"]),
        (["/p/q/src/v.c"], ["-p", "/p/"], ["q/src/v.c"]),
        (["/p/q/v.c"], ["-p", "/p/q"], ["q/v.c"]),
        (["/p/a/x.c", "/q/b/y.c"], ["-p", "/p", "-p", "/q"], ["a/x.c", "b/y.c"]),
        (["/pp/a/x.c"], ["-p", "/p"], ["pp/a/x.c"]),
        (["src/v.c", "lib/w.c"], [], ["lib/w.c", "src/v.c"]),
    ],
)
def test_genhtml_prefix_rule(paths, options, pages):
    genhtml(write_paths(*paths), *options)
    assert source_pages() == pages


def test_report_shortens_the_paths_of_a_whole_project():
    paths = ["/s/long-library-name/a/x.c", "/s/long-library-name/b/y.c", "/s/t/z.c"]
    report(write_paths(*("/home/user" + path for path in paths)))
    assert source_pages() == [path.removeprefix("/s/") for path in paths]


def test_awkward_paths_get_pages_of_their_own_inside_the_site():
    paths = [
        *("../up.c", "../../up.c", "C:\\proj\\win.c", "a b/#1 100%?.c", "javascript:x/y.c"),
        *("index.html", "index.html/x.c", "files.html/x.c", "x.c", "x.c.gcov.html/y.c"),
        *("/same/x.c", "same/x.c", "same", "covfold-search.js/x.c", ".htaccess/x.c", "/", ".."),
        *("n" * 300 + ".c", "n" * 300 + ".h", "d" * 300 + "/x.c", "deep/" * 800 + "x.c"),
        *("caf\udce9.c", "caf\udce8.c", "café.c", "tab\t.c", "~0123456789abcdef"),
    ]
    write("a.info", "".join(section(path, f"DA:1,{n + 1}") for n, path in enumerate(paths)))
    covfold("report", "a.info", "--html", "out/site", "--no-prefix")
    check_site("out/site")
    pages = [
        page(name, "out/site") for name in page_names("out/site") if name.endswith("gcov.html")
    ]
    assert sorted(int(p.select_one("#L1 var").text) for p in pages) == [*range(1, len(paths) + 1)]
    assert [name for name in page_names(".") if not name.startswith("out/site/")] == ["a.info"]


def test_users_text_stays_text():
    path = f"d{MARKUP}/f{MARKUP}.c"
    write(path, MARKUP + "\n")
    records = [f"FN:1,{MARKUP}", f"FNDA:1,{MARKUP}", "DA:1,1", f"BRDA:1,0,{MARKUP},0"]
    write(f"{MARKUP}.info", section(path, *records, f"MCDC:1,1,t,0,0,{MARKUP}"))
    report(f"{MARKUP}.info", "--title", MARKUP, "--exclude", MARKUP + "unused")
    for name in page_names():
        if name.endswith(".html"):
            soup = page(name)
            assert not soup.select("img, [onerror]") and MARKUP in soup.title.text
    source = page(next(name for name in page_names() if name.endswith(".gcov.html")))
    assert source.select_one("#L1")["data-fn"].startswith("<img")
    assert source.select_one("#L1").text.count(MARKUP) == 7
    assert words(page("functions.html").select_one("td a")) == MARKUP


def test_other_files_in_the_directory_stay():
    write("site/notes.txt", "mine")
    write("site/src/keep.txt", "mine")
    for _ in range(2):
        report(write_project())
    assert Path("site/notes.txt").read_text() == Path("site/src/keep.txt").read_text() == "mine"


def test_links_in_the_directory_are_not_written_through():
    write("elsewhere/notes.txt", "mine")
    Path("site").mkdir()
    Path("site/index.html").symlink_to("../elsewhere/notes.txt")
    assert "did not write" in covfold("report", write_project(), "--html=site", status=1).stderr
    covfold("genhtml", write_project(), "-o", "site")
    Path("site/new").symlink_to("../elsewhere")
    result = covfold("report", write_paths("new/a.c", "b.c"), "--html", "site", status=1)
    assert "site/new: " in result.stderr and "cannot replace" in result.stderr
    assert page_names("elsewhere") == ["notes.txt"]
    assert Path("elsewhere/notes.txt").read_text() == "mine"


def test_a_second_run_after_files_and_directories_changed_places():
    for paths in (["a", "b/x.c"], ["a/x.c", "b"], ["a", "b/x.c"]):
        covfold("report", write_paths(*paths), "--html", "site")
        links = [a["href"] for a in page("files.html").select("tbody a")]
        assert sorted(links) == [f"{path}.gcov.html" for path in paths]
        assert all(page(link).select("#L1 var") for link in links)


@pytest.mark.threads
def test_the_bytes_do_not_depend_on_threads():
    sections = [
        section(f"d{n % 7}/f{n}.c", f"FN:1,f{n}", f"FNDA:{n % 3},f{n}", f"DA:1,{n % 3}", test=test)
        for n in range(150)
        for test in ("one", f"t{n % 4}")
    ]
    write("a.info", "".join(sections))
    sites = []
    for threads in (1, 8):
        covfold("report", "a.info", "--html", threads, "--show-details", "-j", threads)
        sites.append({n: Path(str(threads), n).read_bytes() for n in page_names(str(threads))})
    assert sites[0] == sites[1]


def test_long_tables_come_in_pieces():
    write("a.info", "".join(section(f"f{n:04}.c", "DA:1,1") for n in range(2001)))
    report("a.info", "--no-source")
    assert column(page("index-2.html")) == column(page("files-2.html")) == ["f2000.c"]
    assert Path("site/index.html").read_text().count("<tr class=ok>") == 2000
    assert column(page("files-sort-name-reverse-2.html")) == ["f0000.c"]
    assert len(page("files-2.html").select(".pages")) == 2


def test_about_tells_how_the_report_was_made():
    report(write_paths("/p/src/gone.c"), "--exclude", "*.x", "--fail-under-lines", "12.5")
    text = words(page("about.html").main)
    for fact in ("2023-11-14 22:13 UTC", "a.info", "*.x", "12.5", "cannot read the source"):
        assert fact in text


def test_about_names_filters_and_is_the_same_for_any_order_of_inputs():
    inputs = [write(f"{n}.info", section(f"{n}.c", "DA:0,1", "DA:1,-1", "XX:")) for n in range(9)]
    options = ["--filter", "function,line", "--config-file", write("rc", "filter_lookahead=3\n")]
    texts = []
    for order in (inputs, inputs[::-1]):
        report(*order, *options, "--baseline", order[0], "--baseline", order[-1])
        texts.append(Path("site/about.html").read_text())
    assert texts[0] == texts[1]
    for fact in ("--filter function", "--filter brace", "filter_lookahead = 3", "--baseline 8"):
        assert fact in texts[0]


def test_assets_are_small_and_named_by_content():
    report(write_project())
    before = set(page_names())
    for pattern in ("covfold-????????.css", "covfold-????????.js"):
        (asset,) = Path("site").glob(pattern)
        assert asset.stat().st_size <= 32000 and "data:" not in asset.read_text()
    report("project.info", "--tab-size", "4")
    (added,) = set(page_names()) - before
    assert "tab-size: 4" in Path("site", added).read_text()


@needs_corpus
@pytest.mark.slow
def test_googletest():
    report(CORPUS / "googletest", "--show-details")
    figures = [text for _, text in scraped(Path("site/index.html").read_text())]
    assert figures == "30713,33017,93.0 %,95932,113531,84.5 %,38614,119082,32.4 %".split(",")
    assert len(source_pages()) == 194
    assert sum(Path("site", name).stat().st_size for name in page_names()) <= 100e6
