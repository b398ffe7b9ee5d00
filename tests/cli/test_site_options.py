"""Options that restyle or reshape the site, and users' own templates."""

import gzip
from pathlib import Path

import pytest
from site_support import check_site, column, genhtml, page, page_names, report, words, write_project
from support import ROOT, covfold, section, write


def stylesheets(name="index.html"):
    links = page(name).select("link[rel=stylesheet]")
    return [Path("site", name).parent.joinpath(link["href"]).read_text() for link in links]


def test_genhtml_titles_and_addresses():
    genhtml(write_project(), "--branch-coverage", "-t", "T", "-s", "--current-date", "today")
    assert page("index.html").title.text == "LCOV - T"
    assert page("src/core/parse.c.gcov.html").title.text == "LCOV - T - src/core/parse.c"
    assert "today" in page("index.html").footer.text
    assert set(page_names()) >= {
        *("index-sort-l.html", "index-sort-f.html", "index-sort-b.html", "src/index-detail.html"),
        *("src/main.c.func.html", "src/main.c.func-c.html"),
    }


def test_no_sort_writes_no_copies():
    genhtml(write_project(), "--no-sort")
    assert not [name for name in page_names() if "sort" in name or "func-c" in name]
    assert not page("index.html").select("[data-sortable], th a[href]")


def test_no_source_leaves_source_text_out():
    report(write_project(), "--no-source")
    assert not [name for name in page_names() if "gcov" in name]
    assert page("src/index.html").find("a", string="main.c")["href"] == "main.c.func.html"


def test_missed_and_precision():
    genhtml(write_project(), "--missed", "--precision", "3")
    assert column(page("index.html"), 1) == ["100.000% -0/2", "50.000% -3/6", "66.667% -1/3"]


def test_rate_limits_and_legend():
    report(write_project(), "--rate-limits", "50,66.7", "--legend")
    soup = page("index.html")
    assert [row.select("td")[1]["class"][1] for row in soup.select(".list tbody tr")] == [
        "Med",
        "Hi",
    ]
    assert "Lines: low under 50%, medium under 66.7%" in words(soup.footer)


def test_style_options():
    report(write_project(), "--dark-mode", "--css-file", write("mine.css", "h1 { color: red }"))
    own, users = stylesheets("src/index.html")
    assert own.endswith(":root { color-scheme: dark; }\n") and users == "h1 { color: red }"


def test_the_operators_html_is_kept():
    write("prolog", "<!DOCTYPE html><title>My @pagetitle@</title><body data-top='@basedir@'>")
    write("epilog", '<a id="end" href="@basedir@index.html">top</a></body>')
    genhtml(
        *(write_project(), "-t", "<T>", "--html-prolog", "prolog", "--html-epilog", "epilog"),
        *("--header-title", "<em>head</em>", "--footer", "<em>foot</em>"),
    )
    soup = page("src/core/index.html")
    assert [title.text for title in soup.select("title")] == ["My LCOV - <T> - src/core"]
    assert (
        soup.body["data-top"] == "../../" and soup.select_one("#end")["href"] == "../../index.html"
    )
    assert [em.text for em in soup.select("em")] == ["head", "foot"]
    assert stylesheets()


def test_another_extension():
    covfold("genhtml", write_project(), "-o", "site", "--html-extension", "php")
    check_site(extension="php")
    assert "src/main.c.gcov.php" in page_names()
    assert not [name for name in page_names() if name.endswith(".html")]
    result = covfold("genhtml", "project.info", "--html-extension", "/../x", status=1)
    assert "cannot be the pages' extension" in result.stderr


def test_gzip_keeps_the_names():
    write_project()
    write("src/main.c", "a long page is written in parts\n" * 9000)
    genhtml("project.info")
    covfold("genhtml", "project.info", "-o", "packed", "--html-gzip")
    for name in ("index.html", "src/main.c.gcov.html"):
        assert gzip.decompress(Path("packed", name).read_bytes()) == Path("site", name).read_bytes()
    assert Path("packed/.htaccess").read_text() == "AddEncoding x-gzip .html\n"


@pytest.mark.parametrize("options, names", [([], ["unit"]), (["-k"], ["absent", "unit"])])
def test_descriptions(options, names):
    write("a.info", section("src/a.c", "DA:1,1", test="unit"))
    write(
        "tests.txt", "\ufeffTN: unit\r\nTD: Checks <b>\r\nTD: twice\r\n\r\nTN:absent\r\nTD:Gone\r\n"
    )
    genhtml("a.info", "-d", "tests.txt", *options)
    soup = page("descriptions.html")
    assert [words(dt) for dt in soup.select("dt")] == names
    assert soup.select("dd")[-1].text == "Checks <b> twice"


