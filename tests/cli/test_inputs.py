"""Where inputs come from, the forms that they take, and what is said when they are wrong."""

import gzip
import lzma
import os
import resource
import threading
import zlib
from pathlib import Path

import pytest
from support import COVFOLD, covfold, records, run, section, totals, write

CLEAN = section("src/é a.c", "FN:1,f", "FNDA:2,f", "BRDA:1,0,0,2", "DA:1,2", "DA:12,0", test="t")
BOM = "\ufeff"


def merged(*arguments, **options):
    result = covfold("merge", *arguments, **options)
    assert result.stderr == ""
    return result.stdout


FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "crcrlf": lambda text: text.replace("\n", "\r\r\n"),
    "bom": lambda text: BOM + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n \t\n"),
    "comments": lambda text: "#top\n" + text.replace("\n", "\n# DA:9,9\n"),
    "spaces": lambda text: "  " + text.replace("\n", " \t\n  "),
    "no final newline": lambda text: text.rstrip(),
    "everything": lambda text: BOM + text.replace("\n", " \r\n").rstrip(),
}


@pytest.mark.parametrize("form", FORMS)
def test_ordinary_forms_read_as_a_clean_file_also_when_joined(form):
    clean, text = write("clean.info", CLEAN), FORMS[form](CLEAN)
    assert merged(write("one.info", text)) == merged(clean)
    assert merged(write("cat.info", text * 3)) == merged(clean, clean, clean)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_a_mark_is_read(encoding):
    text = section("\U0001d11e.c", *(f"FN:{n},\U0001d11e{'é' * n}" for n in range(1, 600)))
    wide, expected = (BOM + text).encode(encoding), merged(write("narrow", text))
    assert merged(write("wide é", wide)) == merged(write("packed", gzip.compress(wide))) == expected
    write("list", f"{BOM}wide é\r\n".encode(encoding))
    assert merged("@list") == expected
    for damaged in (wide + b"x", wide[:1000] + b"\xdc" * 6 + wide[1000:]):
        assert "UTF-16 text is damaged" in covfold("merge", write("in", damaged), status=1).stderr


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("operand", ["in", "@in"])
def test_utf16_without_a_mark_is_named(encoding, operand):
    write("in", CLEAN.encode(encoding))
    assert "UTF-16" in covfold("merge", operand, status=1).stderr


@pytest.mark.parametrize("locale", ["C", "C.UTF-8", "de_DE.UTF-8"])
def test_the_locale_changes_nothing(locale):
    path = write("a.info", CLEAN + section("b.c", "DA:1,1.5e1"))
    expected = covfold("summary", path).stdout
    assert covfold("summary", path, env={**os.environ, "LC_ALL": locale}).stdout == expected


def test_gzip_is_known_by_its_bytes_and_may_have_members_and_padding():
    data = CLEAN.encode()
    packed = gzip.compress(data[:20]) + gzip.compress(b"") + gzip.compress(data[20:]) + bytes(100)
    assert merged(write("a.txt", packed)) == merged(write("plain.info.gz", CLEAN))


def test_a_gzip_member_may_be_too_large_to_inflate_at_once():
    filler = gzip.compress((b"#" * 999 + b"\n") * 26000, 1)
    small = gzip.compress(CLEAN.encode())
    assert merged(write("a", small + filler + small)) == merged(write("b", CLEAN * 2))


@pytest.mark.parametrize("boundary", [512, 64 << 10, 4 << 20])
def test_a_gzip_header_with_every_field_may_lie_across_two_reads(boundary):
    header = b"\x1f\x8b\x08\x1e\0\0\0\0\0\x03" + b"\x04\0AB\0\0" + b"name\0" + b"comment\0"
    header += zlib.crc32(header).to_bytes(4, "little")[:2]
    member = header + gzip.compress(CLEAN.encode())[10:]
    first = gzip.compress(CLEAN.encode())
    cuts = range(len(header) + 2)
    inputs = [write(str(cut), first.ljust(boundary - cut, b"\0") + member) for cut in cuts]
    assert f"DA:1,{4 * len(cuts)}" in merged(*inputs)
    wrong = write("wrong", member.replace(b"name", b"nome"))
    assert "damaged" in covfold("merge", wrong, status=1).stderr


def test_directories_are_searched_for_the_usual_names():
    for name in ["a.info", "x/b.lcov", "x/y/coverage.dat", "c.info.gz", "x/coverage.dat.gz"]:
        write(f"traces/{name}", section("a.c", "DA:1,1"))
    write("traces/notes.txt", "no tracefile")
    write("traces/x/other.dat", "no tracefile")
    os.symlink("..", "traces/x/up")
    os.symlink("a.info", "traces/link.info")
    os.symlink(write("elsewhere/e.info", section("a.c", "DA:1,1")).parent.resolve(), "traces/e")
    assert records(merged("traces"), "DA") == ["DA:1,6"]


