"""The .covfold file, and what its fingerprints prove: stale counts, where a baseline's lines have
gone, and what may be carried forward."""

import gzip
import json
import os
import random
from pathlib import Path

import pytest
from repository import Project, commit, git
from support import covfold, run, section, totals, write

TEXT = "one();\ntwo();\nthree();\n"
SAVED_AS = {
    "lf": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "mark": lambda text: "\ufeff" + text,
    "no last line end": lambda text: text[:-1],
}


def counts(path, *hits, start=1, test=""):
    return section(path, *(f"DA:{n},{hit}" for n, hit in enumerate(hits, start)), test=test)


def save(name, *sections, **options):
    return covfold("merge", "-", "-o", name, input="".join(sections), **options)


def blobs(name):
    return [line[6:] for line in Path(name).read_text().splitlines() if line.startswith("#BLOB:")]


@pytest.mark.parametrize("form", ["lf", "crlf", "mark"])
def test_it_is_the_tracefile_with_the_blob_id_of_each_text(form):
    blob = git("hash-object", write("a.c", TEXT)).strip()
    write("a.c", SAVED_AS[form](TEXT))
    write("t.info", counts("a.c", 1, 0, 1) + counts("gone.c", 1))
    plain = covfold("merge", "t.info").stdout
    text = covfold("merge", "t.info", "--dialect=covfold").stdout
    covfold("report", "t.info", "--lcov", "out/a.covfold.gz")
    covfold("merge", "out", "-o", "a.covfold", "--strict")
    assert gzip.decompress(Path("out/a.covfold.gz").read_bytes()).decode() == text
    assert Path("a.covfold").read_text() == text and text.startswith("#covfold 1\n")
    assert blobs("a.covfold") == [blob, "-"]
    assert "".join(line for line in text.splitlines(True) if line[0] != "#") == plain
    assert covfold("merge", "a.covfold").stdout == plain


def test_it_keeps_what_only_a_capture_knows():
    write(
        "a.cpp",
        "struct S { ~S() { if (n) n--; } int n = 1; };\nvoid f(int n) { if (n) throw 1; }\n"
        "int main(int n, char **) { try { S s; f(n - 1); } catch (int) { if (n) return 1; } }\n",
    )
    run("sh", "-ec", "g++ --coverage a.cpp -o a; ./a")
    covfold("capture", ".", "-o", "a.covfold")
    assert "#ARMS:" in Path("a.covfold").read_text()
    for command in (
        ["merge", "--dialect=2.5"],
        ["merge", "--filter=exception"],
        ["functions", "--by=risk"],
    ):
        assert covfold(*command, "a.covfold").stdout == covfold(*command, "--capture=.").stdout


@pytest.mark.threads
@pytest.mark.parametrize("seed", range(3))
def test_the_merge_laws_hold(seed):
    rng = random.Random(seed)
    for name in "ab":
        write(f"{name}.c", TEXT + name)
    for n in range(6):
        hits = [
            counts(f"{name}.c", *rng.choices((0, 5), k=3), test=rng.choice("xy")) for name in "abc"
        ]
        write(f"{n}.info", "".join(hits))
        covfold("merge", f"{n}.info", "-o", f"{n}.covfold")
    names = [f"{n}.{rng.choice(['info', 'covfold'])}" for n in rng.sample(range(6), 6)]
    covfold("merge", *names[:3], "-o", "part.covfold")
    joined = "".join(Path(name).read_text() for name in names)
    expected = covfold("merge", *(f"{n}.info" for n in range(6)), "--dialect=covfold").stdout
    for inputs in (names, [*names[3:], "part.covfold"], ["-"]):
        assert covfold("merge", *inputs, "--dialect=covfold", input=joined).stdout == expected


def test_two_texts_do_not_merge():
    for name in "ab":
        write("a.c", TEXT + name)
        save(f"{name}.covfold", counts("a.c", 1))
    assert "the fingerprint of a.c is" in covfold("merge", ".", status=1).stderr


