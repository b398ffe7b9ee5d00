"""The tarball of scripts/build-static, which $COVFOLD_TARBALL names, alone in a chroot."""

import gzip
import os
import subprocess
from pathlib import Path

import pytest

PROGRAM = """/* 名前 */
int main(int count, char **words)
{
    if (count > 1)
        return words[1][0] != 'x';
    return 0;
}
"""


@pytest.fixture
def inside(tmp_path, monkeypatch):
    """Runs a program of the tarball, with nothing else in its root but what the test puts there."""
    monkeypatch.chdir(tmp_path)
    unpack = ["tar", "-xzf", os.environ["COVFOLD_TARBALL"], "--strip-components=1"]
    subprocess.run(unpack, check=True)
    as_root = [] if os.geteuid() == 0 else ["unshare", "--map-root-user"]

    def run(*command, status=0):
        result = subprocess.run(
            [*as_root, "/usr/sbin/chroot", tmp_path, *command], capture_output=True, text=True
        )
        assert result.returncode == status, result.stderr
        return result

    return run


def test_capture_merge_and_report(inside, tmp_path):
    Path("main.c").write_text(PROGRAM, encoding="shift_jis")
    subprocess.run(["gcc", "--coverage", "-o", "main", "main.c"], check=True)
    for name, words in [("a.info", []), ("b.info.gz", ["x"])]:
        subprocess.run(["./main", *words], check=True)
        inside("/bin/covfold", "capture", "/", "--substitute", f"s#{tmp_path}##", "-o", name)
    inside("/libexec/covfold/lcov", "-a", "a.info", "-a", "b.info.gz", "-o", "all.info")
    assert "DA:4,3\nDA:5,1\nDA:6,2\n" in Path("all.info").read_text()

    outputs = ["--html", "site", "--cobertura", "all.xml", "--source-charset", "Shift_JIS"]
    inside("/bin/covfold", "report", "all.info", "--strict", *outputs)
    assert 'lines-covered="4" lines-valid="4"' in Path("all.xml").read_text()
    assert "名前" in next(Path("site").rglob("main.c.gcov.html")).read_text()
    assert "DA:4,3\n" in inside("/bin/covfold", "merge", "all.xml").stdout


def test_gzip_of_many_members_is_written_and_read_whole(inside):
    text = "".join(f"SF:{number}.c\nDA:1,{number}\nend_of_record\n" for number in range(3000))
    Path("plain.info").write_text(text)
    inside("/bin/covfold", "merge", "plain.info", "-o", "packed.info.gz")
    merged, packed = inside("/bin/covfold", "merge", "plain.info"), Path("packed.info.gz")
    assert gzip.decompress(packed.read_bytes()).decode() == merged.stdout
    assert inside("/bin/covfold", "merge", packed).stdout == merged.stdout
    packed.write_bytes(packed.read_bytes()[:-30])
    assert "cut off" in inside("/bin/covfold", "merge", packed, status=1).stderr


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_of_any_length(inside, encoding):
    text = "".join(f"SF:😀{number}.c\nDA:1,1\nend_of_record\n" for number in range(30000))
    Path("plain.info").write_text(text)
    Path("wide.info").write_bytes(gzip.compress(("\ufeff" + text).encode(encoding)))
    merged = [inside("/bin/covfold", "merge", name).stdout for name in ("plain.info", "wide.info")]
    assert merged[0] == merged[1] and "SF:😀29999.c" in merged[0]

    Path("cut.info").write_bytes(("\ufeff" + text).encode(encoding)[:-1])
    assert "damaged or cut off" in inside("/bin/covfold", "merge", "cut.info", status=1).stderr


def test_xml_in_the_charset_that_it_declares(inside):
    Path("in.xml").write_text(
        '<?xml version="1.0" encoding="windows-1251"?><coverage><packages><package><classes>'
        '<class filename="файл.c"><lines><line number="1" hits="1"/></lines></class>'
        "</classes></package></packages></coverage>",
        encoding="cp1251",
    )
    result = inside("/bin/covfold", "merge", "in.xml")
    assert "SF:файл.c" in result.stdout and result.stderr == ""


@pytest.mark.parametrize("charset", ["none", "ISO-2022-JP"])
def test_a_charset_that_it_cannot_convert_is_named(inside, charset):
    result = inside(
        "/bin/covfold", "report", "x", "--html=y", "--source-charset", charset, status=2
    )
    assert charset in result.stderr


def test_it_is_stripped_and_has_its_pages_and_licences(inside):
    assert b".symtab" not in Path("bin/covfold").read_bytes()
    for path in ["man/man1/covfold.1", "licenses/covfold/LGPL-3", "licenses/covfold/SOURCES"]:
        assert Path("share", path).stat().st_size > 0