def test_a_search_finds_a_file_once_and_by_its_own_name():
    write("t/z/a.info", section("a.c", "DA:1,1", "XYZ:1"))
    os.link("t/z/a.info", "t/z/hard.info")
    os.symlink("z/a.info", "t/a.info")
    for level in range(40):  # 2 ** 40 ways lead to the file
        os.mkdir(f"t/{level}")
        for name in "ab":
            os.symlink(f"../{level - 1 if level else 'z'}", f"t/{level}/{name}")
    result = covfold("merge", "t")
    assert records(result.stdout, "DA") == ["DA:1,1"] and "t/z/a.info:4" in result.stderr


def test_litter_is_passed_over_but_not_a_tracefile_with_such_a_name():
    write("t/._a.info", b"\0\5\26\7\0\2\0\0Mac OS X")
    write("t/._run.info", section("a.c", "DA:1,1"))
    os.symlink("user@host.1234", "t/.#a.info")
    assert records(merged("t"), "DA") == ["DA:1,1"]
    os.symlink("gone", "t/broken.info")
    assert "broken.info: cannot read" in covfold("merge", "t", status=1).stderr


def test_lists_as_people_save_them():
    write("d/a b.info", section("a.c", "DA:1,1"))
    write("list", f"{BOM}d/a b.info\r\n\r\n# a comment\r\n  d\\a b.info \r\nd")
    assert records(merged("@list"), "DA") == ["DA:1,2"]
    assert records(merged("@-", input="d\n"), "DA") == ["DA:1,1"]


def test_a_list_from_find_print0_has_exact_names():
    names = ["#first", " two\nlines ", "a\\b"]
    for name in names:
        write(name, section("a.c", "DA:1,1"))
    assert records(merged("@-", input="\0".join(names) + "\0\n"), "DA") == ["DA:1,3"]


def test_standard_input_and_pipes():
    os.mkfifo("pipe")
    writer = threading.Thread(target=Path("pipe").write_bytes, args=[gzip.compress(CLEAN.encode())])
    writer.start()
    assert "DA:1,4" in merged("-", "pipe", input=CLEAN)
    writer.join()


@pytest.mark.threads
@pytest.mark.parametrize("name", ["-", "/dev/stdin", "/dev/fd/0", "link"])
@pytest.mark.parametrize(
    "command, text",
    [
        ("merge - {} --ignore-errors missing", CLEAN),
        ("merge @- @{}", "a.info"),
        ("summary @- --diff {} --fail-under-patch 100", "a.info"),
        ("summary @- --baseline {}", "a.info"),
        ("summary @list --diff {}", CLEAN),
        ("summary {} --baseline @list", CLEAN),
        ("summary - --owners {}", CLEAN),
        ("report - --history {} --history-read-only", CLEAN),
        ("tests - --changed-by {}", CLEAN),
        ("lcov - --subtract {} -o out.info", CLEAN),
        ("summary a.info --config-file - --diff {}", "# empty"),
        ("genhtml - -o site --css-file {}", CLEAN),
        ("genhtml - -o site --diff-file {} --baseline-file a.info", CLEAN),
        ("lcov --config-file - -a {} -o out.info", "# empty"),
    ],
    ids=lambda value: value[:30],
)
def test_standard_input_is_read_once_by_any_name(command, text, name):
    write("a.info", CLEAN)
    write("list", "-\n")
    os.symlink("/dev/stdin", "link")
    assert "only once" in covfold(*command.format(name).split(), input=text, status=1).stderr


@pytest.mark.threads
def test_ten_thousand_inputs_with_few_descriptors():
    for i in range(10000):
        write(f"many/{i}.info", section("a.c", "DA:1,1", test=f"t{i}"))
    result = merged(
        "many", "-j300", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
    )
    assert records(result, "DA") == ["DA:1,1"] * 10000


