"""Whatever goes wrong, the earlier output stays whole and nothing is left behind."""

import contextlib
import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import COVFOLD, covfold, section, write

REPORT = "report in.info --html site --cobertura c.xml --lcov out.info --json s.json -q".split()


def write_input(name="in.info", files=100, count=1):
    lines = [f"DA:{n},{count}" for n in range(1, 400)]
    write("src/a.c", "int x;\n" * 400)
    for i in range(files):
        with contextlib.suppress(FileExistsError):
            os.link("src/a.c", f"src/{i}.c")
    return write(name, "".join(section(f"src/{i}.c", *lines) for i in range(files)))


def snapshot():
    paths = (path for path in Path().rglob("*") if path.parts[0] not in ("src", "in.info"))
    return {path: path.is_file() and path.read_bytes() for path in paths}


@pytest.fixture
def earlier():
    """Outputs of an earlier run, and an input that would change them."""
    write_input(count=0)
    covfold(*REPORT)
    write_input(count=7)
    return snapshot()


def limit(kind, value):
    return lambda: resource.setrlimit(kind, (value, value))


def test_an_output_may_be_an_input_and_keeps_its_mode_and_link():
    write("real.info", section("a.c", "DA:1,1")).chmod(0o640)
    os.symlink("real.info", "link.info")
    covfold("merge", "link.info", "link.info", "-o", "link.info")
    assert os.path.islink("link.info") and "DA:1,2" in Path("real.info").read_text()
    assert os.stat("real.info").st_mode & 0o777 == 0o640
    os.symlink("new.info", "dangling.info")
    covfold("merge", "link.info", "-o", "dangling.info", umask=0o027)
    assert os.stat("new.info").st_mode & 0o777 == 0o640


@pytest.mark.parametrize("root, cause", [("absent", "No such"), ("in.info", "Not a directory")])
def test_a_source_root_must_be_a_directory(root, cause):
    result = covfold("summary", write_input(files=1), "--source-root", root, status=1)
    assert f"{root}: cannot look for sources here: {cause}" in result.stderr


def test_an_output_without_a_name():
    assert "is empty" in covfold("merge", write_input(files=1), "-o", "", status=1).stderr


def test_devices_are_written_directly():
    path = write_input(files=1)
    covfold("merge", path, "-o", "/dev/null")
    assert Path("/dev/null").is_char_device()
    assert "SF:src/0.c" in covfold("merge", path, "-o", "/dev/stdout").stdout


@pytest.mark.parametrize("command", ["merge", "summary", "functions", "lcov --summary"])
def test_a_full_standard_output_fails(command):
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [COVFOLD, *command.split(), write_input(files=1)], stdout=full, stderr=subprocess.PIPE
        )
    assert result.returncode == 1 and b"No space left" in result.stderr


@pytest.mark.parametrize("size", [1000, 100_000])
def test_a_write_that_fails_half_way_replaces_nothing(earlier, size):
    result = covfold(*REPORT, preexec_fn=limit(resource.RLIMIT_FSIZE, size), status=1)
    assert "File too large" in result.stderr and snapshot() == earlier


def test_a_full_disk_under_the_last_output_replaces_none(earlier):
    assert "No space left" in covfold(*REPORT, "--json", "/dev/full", status=1).stderr
    assert snapshot() == earlier


@pytest.mark.parametrize("option", ["--lcov", "--html"])
def test_an_unwritable_directory(earlier, option):
    result = covfold(*REPORT, option, "/proc/version/x", status=1)
    assert "/proc/version/x: cannot write" in result.stderr and snapshot() == earlier


def test_a_closed_pipe_fails_quietly(earlier):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([COVFOLD, *REPORT, "--lcov=-"], stdout=writer, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (1, b"") and snapshot() == earlier


@pytest.mark.unsanitized
def test_running_out_of_memory_at_any_point(earlier):
    write("in.info", Path("in.info").read_text() + section("src/a.c", f"FN:1,{'f' * 8_000_000}"))
    failures = 0
    for megabytes in range(40, 400, 6):
        cap = limit(resource.RLIMIT_DATA, megabytes << 19)
        result = covfold(*REPORT, preexec_fn=cap, status=None)
        if result.returncode == 0:
            break
        assert result.returncode == 1 and "out of memory" in result.stderr
        assert snapshot() == earlier
        failures += 1
    assert failures > 2 and result.returncode == 0


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def test_an_input_that_shrinks_to_a_section_end_is_noticed():
    path = write_input(files=12000)
    text = path.read_bytes()
    with open(path, "rb") as shared:  # Sharing the offset shows how far covfold has read.
        command = [COVFOLD, "merge", "-", "-j1", "-o", "out.info"]
        while True:
            process = subprocess.Popen(command, stdin=shared, stderr=subprocess.PIPE)
            while os.lseek(shared.fileno(), 0, os.SEEK_CUR) == 0:
                assert process.poll() in (None, 0)
            process.send_signal(signal.SIGSTOP)
            if os.lseek(shared.fileno(), 0, os.SEEK_CUR) < len(text) // 2:
                break
            process.kill()  # It was too quick to catch.
            process.wait()
            os.lseek(shared.fileno(), 0, os.SEEK_SET)
        os.truncate(path, text.rindex(b"TN:"))
        process.send_signal(signal.SIGCONT)
        assert b"shrank" in process.communicate()[1] and process.returncode == 1


@pytest.mark.threads
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_while_outputs_are_staged(earlier, number):
    """The last output is a pipe that nobody reads, which holds the run there."""
    os.mkfifo("src/pipe")
    process = subprocess.Popen(
        [COVFOLD, *REPORT, "--json", "src/pipe"],
        preexec_fn=lambda: number == signal.SIGKILL or signal.signal(number, signal.SIG_DFL),
    )
    wait_until(lambda: list(Path().glob(".covfold-*")))
    process.send_signal(number)
    assert process.wait() == -number
    now = snapshot()
    assert earlier.items() <= now.items() if number == signal.SIGKILL else now == earlier


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_at_any_moment(earlier, number):
    start = time.monotonic()
    covfold(*REPORT)
    duration, later = time.monotonic() - start, snapshot()
    write_input(count=0)
    covfold(*REPORT)
    write_input(count=7)
    rng = random.Random(number)
    for delay in sorted(rng.uniform(0, duration * 1.2) for _ in range(20)):
        process = subprocess.Popen([COVFOLD, *REPORT])
        time.sleep(delay)
        process.send_signal(number)
        process.wait()
        now = snapshot()
        if number == signal.SIGTERM:
            assert now in (earlier, later)
        assert all(now[path] in (earlier[path], later[path]) for path in earlier)


def test_two_runs_do_not_mix_their_bytes():
    inputs = [write_input(f"{count}.info", count=count) for count in (1, 22222)]
    wholes = [covfold("merge", path).stdout for path in inputs]
    for _ in range(5):
        processes = [subprocess.Popen([COVFOLD, "merge", path, "-o", "out"]) for path in inputs]
        assert [process.wait() for process in processes] == [0, 0]
        assert Path("out").read_text() in wholes
