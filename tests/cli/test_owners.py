"""Coverage by the teams of a CODEOWNERS file."""

import collections
import json
import random
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from site_support import column, follow, page, report
from support import covfold, section, write


def owners_of(path, rules, name, **options):
    write("a.info", section(path, "DA:1,1"))
    result = covfold("summary", "a.info", "--json", "--owners", write(name, rules), **options)
    return " ".join(sorted(owner["name"] for owner in json.loads(result.stdout)["owners"]))


@pytest.mark.parametrize(
    "pattern, path, on_github, on_gitlab",
    [
        ("*", "a/b.c", True, True),
        ("*.c", "a/.b.c", True, True),
        ("*.C", "b.c", False, False),
        ("/b.c", "a/b.c", False, False),
        ("a/", "x/a/y/b.c", True, True),
        ("/a/", "x/a/b.c", False, False),
        ("b.c/", "b.c", False, False),
        ("/a", "a/b.c", True, False),
        ("a/*", "a/b.c", True, True),
        ("a/*", "a/y/b.c", False, False),
        ("a/b.c", "x/a/b.c", False, True),
        ("/a/**/b.c", "a/b.c", True, True),
        ("/a/**/b.c", "a/x/y/b.c", True, True),
        ("/a/**", "a/x/b.c", True, False),
        ("**/y", "a/y/b.c", True, False),
        ("/[ab].c", "a.c", False, True),
        ("[ab].c", "a.c", False, False),
        ("/[id]/a.c", "[id]/a.c", True, False),
        ("/a\\ b/", "a b/c.c", True, True),
    ],
)
def test_patterns(pattern, path, on_github, on_gitlab):
    for service, matches in ((".github", on_github), (".gitlab", on_gitlab)):
        found = owners_of(path, f"\ufeff# owners\r\n\r\n{pattern}\t@t\r\n", f"{service}/CODEOWNERS")
        assert found == ("@t" if matches else "(unowned)"), service


@pytest.mark.parametrize("seed", range(4))
def test_of_many_rules_the_last_that_matches_is_found(seed):
    rng = random.Random(seed)
    names = ["a", "ab", "abc", "b.c", "ab.c", "c"]
    globs = [*names, "a*", "*.c", "*b*", "?b", "a[a-c]", "[ab].c", "a*c", "*"]
    globs += ["*b.*", "[!b]b.c", "[]a]bc"]
    rules = {tuple(rng.choices(globs, k=3)): f"@t{number}" for number in range(150)}
    paths = {tuple(rng.choices(names, k=3)) for _ in range(100)}
    write(".gitlab/CODEOWNERS", "".join(f"/{'/'.join(rule)} {rules[rule]}\n" for rule in rules))
    write("a.info", "".join(section("/".join(path), "DA:1,1") for path in paths))
    expected = collections.Counter(
        ["(unowned)", *(rules[rule] for rule in rules if all(map(fnmatchcase, path, rule)))][-1]
        for path in paths
    )
    result = covfold("summary", "a.info", "--json", "--owners", ".gitlab/CODEOWNERS")
    found = {team["name"]: team["lines"]["found"] for team in json.loads(result.stdout)["owners"]}
    assert found == expected


def test_on_github_the_last_match_decides():
    rules = "* @all\n/a/ @a me@example.org # and not @b\n/a/free/\n"
    found = [owners_of(path, rules, ".github/CODEOWNERS") for path in ("x", "a/x", "a/free/x")]
    assert found == ["@all", "@a me@example.org", "(unowned)"]


def test_on_gitlab_each_section_decides():
    rules = "* @all\n^[Docs][2] @docs\n!/a/x.md\n*.md\n[Core]\n/a/ @a\n[DOCS]\n/b/ @b\n"
    found = [owners_of(path, rules, "CODEOWNERS") for path in ("a/y.md", "a/x.md", "b/y.md")]
    assert found == ["@a @all @docs", "@a @all", "@all @b"]