@pytest.mark.parametrize(
    "records, message",
    [
        ("#covfold 2\n" + counts("a.c", 1), "a newer covfold"),
        (section("a.c", "#BLOB:12", "DA:1,1"), "'#BLOB:12' is malformed"),
        (section("a.c", "BRDA:1,0,0,1", "#ARMS:ff"), "'#ARMS:ff' is malformed"),
        (section("a.c", "#EXCL:3", "DA:1,1"), "'#EXCL:3' is malformed"),
    ],
)
def test_bad_records(records, message):
    assert message in covfold("merge", "-", input=records, status=1).stderr


def test_other_comments_stay_comments_and_a_dialect_of_lcov_is_refused():
    covfold("merge", "-", "--strict", input="#BLOB: x\n" + section("a.c", "#NEW:1", "DA:1,1"))
    assert (
        "does not go with" in covfold("merge", "-", "--dialect=2.0", "-oa.covfold", status=2).stderr
    )


def test_any_edit_makes_the_counts_stale():
    write("a.c", TEXT)
    write("b.c", TEXT)
    save("t.covfold", counts("a.c", 1, 1), counts("b.c", 1))
    write("a.c", SAVED_AS["crlf"](TEXT))
    covfold("report", "t.covfold", "--html=site", "--fail-under-lines=100", "--strict")
    write("a.c", TEXT.replace("three", "other"))
    result = covfold("report", "t.covfold", "--html=site", "--fail-under-lines=100", status=1)
    assert "a.c has changed since it was measured: its fingerprint differs" in result.stderr
    assert "fingerprint differs" in Path("site/a.c.gcov.html").read_text()
    covfold("summary", "t.covfold", "--fail-under-lines=b.c=100")
    covfold("summary", "t.covfold", "--fail-under-lines=100", "--ignore-errors=source")
    covfold("merge", "t.covfold", "-o", "again.covfold")
    assert blobs("again.covfold") == blobs("t.covfold")


@pytest.mark.parametrize("edited", ["one();\n", "// New.\n" + TEXT])
def test_a_source_that_seems_edited_is_never_fingerprinted(edited):
    os.utime(write("t.info", counts("a.c", 1, 1)), (1, 1))
    write("a.c", edited)
    assert "may have changed" in covfold("merge", "t.info", "-o", "t.covfold").stderr
    write("a.c", TEXT)
    covfold("merge", "t.covfold", "-o", "again.covfold")
    assert blobs("t.covfold") == blobs("again.covfold") == ["-"]


def test_counts_of_an_unknown_text_stay_so_in_any_merge():
    save("unknown.covfold", counts("a.c", 1, 1, 1))
    write("a.c", TEXT)
    covfold("merge", write("t.info", counts("a.c", 1)), "-o", "t.covfold")
    for name in ("t.info", "t.covfold"):
        covfold("merge", name, "unknown.covfold", "-o", "both.covfold")
        assert blobs("both.covfold") == [*blobs("t.covfold"), "-"]
    assert "no fingerprint" in covfold("merge", "--carry-forward=both.covfold", status=1).stderr


def test_a_file_that_no_site_may_show_is_not_fingerprinted():
    write(".env", "SECRET=1\n")
    save("t.covfold", counts(".env", 1))
    assert blobs("t.covfold") == ["-"]


def compare(*options, status=0):
    command = ("summary", "t.info", "--baseline=main.covfold", "--fail-on-lost", "--json")
    return covfold(*command, *options, status=status)


def start_repository(form="lf", *init_options):
    git("init", "-b", "main", *init_options)
    write(".git/info/exclude", "*.info\n*.covfold\n*.diff\n")
    write("src/a.c", SAVED_AS[form](TEXT))
    commit()
    save("main.covfold", counts("src/a.c", 0, 1, 1))


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
@pytest.mark.parametrize("form", SAVED_AS)
def test_a_baseline_lines_itself_up(form, hashes):
    start_repository(form, f"--object-format={hashes}")
    write("src/a.c", SAVED_AS[form]("zero();\n" + TEXT))
    commit()
    write("t.info", counts("src/a.c", 0, 0, 1, 1))
    lines = json.loads(compare("--strict").stdout)["changes"]["lines"]
    assert lines == {"new_missed": 1, "still_missed": 1, "still_hit": 2}
    write("t.info", counts("src/a.c", 0, 0, 1, 0))
    assert "1 line: src/a.c:4;" in compare(status=1).stderr


