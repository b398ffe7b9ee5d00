"""genhtml's and gendesc's command lines. The pages themselves have tests of their own."""

import gzip
from pathlib import Path

import pytest
from drop_ins import genhtml, scraped_rates
from support import covfold, section, write

A = ["FN:1,f", "FN:5,g", "FNDA:1,f", "FNDA:0,g", "BRDA:2,0,0,1", "BRDA:2,0,1,0"]
A += ["DA:1,1", "DA:2,1", "DA:3,0", "DA:5,0", "DA:6,0"]


@pytest.fixture(autouse=True)
def inputs(isolated, tmp_path):
    write("p/src/a.c", "".join(f"\tline{n}();\n" for n in range(1, 7)))
    write("p/src/sub/b.c", "b();\n")
    aliases = ["FN:1,_Z1bIiEvv", "FN:1,_Z1bIlEvv", "FNDA:1,_Z1bIiEvv", "FNDA:0,_Z1bIlEvv"]
    write(
        "a.info",
        section(tmp_path / "p/src/a.c", *A, test="one")
        + section(tmp_path / "p/src/sub/b.c", *aliases, "DA:1,1", test="two"),
    )
    write("text", "<p>extra</p>\n")


def site(*options, directory="html"):
    """The files of the site that these options give."""
    genhtml("a.info", "-o", directory, *options)
    files = filter(Path.is_file, Path(directory).rglob("*"))
    return {str(path.relative_to(directory)): path.read_bytes() for path in files}


def test_defaults():
    printed = genhtml("a.info").stdout
    assert printed.endswith(
        "Overall coverage rate:\n"
        "  source files: 2\n"
        "  lines.......: 50.0% (3 of 6 lines)\n"
        "  functions...: 50.0% (2 of 4 functions)\n"
        "Message summary:\n"
        "  no messages were reported\n"
    )
    assert "<title>LCOV - a.info</title>" in Path("index.html").read_text()
    assert Path("src/sub/b.c.gcov.html").exists()
    assert scraped_rates(".") == ["50.0", "50.0"]


def test_closing_rates_survive_quiet_except_in_1_16(monkeypatch):
    command = ["a.info", "--no-html", "--precision", "3", "--no-function-coverage", "--branch"]
    assert genhtml(*command, "-q").stdout == (
        "Overall coverage rate:\n"
        "  source files: 2\n"
        "  lines.......: 50.000% (3 of 6 lines)\n"
        "  branches....: 50.000% (1 of 2 branches)\n"
    )
    assert not Path("index.html").exists()
    monkeypatch.setenv("COVFOLD_DIALECT", "1.16")
    assert genhtml(*command, "-q").stdout == ""
    assert genhtml(*command).stdout.endswith(
        "Overall coverage rate:\n"
        "  lines......: 50.000% (3 of 6 lines)\n"
        "  branches...: 50.000% (1 of 2 branches)\n"
    )


@pytest.mark.parametrize(
    "option, key",
    [
        ("--legend", "genhtml_legend=1"),
        ("--dark-mode", "genhtml_dark_mode=1"),
        ("--flat", "genhtml_flat_view=1"),
        ("--hierarchical", "genhtml_hierarchical=1"),
        ("--no-prefix", "genhtml_no_prefix=1"),
        ("--no-source", "genhtml_no_source=1"),
        ("--no-sort", "genhtml_sort=0"),
        ("--missed", "genhtml_missed=1"),
        ("--num-spaces=3", "genhtml_num_spaces=3"),
        ("--precision=2", "genhtml_precision=2"),
        ("--css-file=text", "genhtml_css_file=text"),
        ("--header-title=<i>top</i>", "genhtml_header=<i>top</i>"),
        ("--footer=<i>end</i>", "genhtml_footer=<i>end</i>"),
        ("--html-prolog=text", "genhtml_html_prolog=text"),
        ("--html-epilog=text", "genhtml_html_epilog=text"),
        ("--html-extension=htm", "genhtml_html_extension=htm"),
        ("--html-gzip", "genhtml_html_gzip=1"),
        ("--show-proportion", "genhtml_show_function_proportion=1"),
        ("--suppress-aliases", "suppress_function_aliases=1"),
        ("--branch-coverage", "branch_coverage=1"),
    ],
)
def test_an_option_and_its_key_change_the_site_alike(option, key):
    changed = site(option, directory="option")
    assert changed == site("--rc", key, directory="key")
    assert changed != site(directory="plain")


def test_old_options_are_accepted():
    options = ["--highlight", "--sort", "--frames", "--show-navigation", "--synthesize-missing"]
    assert site(*options, directory="old") == site(directory="plain")


def test_texts_reach_the_page():
    page = gzip.decompress(
        site("-t", "Mine", "--current-date", "Friday", "--html-gzip")["index.html"]
    )
    assert b"LCOV - Mine" in page and b"Friday" in page