GOOD = section("good.c", "DA:1,1")
ERRORS = {
    "no end": (GOOD + "SF:b.c\nDA:1,1\n", "corrupt", "bad.info:6: the input is cut off", 2),
    "half a count": (GOOD + "SF:b.c\nDA:1,1\nDA:2,1", "corrupt", "bad.info:7:", 2),
    "half a test name": (GOOD + "TN:a", "corrupt", "middle of a line", 1),
    "SF in a section": ("SF:b.c\nDA:1,1\n" + GOOD, "corrupt", "bad.info:4: the section of b.c", 2),
    "damaged gzip": (gzip.compress(GOOD.encode())[:-8] + bytes(8), "corrupt", "damaged", 1),
    "cut gzip": (gzip.compress(GOOD.encode())[:-1], "corrupt", "gzip data is cut off", 1),
    "cut total": ("SF:a\nDA:1,1\nLF:1SF:b\nend_of_record\n", "format", "bad.info:3: 'LF:1SF", 1),
    "xz": (lzma.compress(GOOD.encode()), "format", "unpack it first", 0),
    "no FN": (section("b.c", "FNDA:1,f", "DA:1,1"), "mismatch", "bad.info:3: FNDA", 1),
    "no FNL": (section("b.c", "FNA:0,1,f", "DA:1,1"), "mismatch", "bad.info:3: FNA", 1),
    "outside": ("DA:1,1\n" + GOOD, "format", "bad.info:1: a DA record is outside", 1),
    "NUL": (section("b.c", "FN:1,a\0b", "DA:1,1"), "format", "bad.info:3: a NUL", 1),
    "long path": (f"SF:{'p' * 5000}\n" + GOOD, "format", "at most 4096", 1),
    "empty": ("", "empty", "bad.info: this input is empty", 0),
    "prose": ("Dear reader\n", "empty", "no SF record", 0),
}
for bad in (
    "DA:x,1 DA:-1,1 DA:4294967296,1 FN:f FN:1 FNDA:1 "
    "FNL:0 FNL:0,1,2,3 FNA:0,1 BRDA:1,0,1 BRDA:1,x,0,1 BRDA:1,0,0, MCDC:1,2,x,1,0,a MCDC:1,2,t,1"
).split():
    ERRORS[bad] = (section("b.c", "DA:9,1", bad), "format", f"bad.info:4: '{bad}' is malformed", 1)
for bad in ("DA:1", "DA:1,"):
    ERRORS[bad] = (section("b.c", "DA:9,1", bad), "format", f"bad.info:4: '{bad}' is malformed", 2)


@pytest.mark.parametrize("name", ERRORS)
def test_errors_replace_nothing_and_say_how_to_go_on(name):
    content, fault, words, lines_kept = ERRORS[name]
    write("bad.info", content)
    write("other.info", section("other.c", "DA:1,1"))
    write("out.info", "earlier")
    message = covfold("merge", "bad.info", "other.info", "-o", "out.info", status=1).stderr
    assert words in message and f"--ignore-errors {fault}" in message
    assert Path("out.info").read_text() == "earlier"
    assert sorted(os.listdir()) == ["bad.info", "other.info", "out.info"]
    assert totals("bad.info", "other.info", "--ignore-errors", fault)["lines"][1] == 1 + lines_kept


@pytest.mark.parametrize("count", ["7x", "NaN", "inf", "0x1", "1.2.3", "1 2"])
@pytest.mark.parametrize(
    "form, kind, found",
    [
        ("DA:1,{}", "lines", 1),
        ("DA:1,{},checksum", "lines", 1),
        ("BRDA:1,0,0,{}", "branches", 1),
        ("BRDA:1,0,{}", "branches", 1),
        ("FN:1,f\nFNDA:{},f", "functions", 1),
        ("FNL:0,1\nFNA:0,{},f", "functions", 1),
        ("MCDC:1,1,t,{},0,a", "conditions", 2),
    ],
)
def test_a_count_that_is_no_number_is_an_error_or_else_missed(form, kind, found, count):
    write("a.info", section("a.c", form.format(count)) * 4)
    assert "is malformed" in covfold("merge", "a.info", status=1).stderr
    assert totals("a.info", "--ignore-errors", "format")[kind] == (0, found)


def test_a_condition_in_one_sense_has_missed_the_other():
    listed = ["MCDC:1,3,f,2,1,b", "MCDC:1,3,t,1,0,a", "MCDC:1,U3,t,0,2,c", "MCDC:1,3,t,1,1,z"]
    write("a.info", section("a.c", *listed) * 4)
    assert totals("a.info")["conditions"] == (3, 5)
    assert records(covfold("merge", "a.info").stdout, "MCDC") == [
        *("MCDC:1,3,t,4,0,a", "MCDC:1,3,f,0,0,a", "MCDC:1,3,t,4,1,z", "MCDC:1,3,f,8,1,b"),
        *("MCDC:1,U3,t,0,2,c", "MCDC:1,3,f,0,2,c"),
    ]


def test_missing_inputs_are_named():
    os.mkdir("void")
    write("nothing", "\n")
    for operand, words in [
        ("absent.info", "absent.info: cannot read: No such file"),
        ("@absent", "absent: cannot read this list"),
        ("@nothing", "names no file"),
        ("void", "void: no file in this directory"),
    ]:
        assert words in covfold("merge", operand, status=1).stderr