@pytest.mark.parametrize("seed", range(4))
def test_lining_up_agrees_with_the_diff_through_edits_and_renames(seed):
    project = Project(seed)
    git("init", "-b", "main")
    project.save("old.info")
    commit()
    covfold("merge", "old.info", "-o", "main.covfold")
    for name in "abc":
        project.edit(f"src/{name}.c")
    project.files["src/moved.c"] = project.files.pop("src/c.c")
    del project.files["src/d.c"]
    project.save("t.info")
    commit()
    by_diff = covfold("summary", "t.info", "--baseline=old.info", "--since=HEAD^", "--json").stdout
    assert json.loads(compare(status=1).stdout)["changes"] == json.loads(by_diff)["changes"]


def test_the_baseline_may_be_newer_than_the_base_of_the_patch():
    start_repository()
    git("branch", "topic")
    write("src/a.c", "early();\nearlier();\n" + TEXT)
    commit()
    save("main.covfold", counts("src/a.c", 1, 1, 0, 1, 1))
    git("checkout", "topic")
    write("src/a.c", TEXT + "four();\n")
    write("t.info", counts("src/a.c", 0, 1, 1, 1))
    result = json.loads(compare("--since=main", "--strict").stdout)
    assert result["patch"]["found"] == 1 and result["changes"]["lines"]["still_hit"] == 2


def test_text_that_git_lacks_is_a_doubt_until_a_diff_starts_there():
    write("src/a.c", TEXT)
    save("main.covfold", counts("src/a.c", 0, 1, 1))
    write("src/a.c", "zero();\n" + TEXT.replace("one", "first"))
    write("t.info", counts("src/a.c", 1, 1, 1, 1))
    assert "git fetch --unshallow" in compare(status=1).stderr
    for deleted, status in (("other", 1), ("one", 0)):
        hunk = f"@@ -1 +1,2 @@\n-{deleted}();\n+zero();\n+first();\n"
        write("a.diff", "--- a/src/a.c\n+++ b/src/a.c\n" + hunk)
        compare("--diff=a.diff", status=status)


def test_a_file_that_may_have_been_renamed_needs_its_old_text():
    write("src/a.c", TEXT)
    write("src/b.c", TEXT)
    save("main.covfold", counts("src/a.c", 1), counts("src/b.c", 1))
    os.rename("src/a.c", "src/z.c")
    write("t.info", counts("src/b.c", 1))
    compare("--strict")
    write("t.info", counts("src/b.c", 1) + counts("src/z.c", 0))
    assert "src/a.c is not as it was" in compare(status=1).stderr


def test_carry_forward():
    for name in ("tested", "same", "changed", "deleted"):
        write(f"{name}/a.c", TEXT)
    everything = [counts(f"{name}/a.c", 1, 1, 0, test="t") for name in sorted(os.listdir())]
    save("all/main.covfold", *everything)
    carry = ("--carry-forward", "all/main.covfold")
    assert covfold("merge", *carry, "--dialect=covfold").stdout == Path(carry[1]).read_text()

    os.remove("deleted/a.c")
    write("all/t.info", counts("tested/a.c", 1, 0, 0))
    assert totals("all", *carry, "--strict")["lines"] == (5, 9)
    write("changed/a.c", TEXT + "four();\n")
    assert totals("all", *carry)["lines"] == (3, 6)
    result = covfold("summary", "all", *carry, "--fail-under-lines=50", status=1)
    assert "changed/a.c is not carried forward: it has changed" in result.stderr
    covfold("summary", "all", *carry, "--fail-under-lines=30", "--sources=changed", "--strict")
    covfold("summary", "all", *carry, "--fail-under-lines=same/=50")
    for _ in range(2):
        covfold("report", "all", *carry, "--lcov", carry[1], "--fail-under-lines=50", status=1)
    assert "the totals lack changed/a.c" in covfold("summary", carry[1]).stderr
    covfold("merge", "-", *carry, "-o", carry[1], "--strict", input=counts("changed/a.c", 1))
    covfold("summary", carry[1], "--fail-under-lines=50", "--strict")


def test_a_plain_tracefile_proves_nothing_to_carry_forward():
    write("a.c", TEXT)
    write("main.info", counts("a.c", 1))
    result = covfold("merge", "-", "--carry-forward=main.info", input=counts("b.c", 1))
    assert "it has no fingerprint" in result.stderr and "a.c" not in result.stdout
