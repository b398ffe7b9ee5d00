"""--include, --exclude and --substitute."""

import pytest
from support import covfold, records, section, write

PATHS = ["/home/me/usr/a.c", "/p/src/b.c", "/p/src/b.cpp", "/p/tests.c", "/p/test/c.c", "/usr/d.h"]


def select(*options, paths=PATHS, **keywords):
    write("a.info", "".join(section(path, "DA:1,1") for path in paths))
    result = covfold("merge", "a.info", *options, **keywords)
    return [record[3:] for record in records(result.stdout, "SF")], result.stderr


@pytest.mark.parametrize(
    "options, kept",
    [
        ("--include */src/*", ["/p/src/b.c", "/p/src/b.cpp"]),
        ("--include /p/./src//?.cpp", ["/p/src/b.cpp"]),
        ("--include \\p\\test\\*", ["/p/test/c.c"]),
        ("--include test/", ["/p/test/c.c"]),
        ("--include src --exclude *.cpp", ["/p/src/b.c"]),
    ],
)
def test_patterns(options, kept):
    assert select(*options.split()) == (kept, "")


def test_a_wildcard_that_matches_only_a_part_names_the_file():
    kept, message = select("--exclude", "/usr/*")
    assert "/home/me/usr/a.c" not in kept and "/usr/d.h" not in kept
    assert "removes /home/me/usr/a.c" in message and "d.h" not in message


def test_unused_rules_warn_but_shadowed_ones_do_not():
    _, message = select("--exclude=src", "--exclude=b.c", "--exclude=zz", "--substitute=s/qq//")
    assert message.count("unused:") == 2 and "'zz'" in message and "s/qq//" in message


def test_an_empty_result_is_an_error():
    assert "the result is empty" in select("--exclude", "*", status=1)[1]


@pytest.mark.parametrize(
    "expression, result",
    [
        ("s#/p#/p/p#", "/p/p/p.C"),
        ("s/p/q/g", "/q/q.C"),
        (r"s/\/p\//\/x\//", "/x/p.C"),
        (r"s{(\w)\.c} {${1}1-\1-$&}i", "/p/p1-p-p.C"),
        (r"s|(?<n>p)\.|\U$+{n}.|", "/p/P.C"),
        ("s,C$,$,", "/p/p.$"),
        (r"s#\.C#\n#", "/p/p"),
    ],
)
def test_a_substitution_is_applied_once(expression, result):
    assert select("--substitute", expression, paths=["/p/p.C"]) == ([result], "")


@pytest.mark.parametrize(
    "expression, result",
    [
        (r"s/[\w-.]+$/x/", "/w/test/x"),
        (r"s/[a-\d]/Q/g", "/w/test/QQb.c"),
        (r"s/[[:alpha:]-.]+$/Q/", "/w/test/Q"),
        (r"s/[^]\d-z\/]/Q/g", "/Q/QQQQ/Q-QQQ"),
        (r"s/[a-c]/Q/g", "/w/test/Q-Q.Q"),
        (r"s/\Qa-b.\E|\y/Q/", "/w/test/Qc"),
        (r"s/t{,2}e/Q/", "/w/Qst/a-b.c"),
        (r"s|src\|test|a\|b|", "/w/a|b/a-b.c"),
        (r"s?tex\?st?Q?", "/w/Q/a-b.c"),
        (r"s{t\{1\}|w}{Q}", "/Q/test/a-b.c"),
        (r"s'(test)'$1\t'", r"/w/$1\t/a-b.c"),
        (r"s/test/\d\_\-/", "/w/d_-/a-b.c"),
        (r"s/(T)est/<$1>/anpiu;", "/w/<>/a-b.c"),
        (r"s/test/;/; s/;/Q/ ", "/w/Q/a-b.c"),
    ],
)
def test_what_perl_takes_means_what_it_does_in_perl(expression, result):
    assert select("--substitute", expression, paths=["/w/test/a-b.c"]) == ([result], "")


def test_substitutions_see_the_path_as_written_and_patterns_see_their_result():
    options = ["--substitute", r"s#^C:\\w\\##", "--include", "src/*"]
    assert select(*options, paths=["C:\\w\\src\\a.c", "b.c"])[0] == ["src\\a.c"]


@pytest.mark.parametrize(
    "expression, words",
    [
        ("s/a/`touch x`/e", "never does"),
        ("s/a/$ENV{HOME}/", "not expanded"),
        ("s/$ENV{HOME}//", "not expanded"),
        ("s/a/$`/", "not expanded"),
        ("s/a/b/;system('x')", "expected s/"),
        ("s/a/b", "expected s/"),
        ("tr/a/b/", "expected s/"),
        ("s/(/b/", "bad pattern"),
        ("s/a/b/z", "only the flags"),
    ],
)
def test_bad_substitutions(expression, words):
    assert words in select("--substitute", expression, status=1)[1]


def test_a_runaway_pattern_is_stopped():
    paths = ["a" * 200 + "!b"]
    assert "limit" in select("--substitute", "s/(a|aa)+b//", paths=paths, status=1)[1]