def test_a_template_directory_replaces_single_files():
    write("mine/footer.html", "\ufeff{{>sign.html}}\r\n<a href={{root}}about{{ext}}></a>")
    write(
        "mine/sign.html",
        "<p id=sign>{{#rates}}{{kind}}={{hit}} {{/rates}}{{^legend}}plain{{/legend}}",
    )
    write("mine/site.css", "body { margin: 9px }")
    report(write_project(), "--template-dir", "mine")
    assert words(page("index.html").select_one("#sign")) == "lines=7 functions=3 branches=1 plain"
    assert stylesheets()[0].startswith("body { margin: 9px }")


def test_one_part_of_the_style_sheet_can_be_replaced():
    write("mine/style/theme.css", ":root { --ink: teal }")
    report(write_project(), "--template-dir", "mine")
    (sheet,) = stylesheets()
    assert sheet.startswith(":root { --ink: teal }") and ".code li" in sheet
    assert "--paper:" not in sheet


def test_a_copy_of_the_released_header_still_loads_the_script():
    header = (ROOT / "html-templates" / "header.html").read_text()
    write(
        "mine/header.html",
        header.replace("<script", "<script{{?defer_script}} defer{{/defer_script}}"),
    )
    report(write_project(), "--template-dir", "mine")
    assert not page("index.html").script.has_attr("defer")


def test_a_users_whole_script_takes_the_place_of_the_parts():
    write("mine/site.js", "/** {{a: 1}} */ start();\n")
    report(write_project(), "--template-dir", "mine")
    script = Path("site", page("index.html").script["src"]).read_text()
    assert script == '"use strict";{\n/** {{a: 1}} */ start();\n}\n'


def test_an_index_template_with_heads_of_its_own_gets_one_direction():
    heads = "{{name_order_href}} {{missed_order}} {{#columns}}{{label}}={{href}} {{/columns}}"
    write("mine/index.html", heads)
    covfold("report", write_project(), "--html", "site", "--template-dir", "mine")
    assert words(page("index-sort-missed.html")) == (
        "index.html 1 Lines=index-sort-l.html Functions=index-sort-f.html "
        "Branches=index-sort-b.html"
    )
    assert not [name for name in page_names() if "reverse" in name]


def test_the_shipped_templates_give_the_built_in_pages():
    report(write_project())
    covfold("report", "project.info", "--html", "copy", "--template-dir", ROOT / "html-templates")
    for name in ("index.html", "src/core/parse.c.gcov.html", "src/core/parse.c.func.html"):
        assert page(name).main == page(name, "copy").main


@pytest.mark.parametrize(
    "text, message",
    [
        ("\n{{nonesuch}}", "footer.html:2: templates have no value called 'nonesuch'"),
        ("{{title", "footer.html:1: '{{' has no '}}'"),
        ("\n\n{{#rows}}\n", "the section has no {{/rows}}"),
        ("{{#rows}}{{/rates}}", "{{/rates}} does not end the open section"),
        ("{{>footer.html}}", "nested too deeply"),
        ("{{>nonesuch.html}}", "there is no template 'nonesuch.html'"),
        ("{{>../secret}}", "cannot have a '/'"),
    ],
)
def test_a_bad_template_is_named_and_nothing_is_written(text, message):
    write("mine/footer.html", text)
    result = covfold(
        "report", write_project(), "--html", "site", "--template-dir", "mine", status=1
    )
    assert message in result.stderr and not Path("site").exists()


@pytest.mark.parametrize(
    "options, status, message",
    [
        (["--template-dir", "nowhere"], 1, "needs a directory"),
        (["--template-dir", "src"], 0, "no file here has the name of a template"),
        (["--css-file", "nowhere.css"], 1, "nowhere.css: cannot read"),
        (["--layout", "round"], 2, "tree, two-levels or flat"),
        (["--rate-limits", "90,75"], 2, "two rising percentages"),
        (["--precision", "7"], 2, "at most 6 decimals"),
    ],
)
def test_bad_options_are_explained(options, status, message):
    result = covfold("report", write_project(), "--html", "site", *options, status=status)
    assert message in result.stderr


def test_no_list_changes_the_values_around_it():
    row = "{{#rows}}{{name}} {{#tests}}{{name}} {{/tests}}{{name}} {{/rows}}"
    write("mine/test-only.html", "{{#crumbs}}{{name}}{{/crumbs}} {{name}} {{label}}")
    write("mine/index.html", "{{#rates}}{{/rates}}{{?detailed}}" + row + "{{/detailed}}{{name}}")
    write("a.info", section("a.c", "DA:1,1", test="one") + section("a.c", "DA:2,1", test="two"))
    covfold("report", "a.info", "--html", "site", "--show-details", "--template-dir", "mine")
    assert words(page("tests-only-one.html")) == "Coverage one"
    assert words(page("index-detail.html")) == "a.c one two a.c"