@pytest.mark.parametrize(
    "rules, on_gitlab",
    [
        ("* @a,@b, (@c/d.e) and @f.", "@a @b @c/d.e @f"),
        ("* me@example.org, you+x@example.org,@b", "@b me@example.org you+x@example.org"),
        ("* @@Developer @@developers @@owners @@nobody", "@@Developer @@owners"),
        ("* @@developer,a@ex.com,b@ex.com", "@@developer a@ex.com b@ex.com"),
        ("* @a # or @b", "@a @b"),
        ("[S][ 2 ]@a @b\n*", "@a @b"),
        ("[S][x] @a\n*", "(unowned)"),
        ("[S] @a, @b\n*", "@a"),
        ("[S] @a\n* nobody", "(unowned)"),
        ("* @a\n[]\n* @b", "@a @b"),
        ("* @a\n[codeowners]\n* @b", "@b"),
        ("*.c @a\n/x.c @b\n*.c @c", "@b"),
        ("!*.c\n*.c @a", "@a"),
    ],
)
def test_gitlab_finds_owners_and_headers_in_any_text(rules, on_gitlab):
    assert owners_of("x.c", rules, ".gitlab/CODEOWNERS") == on_gitlab


@pytest.mark.parametrize("owners", ["@a,@b", "@a, @b", "@@developer", "@a and @b", "@"])
def test_github_skips_a_line_with_anything_but_owners(owners):
    assert owners_of("x.c", f"* @all\n*.c {owners}\n", ".github/CODEOWNERS") == "@all"


def test_only_a_clear_header_is_a_sign_of_gitlab():
    assert owners_of("x.c", "* @all\n[Core]@core\n*.c\n", "CODEOWNERS") == "@all @core"
    assert owners_of("x.c", "* @all\n[Rr]eadme @docs\n*.c @c\n", "CODEOWNERS") == "@c"


def test_a_role_is_one_owner_in_either_number():
    write("a.info", section("a.c", "DA:1,1") + section("b.c", "DA:1,0"))
    rules = write(".gitlab/CODEOWNERS", "a.c @@developer\nb.c @@developers\n")
    gate = ["--owners", rules, "--fail-under-lines", "@@developers=51"]
    assert "is 50.0% (1/2)" in covfold("summary", "a.info", *gate, status=1).stderr


def test_doubts_are_named():
    write("a.info", section("a/b.c", "DA:1,1"))
    command = ["summary", "a.info", "--owners", write("CODEOWNERS", "/a @a\n")]
    assert "--owners-rules" in covfold(*command).stderr
    assert "(unowned)" in covfold(*command, "--owners-rules", "gitlab").stdout
    write("CODEOWNERS", "*.c team\n")
    assert "CODEOWNERS:1: " in covfold(*command).stderr


def test_a_run_in_a_subproject():
    write(".github/CODEOWNERS", "/sub/src/ @sub\n/src/ @top\n")
    write("sub/a.info", section("src/a.c", "DA:1,1"))
    out = covfold("summary", "a.info", "--owners", "../.github/CODEOWNERS", cwd="sub").stdout
    assert "@sub" in out and "@top" not in out


def test_owners_are_in_every_report_and_may_have_thresholds():
    write(
        "a.info",
        section("a/x.c", "DA:1,1", "DA:2,0")
        + section("b/y.c", "DA:1,1")
        + section("z.c", "DA:1,1"),
    )
    owners = ["a.info", "--owners", write("CODEOWNERS", "/a/ @org/Core @both\n/b/ @Both\n")]
    assert (
        "@both        66.7% 2/3" in report(*owners, "--markdown", "s.md", "--history", "h").stdout
    )
    assert "| `@org/Core` | 50.0% | 1/2 | 1 |" in Path("s.md").read_text()
    assert json.loads(Path("h").read_text())["owners"]["(unowned)"]["lines"]["hit"] == 1
    soup = page("owners.html")
    assert column(soup) == ["@both", "@org/Core", "(unowned)"]
    assert column(page(follow("owners.html", soup.find("a", string="@both")))) == ["a/x.c", "b/y.c"]
    covfold("summary", *owners, "--fail-under-lines", "@both=66")
    for gate, finding in (("@org/core=51", "is 50.0% (1/2)"), ("@none=1", "no measured file has")):
        assert finding in covfold("summary", *owners, "--fail-under-lines", gate, status=1).stderr


def test_files_outside_the_repository_are_not_unowned_in_silence():
    write("CODEOWNERS", "* @all\n")
    write("far.info", section("/ci/src/a.c", "DA:1,1"))
    message = covfold("summary", "far.info", "--owners=CODEOWNERS").stderr
    assert "such as /ci/src/a.c, have no owner" in message