@pytest.mark.parametrize(
    "record, fault", [("DA:5,-3", "negative"), ("DA:0,1", "format"), ("XYZ:1", "format")]
)
def test_warnings_are_counted_and_strict_makes_them_fatal(record, fault):
    inputs = [write(f"{i}.info", section("a.c", "DA:1,1", record, record)) for i in range(3)]
    (warning,) = covfold("merge", *inputs).stderr.splitlines()
    assert warning.startswith("covfold: warning: 0.info:4: ") and "(6 times)" in warning
    assert covfold("merge", *inputs, "--strict", status=1).stdout == ""
    assert merged(*inputs, "--strict", "--ignore-errors", fault)


def test_a_flood_of_different_messages_is_cut_short():
    path = write("a.info", section("a.c", "DA:1,1", *(f"X{i:03}:1" for i in range(500, 0, -1))))
    lines = covfold("merge", path).stderr.splitlines()
    assert len(lines) == 11 and "X001" in lines[0] and "490 more" in lines[-1]


def test_messages_hold_no_control_characters():
    path = write("a.info", section("a.c", "DA:\x1b[2J"))
    assert "\x1b" not in covfold("merge", path, status=1).stderr


@pytest.mark.slow
def test_a_cut_at_any_byte_is_an_error_unless_it_is_between_sections():
    plain = (CLEAN + GOOD).encode()
    for size in range(len(plain)):
        status = covfold("merge", write("cut", plain[:size]), status=None).returncode
        between = plain[:size].endswith((b"end_of_record", b"end_of_record\n", b"\nTN:\n"))
        assert status == (0 if between else 1), plain[:size]
    packed = gzip.compress(plain)
    for size in range(len(packed)):
        covfold("merge", write("cut", packed[:size]), status=1)


@pytest.mark.parametrize(
    "command, content",
    [
        ("merge @{}", "a.info\n"),
        ("summary a.info --baseline {}", CLEAN),
        ("merge a.info --intersect {}", CLEAN),
        ("summary a.info --diff {}", "--- a/b.c\n+++ b/b.c\n@@ -1 +1 @@\n-x\n+y\n"),
        ("merge a.info --config-file {}", "branch_coverage = 0\n"),
        ("report a.info --html site --css-file {}", "p {}"),
        ("genhtml a.info -o site --ignore-errors source -d {}", "TN:t\nTD:Words\n"),
        ("genhtml a.info -o site --ignore-errors source --html-prolog {}", "<html><body>"),
        ("gendesc {}", "t\n  Words\n"),
        ("lcov --list {}", CLEAN),
        ("lcov_cobertura {} -o -", CLEAN),
    ],
)
def test_whatever_takes_a_file_takes_a_pipe(command, content):
    write("a.info", CLEAN + section("b.c", "DA:1,0"))
    expected = covfold(*command.format(write("stdin", content)).split()).stdout
    piped = covfold(*command.format("/dev/stdin").split(), input=content).stdout
    assert piped.replace("/dev/stdin", "stdin") == expected


def count_in(text):
    (line,) = records(text, "DA")
    return int(line.split(",")[1])


def test_a_search_finds_a_file_once_whatever_else_leads_to_it():
    write("d/e/a.info", section("a.c", "DA:1,1"))
    Path("link").symlink_to("d/e")
    for operands in (["d", "d/e"], ["link", "d", "d"], ["d", "d/e/a.info"], ["link/a.info", "d"]):
        assert count_in(covfold("merge", "--strict", *operands).stdout) == 1
    assert count_in(covfold("lcov", "-q", "-a", "d", "-a", "d/e").stdout) == 2


def test_a_search_passes_over_the_runs_own_output():
    write("d/a.info", section("a.c", "DA:1,1"))
    for _ in range(2):
        result = covfold("merge", "d", "-o", "d/../d/all.info", "--strict")
        assert count_in(Path("d/all.info").read_text()) == 1
    assert "note: d/all.info" in result.stderr
    run("sh", "-c", '"$0" merge d > d/all.info', COVFOLD)
    covfold("merge", "d", "d/all.info", "-o", "d/all.info")
    assert count_in(Path("d/all.info").read_text()) == 2


@pytest.mark.parametrize("baseline", ["d/old/b.info", "d/old", "@list", "."])
def test_a_search_passes_over_the_baseline(baseline):
    write("d/new/a.info", section("a.c", "DA:1,0"))
    write("list", f"{write('d/old/b.info', section('a.c', 'DA:1,1'))}\n")
    today = "d/new" if baseline == "." else "d"
    result = covfold("summary", today, "--baseline", baseline, "--fail-on-lost", status=1)
    assert "lost on 1 line" in result.stderr