def test_several_tracefiles_and_prefixes(tmp_path):
    write("q/c.c", "c();\n")
    write("b.info", section(tmp_path / "q/c.c", "DA:1,1"))
    genhtml("*.info", "-o", "html", "--prefix", f"/nowhere,{tmp_path}/p", "-p", tmp_path)
    assert Path("html/src/a.c.gcov.html").exists() and Path("html/q/c.c.gcov.html").exists()
    assert "<title>LCOV - unnamed</title>" in Path("html/index.html").read_text()


def test_a_limit_of_one_kind_beats_the_general_one():
    write(".lcovrc", "genhtml_line_hi_limit = 95\n")
    page = site("--rc", "genhtml_hi_limit=50", "--rc", "genhtml_med_limit=40")["index.html"]
    assert 0 < page.index(b"headerCovTableEntryMed") < page.index(b"headerCovTableEntryHi")


def test_a_missed_threshold_still_writes_the_site():
    genhtml("a.info", "-o", "html", "--fail-under-lines", "51", status=1)
    assert Path("html/index.html").exists()


@pytest.mark.parametrize(
    "words, complaint",
    [
        ("", "no tracefile"),
        ("a.info --flat --hierarchical", "not both"),
        ("a.info --precision 5", "1 to 4"),
        ("a.info --annotate-script blame.pm", "blame.pm is a Perl module"),
        ("absent.info", "absent.info"),
    ],
)
def test_wrong_usage(words, complaint):
    assert complaint in genhtml(*words.split(), status=1).stderr
    assert not Path("index.html").exists()


def test_differential_categories(tmp_path):
    path = tmp_path / "p/src/a.c"
    write("base.info", section(path, "DA:1,1", "DA:2,0", "DA:3,1", "DA:4,1", "DA:5,0"))
    write("now.info", section(path, "DA:1,1", "DA:2,1", "DA:3,0", "DA:5,0", "DA:6,0"))
    write("change.diff", f"--- {path}\n+++ {path}\n@@ -5,0 +6 @@\n+\tline6();\n")
    command = ["-q", "now.info", "-b", "base*", "--no-function-coverage", "-o", "html"]
    printed = genhtml(*command, "--diff-file", "change.diff", "--baseline-title", "Before").stdout
    assert printed.endswith(
        "  lines.......: 40.0% (2 of 5 lines)\n"
        "       UNC....: 1\n"
        "       LBC....: 1\n"
        "       UBC....: 1\n"
        "       GBC....: 1\n"
        "       CBC....: 1\n"
        "       ECB....: 1\n"
    )
    assert any("Before" in page.read_text() for page in Path("html").glob("*.html"))
    assert "       UIC....: 1\n" in genhtml(*command).stdout


def test_gendesc():
    write("tests.txt", "\ufeffone\r\n  First.\r\n\r\n\tMore. \r\n\r\n# note\r\ntwo-b\r\n\r\n x\r\n")
    expected = "TN: one\nTD: First.\nTD: \nTD: More.\nTN: two-b\nTD: x\n"
    assert covfold("gendesc", "tests.txt").stdout == expected
    covfold("gendesc", "--output", "tests.desc", "tests.txt")
    assert Path("tests.desc").read_text() == expected
    assert b"First." in b"".join(site("-s", "-d", "tests.desc").values())


def test_gendesc_does_not_give_a_bad_names_text_to_the_test_before():
    write("tests.txt", "one\n a\nnot a name\n b\n")
    result = covfold("gendesc", "tests.txt")
    assert result.stdout == "TN: one\nTD: a\n" and "tests.txt:3" in result.stderr
    assert "absent" in covfold("gendesc", "absent", status=1).stderr


@pytest.mark.parametrize("is_absolute", [True, False])
@pytest.mark.parametrize(
    "link, target",
    [("src/calc.c", "../real/calc.c"), ("src", "real")],
    ids=["file", "directory"],
)
def test_links_are_followed_in_any_case(link, target, is_absolute):
    write("real/calc.c", "a();\nb();\n")
    Path(link).parent.mkdir(exist_ok=True)
    Path(link).symlink_to(target)
    top = f"{Path.cwd()}/" if is_absolute else ""
    write("old.info", section(top + "SRC/CALC.c", "DA:1,1"))
    write("new.info", section(top + "src/calc.c", "DA:1,0", "DA:2,0"))
    write("d", f"--- {top}Src/Calc.c\n+++ {top}Src/Calc.c\n@@ -1 +1,2 @@\n a();\n+b();\n")
    compared = ["--baseline-file=old.info", "--diff-file=d", "new.info", "--no-html"]
    result = genhtml("--rc", "case_insensitive=1", *compared)
    assert "UNC....: 1" in result.stdout and "LBC....: 1" in result.stdout
    assert result.stderr == ""
