"""Replays how public projects call lcov and genhtml, and how they parse what is printed.

Each script runs in bash with the drop-ins first on a PATH that has no other lcov. $SRC is the
sample project, $BUILD its build, $RUN its program, and $GCOV the compiler's gcov.
"""

import os
import re
import shutil
from pathlib import Path

import pytest
from drop_ins import DROP_INS, scraped_rates, sources
from support import COVFOLD, records, run, write

SAMPLE = Path(__file__).parent / "sample"
OWN = {"calc.c", "main.cpp"}
COMPILERS = {"gcc": ("g++", "gcov"), "clang": ("clang++", "llvm-cov gcov")}


@pytest.fixture(scope="session")
def path_without_lcov(tmp_path_factory):
    """The drop-ins, then links to every other program on PATH."""
    links, others = tmp_path_factory.mktemp("drop-ins"), tmp_path_factory.mktemp("programs")
    for name in DROP_INS:
        (links / name).symlink_to(COVFOLD)
    taken = {*DROP_INS, "genpng", "gcovr"}
    for directory in filter(os.path.isdir, ["/usr/bin", *os.get_exec_path()]):
        for name in set(os.listdir(directory)) - taken:
            (others / name).symlink_to(Path(directory, name).absolute())
            taken.add(name)
    return f"{links}:{others}"


class Project:
    def __init__(self, root, compiler, path):
        cxx, gcov = COMPILERS[compiler]
        self.src, self.build = root / "sample", root / "sample" / "build"
        shutil.copytree(SAMPLE, self.src)
        self.build.mkdir()
        tool = write(root / "bin" / "gcov", f'#!/bin/sh\nPATH="{path}" exec {gcov} "$@"\n')
        tool.chmod(0o755)
        self.environment = {
            "PATH": f"{tool.parent}:{path}",
            "SRC": str(self.src),
            "BUILD": str(self.build),
            "RUN": str(self.build / "sample"),
            "GCOV": str(tool),
        }
        self.sh(
            f"""cd $BUILD
            {compiler} --coverage -c ../src/calc.c ../src/unlinked.c ../vendor/vendor.c
            {cxx} --coverage -c ../src/main.cpp
            {cxx} --coverage -o sample main.o calc.o vendor.o"""
        )

    def sh(self, script):
        environment = {**os.environ, **self.environment}
        return run("bash", "-euo", "pipefail", "-c", script, env=environment).stdout


@pytest.fixture(scope="session", params=COMPILERS)
def built(request, tmp_path_factory, path_without_lcov):
    if request.param == "clang" and not (shutil.which("clang++") and shutil.which("llvm-cov")):
        pytest.skip("clang and llvm-cov are not installed")
    return Project(tmp_path_factory.mktemp(request.param), request.param, path_without_lcov)


@pytest.fixture
def project(built):
    """The build, as it is before its program has run."""
    for pattern in ("*.gcda", "*.info"):
        for path in built.build.glob(pattern):
            path.unlink()
    return built


def names(tracefile):
    return {Path(path).name for path in sources(Path(tracefile).read_text())}


def counted(tracefile, tag):
    """Hit and found among the DA, FNDA or BRDA records of a tracefile with one test."""
    lines = records(Path(tracefile).read_text(), tag)
    counts = [line.partition(":")[2].split(",")[{"DA": 1, "FNDA": 0}.get(tag, 3)] for line in lines]
    return sum(count not in ("0", "-") for count in counts), len(counts)


def rate(tracefile, tag="DA"):
    hit, found = counted(tracefile, tag)
    return f"{hit * 100 / found:.1f}"


def check_tracefile(tracefile, files=None, runs=1, branches=False):
    """Checks what calc.c must show after so many runs, and the base names of all sources."""
    text = Path(tracefile).read_text()
    calc = text.partition("src/calc.c\n")[2].partition("end_of_record")[0].splitlines()
    assert {f"FNDA:{5 * runs},clamp", "FNDA:0,never_called"} <= set(calc)
    assert {f"DA:8,{2 * runs}", f"DA:9,{3 * runs}", "DA:14,0"} <= set(calc)
    assert not any(record.startswith("DA:6,") for record in calc), "the line is marked"
    assert any(record.startswith("BRDA:7,") for record in calc) == branches
    assert files is None or names(tracefile) == files


def check_site(directory, tracefile, page="calc.c.gcov.html"):
    assert scraped_rates(directory)[0] == rate(tracefile)
    (found,) = [path for path in Path(directory).rglob("*.html") if path.match(page)]
    assert "never_called" in found.read_text()


def version_is_2(project):
    return project.sh("lcov --version").replace("lcov: LCOV version ", "").startswith("2")


@pytest.mark.parametrize("dialect", ["2.5", "1.16"])
def test_meson_script(project, monkeypatch, dialect):
    monkeypatch.setenv("COVFOLD_DIALECT", dialect)
    version = re.search(r"\d+(\.\d+)+", project.sh("lcov --version"))[0]
    assert version == dialect
    rc = "--rc branch_coverage=1" if version >= "2" else "--rc lcov_branch_coverage=1"
    write("lcovrc", "geninfo_unexecuted_blocks = 0\n")
    project.sh(
        f"""$RUN; config="--config-file lcovrc"
        lcov --directory $BUILD --capture --initial --output-file initial $config --gcov-tool $GCOV
        lcov --directory $BUILD --capture --output-file run --no-checksum {rc} $config \
            --gcov-tool $GCOV
        lcov -a initial -a run {rc} -o raw $config
        lcov --extract raw "$SRC/*" {rc} --output-file cov.info $config
        lcov --remove cov.info {rc} --ignore-errors unused --output-file cov.info $config
        genhtml --prefix $BUILD --prefix $SRC --output-directory html --title 'Code coverage' \
            --legend --show-details --branch-coverage cov.info $config"""
    )
    check_tracefile("cov.info", OWN | {"vendor.c", "unlinked.c"}, branches=True)
    check_site("html", "cov.info", "html/src/calc.c.gcov.html")


def test_code_coverage_cmake(project):
    assert re.match(r"lcov: LCOV version \d+\.\d+(\.\d+)?(-\d)?\n", project.sh("lcov --version"))
    project.sh(
        """$RUN; lcov="lcov --gcov-tool $GCOV"
        $lcov -directory $BUILD -b $SRC --zerocounters
        $lcov -c -i -d $BUILD -b $SRC -o cov.base
        $RUN
        $lcov --directory $BUILD -b $SRC --capture --output-file cov.capture
        $lcov -a cov.base -a cov.capture --output-file cov.total
        $lcov --remove cov.total '/usr/*' "$SRC/vendor/*" --output-file cov.info
        genhtml --demangle-cpp -o html cov.info"""
    )
    check_tracefile("cov.info", OWN | {"unlinked.c"})
    check_site("html", "cov.info")


def test_cmake_codecov(project):
    assert "external" in project.sh("geninfo --help")
    project.sh(
        """$RUN; geninfo="geninfo --quiet --base-directory $SRC --gcov-tool $GCOV --no-external"
        for name in calc main vendor; do
            $geninfo --initial --output-filename $name.init $BUILD/$name.gcno
            $geninfo --output-filename $name.run $BUILD/$name.gcda
        done
        cat *.init > init.raw; cat *.init *.run > all.raw
        lcov --quiet -a init.raw --output-file init.info --base-directory $SRC --initial
        lcov --quiet -a all.raw --output-file all.info --base-directory $SRC
        lcov --quiet -r all.info '*/vendor/*' --output-file all.info
        genhtml --quiet --sort --prefix $SRC --baseline-file init.info --output-directory html \
            --title sample --demangle-cpp all.info"""
    )
    check_tracefile("all.info", OWN)
    check_site("html", "all.info")


def test_cmake_scripts(project):
    project.sh(
        """$RUN; lcov --directory $BUILD --zerocounters; $RUN
        lcov --directory $BUILD --base-directory $SRC --capture --no-external --output-file c.info
        lcov --remove c.info '*/vendor/*' --remove c.info '*/main.cpp' --output-file c.info
        genhtml -o html -p $SRC c.info"""
    )
    check_tracefile("c.info", {"calc.c"})
    check_site("html", "c.info")


def test_ax_code_coverage_rules(project):
    project.sh(
        """$RUN; options="--gcov-tool $GCOV --rc lcov_branch_coverage=1"
        lcov --quiet $options --directory $BUILD --capture --output-file c.tmp \
            --test-name sample-1.0 --no-checksum --compat-libtool
        lcov --quiet $options --directory $BUILD --remove c.tmp --output-file c.info
        LANG=C genhtml --quiet --prefix $SRC --output-directory html --title "sample-1.0 Coverage" \
            --legend --show-details c.info --rc genhtml_branch_coverage=1
        lcov --directory $BUILD -z"""
    )
    check_tracefile("c.info", branches=True)
    assert "TN:sample_1_0\n" in Path("c.info").read_text()
    assert scraped_rates("html") == [rate("c.info", tag) for tag in ("DA", "FNDA", "BRDA")]
    assert not list(project.build.glob("*.gcda"))


def test_bitcoin(project):
    printed = project.sh(
        """options="--rc branch_coverage=1"; lcov="lcov --gcov-tool $GCOV $options"
        $lcov --capture --initial --directory $BUILD --output-file base.info > /dev/null
        $lcov --add-tracefile base.info --output-file base.info > /dev/null
        $RUN
        $lcov --capture --directory $BUILD --test-name unit --output-file unit.info > /dev/null
        $lcov --zerocounters --directory $BUILD > /dev/null
        $lcov --add-tracefile base.info --add-tracefile unit.info --output-file total.info |
            grep % | awk '{ print substr($3, 2) "/" $5 }'
        genhtml $options --show-details total.info --output-directory html > /dev/null
        $lcov -q -a total.info --forget-test-names -o folded.info"""
    )
    expected = ["%d/%d" % counted("folded.info", tag) for tag in ("DA", "FNDA", "BRDA")]
    assert printed.split() == expected
    check_tracefile("folded.info", branches=True)
    check_site("html", "folded.info")


def test_postgresql(project):
    printed = project.sh(
        """lcov="lcov --gcov-tool $GCOV -q --no-external"
        $lcov -c -i -d $BUILD -d $SRC/src -o base.info
        $RUN
        $lcov -c -d $BUILD -d $SRC/src -o test.info
        genhtml -q --legend -o html --title='PostgreSQL 16' --num-spaces=4 --prefix=$SRC \
            base.info test.info
        lcov -q -a base.info -a test.info -o both.info"""
    )
    check_tracefile("both.info", OWN | {"unlinked.c"})
    check_site("html", "both.info", "html/src/calc.c.gcov.html")
    assert printed.startswith("Overall coverage rate:\n  source files: 3\n")


def test_cpython(project):
    project.sh(
        """$RUN; rc="--rc lcov_branch_coverage=1"
        lcov $rc --capture --directory $BUILD --base-directory $SRC --path $SRC --output-file c.info
        lcov $rc --remove c.info '*/Modules/_ctypes/libffi*/*' '*/vendor/*' '*/Include/*' \
            '/usr/include/*' '/usr/lib/*' '/usr/local/include/*' --output-file c.info
        genhtml c.info --output-directory html $rc --branch-coverage --title 'CPython [commit 1]'"""
    )
    check_tracefile("c.info", OWN, branches=True)
    check_site("html", "c.info")


def test_curl(project):
    project.sh(
        """$RUN; lcov -d $BUILD -c -o cov.lcov
        genhtml cov.lcov --output-directory html --title 'curl code coverage'"""
    )
    check_tracefile("cov.lcov")
    assert OWN < names("cov.lcov")
    check_site("html", "cov.lcov")


def test_systemd(project):
    project.sh(
        """lcov --directory $BUILD --capture --initial --output-file all.info
        $RUN
        for test in one two; do
            lcov --directory $BUILD --capture --output-file $test.info
            lcov --remove $test.info -o $test.info '/usr/include/*' '/usr/lib/*'
            lcov --add-tracefile all.info --add-tracefile $test.info -o all.info
        done
        lcov --add-tracefile one.info --add-tracefile two.info --output-file tests.info"""
    )
    check_tracefile("all.info", runs=2)
    check_tracefile("tests.info", OWN | {"vendor.c"}, runs=2)


def capture_with_relative_paths(project, output):
    project.sh(
        f"""$RUN; lcov -q -c -d $BUILD --include "$SRC/*" | sed "s|^SF:$SRC/|SF:|" > {output}"""
    )


def test_bazel(project):
    capture_with_relative_paths(project, "report.dat")
    project.sh('here=$PWD; cd $SRC; genhtml --output $here/html "$here/report.dat"')
    check_site("html", "report.dat", "html/src/calc.c.gcov.html")


@pytest.mark.parametrize("dialect", ["2.5", "1.16"])
def test_envoy(project, monkeypatch, dialect):
    monkeypatch.setenv("COVFOLD_DIALECT", dialect)
    capture_with_relative_paths(project, "cov.dat")
    value = "| grep lines... | cut -d ' ' -f 4"
    printed = project.sh(
        f"""here=$PWD; cd $SRC
        genhtml --prefix $PWD --output $here/html $here/cov.dat {value}
        lcov -e $here/cov.dat 'vendor/*' -o /dev/null {value}"""
    )
    assert printed.split() == [f"{rate('cov.dat')}%", "100.0%"]
    if dialect == "1.16":
        assert project.sh(f"lcov -e cov.dat 'docs/*' -o /dev/null {value}") == "no\n"


def test_flutter(project):
    capture_with_relative_paths(project, "base.info")
    write("fresh.info", "SF:src/calc.c\nDA:14,2\nLF:1\nLH:1\nend_of_record\n")
    project.sh("lcov --add-tracefile base.info --add-tracefile fresh.info --output-file lcov.info")
    text = Path("lcov.info").read_text()
    assert sources(text) == ["src/calc.c", "src/main.cpp", "vendor/vendor.c"]
    assert "DA:14,2\n" in text


def test_colcon(project):
    write(
        "lcovrc",
        "geninfo_auto_base=1\ngenhtml_num_spaces=2\ngenhtml_legend=1\ngenhtml_function_coverage=1\n"
        "genhtml_branch_coverage=1\ngeninfo_external=0\nlcov_quiet=1\nlcov_function_coverage=1\n"
        "lcov_branch_coverage=1\nlcov_follow=1\n",
    )
    printed = project.sh(
        """lcov="lcov --gcov-tool $GCOV --config-file lcovrc"
        $lcov --quiet --zerocounters --directory $BUILD
        $lcov -q --base-directory $SRC --capture --initial --directory $BUILD --output-file base
        $RUN
        $lcov -q --base-directory $SRC --capture --directory $BUILD --output-file c.info
        : > empty; if $lcov -q -a base -a empty -o never; then exit 1; fi
        $lcov -q --add-tracefile base --add-tracefile c.info --output-file c.info
        $lcov -q --remove c.info '*/vendor/*' --output-file c.info
        $lcov --summary c.info
        genhtml --quiet c.info --output-directory html --config-file lcovrc --demangle-cpp \
            --prefix $SRC > /dev/null"""
    )
    check_tracefile("c.info", OWN | {"unlinked.c"}, branches=True)
    check_site("html", "c.info")
    assert f"branches....: {rate('c.info', 'BRDA')}%" in printed


def twice(*classes):
    return ",".join(f"{name},{name}" for name in classes)


def test_ros2(project):
    assert version_is_2(project)
    ignore = twice("inconsistent", "mismatch", "negative", "unused", "empty")
    project.sh(
        f"""$RUN; lcov --capture --directory $BUILD --output c.info --ignore-errors {ignore}
        lcov --remove c.info '/usr/*' '*/test/*' '*/vendor/*' --output c.info \
            --ignore-errors {ignore}
        lcov_cobertura c.info"""
    )
    check_tracefile("c.info", OWN)
    assert f'lines-valid="{counted("c.info", "DA")[1]}"' in Path("coverage.xml").read_text()


def test_zephyr(project):
    assert version_is_2(project)
    ignore = twice(*"inconsistent negative unused empty mismatch gcov source format".split())
    project.sh(
        f"""$RUN; ignore="--ignore-errors {ignore}"
        lcov="lcov --gcov-tool $GCOV --rc branch_coverage=1 --parallel 0 $ignore"
        $lcov --capture --directory $BUILD --output-file one.info --test-name kernel.common
        $lcov --output-file c.info --add-tracefile one.info
        $lcov --extract c.info "$SRC/*" --output-file c.info
        for pattern in '*generated*' '*/vendor/*'; do
            $lcov --remove c.info "$pattern" --output-file c.info
        done
        genhtml --legend --branch-coverage --prefix $SRC -output-directory html \
            --synthesize-missing --show-details $ignore c.info"""
    )
    check_tracefile("c.info", OWN, branches=True)
    check_site("html", "c.info")


def test_glib(project):
    write(
        ".lcovrc-ci",
        "# Branches too\nbranch_coverage = 1\nno_exception_branch = 1\n"
        "lcov_excl_br_line = LCOV_EXCL_BR_LINE|value < 0\n"
        "lcov_excl_line = LCOV_EXCL_LINE|g_assert_not_reached\n"
        "ignore_errors = unused\nignore_errors = inconsistent,unused\n",
    )
    printed = project.sh(
        """config="--config-file .lcovrc-ci"
        lcov $config --directory $BUILD --capture --initial --output-file base.lcov
        $RUN
        lcov $config --directory $BUILD --capture --output-file run.lcov
        for file in *.lcov; do
            for pattern in '*/_build/*' '*/vendor/*' '*/unlinked.c'; do
                lcov $config --quiet --remove $file "$pattern" --output-file $file
            done
            lcov $config --quiet --extract $file "$SRC/*" --output-file $file
        done
        lcov_cobertura run.lcov --output cobertura.xml
        genhtml --prefix $SRC $config *.lcov -o html"""
    )
    check_tracefile("run.lcov", OWN, branches=True)
    assert "BRDA:5," not in Path("run.lcov").read_text()
    check_site("html", "run.lcov")
    assert re.findall(r"^\s+lines\.+:\s+([\d.]+)%\s+", printed, re.M)[-1] == rate("run.lcov")


def test_spdk(project):
    assert float(project.sh("lcov --version | awk '{print $NF}'")) >= 2
    keys = "branch_coverage function_coverage genhtml_branch_coverage genhtml_function_coverage"
    rc = " ".join(f"--rc {key}=1" for key in [*keys.split(), "genhtml_legend"])
    project.sh(
        f"""lcov="lcov {rc} --gcov-tool $GCOV -q"
        $lcov -c --no-external -i -t Baseline -d $SRC -o base.info
        $RUN
        $lcov -c --no-external -d $SRC -t host -o test.info
        $lcov -a base.info -a test.info -o total.info
        $lcov -r total.info '*/vendor/*' -o total.info
        $lcov -r total.info --ignore-errors unused,unused '/usr/*' -o total.info
        genhtml total.info --output-directory html
        $lcov -a total.info --forget-test-names -o folded.info"""
    )
    assert set(records(Path("total.info").read_text(), "TN")) == {"TN:Baseline", "TN:host"}
    check_tracefile("folded.info", OWN | {"unlinked.c"}, branches=True)
    check_site("html", "folded.info")


def test_boost(project):
    classes = (
        "annotate,branch,callback,category,child,count,corrupt,deprecated,empty,excessive,fork,"
        "format,gcov,graph,inconsistent,internal,mismatch,missing,negative,package,parallel,path,"
        "range,source,unmapped,unsupported,unused,usage,utility,version"
    )
    printed = project.sh(
        f"""$RUN; lcov="lcov --ignore-errors {classes} --rc branch_coverage=1"
        $lcov -q --gcov-tool=$GCOV --directory $BUILD --capture --output-file all.info
        printf '%s\\n' "$SRC/src/*" "*/boost/*" | xargs $lcov -q --extract all.info -o c.info
        $lcov --list c.info"""
    )
    check_tracefile("c.info", OWN, branches=True)
    assert f"[{project.src}/src/]\ncalc.c " in printed


def test_expat(project):
    printed = project.sh(
        """lcov -c -d $BUILD -i -o base.info &> log
        $RUN
        lcov -c -d $BUILD -o test.info &> log
        lcov -a base.info -a test.info -o all.info &> log
        lcov -q -q -r all.info '/usr/*' '*/vendor/*' -o all.info
        genhtml -o html all.info &> log
        lcov -q -l all.info"""
    )
    check_tracefile("all.info", OWN | {"unlinked.c"})
    check_site("html", "all.info")
    cells = printed.splitlines()[-1].split("|")
    assert cells[1].split() == [rate("all.info") + "%", str(counted("all.info", "DA")[1])]


def test_mbed_tls(project):
    write("Descriptions.txt", "test_suites\n    The programs in tests.\n")
    printed = project.sh(
        """rc="--rc lcov_branch_coverage=1"
        lcov --capture --initial --directory $BUILD -o files.info
        $RUN
        lcov $rc --capture --directory $BUILD -o tests.info
        lcov $rc --add-tracefile files.info --add-tracefile tests.info -o all.info
        lcov $rc --remove all.info -o final.info '*.h'
        gendesc Descriptions.txt -o descriptions
        genhtml --title 'Mbed TLS' --description-file descriptions --keep-descriptions --legend \
            --branch-coverage -o html final.info > log
        echo ---; sed -n '1,/^Overall coverage/d; /%/p' log"""
    )
    check_tracefile("final.info", OWN | {"unlinked.c", "vendor.c"}, branches=True)
    kept = [line.split()[1] for line in printed.partition("---\n")[2].splitlines()]
    assert kept == [rate("final.info", tag) + "%" for tag in ("DA", "FNDA", "BRDA")]
    assert any("The programs in tests." in page.read_text() for page in Path("html").glob("*.html"))


def test_redis(project):
    project.sh("$RUN; geninfo -o redis.info $BUILD; genhtml --legend -o html redis.info")
    check_tracefile("redis.info")
    check_site("html", "redis.info")


def test_json_for_modern_cpp(project):
    project.sh(
        """$RUN; rc="--rc lcov_branch_coverage=1"
        lcov --directory $BUILD --capture --output-file json.info $rc
        lcov -e json.info $SRC/src/calc.c $SRC/src/main.cpp --output-file json.info.filtered $rc
        genhtml --title 'JSON for Modern C++' --legend --output-directory html --show-details \
            --branch-coverage --demangle-cpp json.info.filtered"""
    )
    check_tracefile("json.info.filtered", OWN, branches=True)
    check_site("html", "json.info.filtered")


def test_clickhouse(project):
    assert project.sh("genhtml --version") == "genhtml: LCOV version 2.5\n"
    write("extra.css", "body { margin: 3px }\n")
    ignore = "inconsistent,category,corrupt,unsupported,source,branch,range,unused"
    project.sh(
        f"""$RUN; lcov -c -d $BUILD --include "$SRC/*" --branch-coverage -o c.info
        printf 'SF:/gone/x.cpp\\nDA:1,0\\nend_of_record\\n' | cat c.info - > llvm.info
        genhtml llvm.info --header-title '<a href="https://example.org/pr">PR 1</a>' --title now \
            --baseline-title before --output-directory html --legend --demangle-cpp \
            --branch-coverage --function-coverage --num-spaces 4 --sort-tables --hierarchical \
            --css-file extra.css --prefix $SRC --ignore-errors {ignore} --filter missing --quiet"""
    )
    check_site("html", "c.info", "html/src/calc.c.gcov.html")
    assert '<a href="https://example.org/pr">PR 1</a>' in Path("html/index.html").read_text()


def test_report_lcov_action(project):
    rc = "--rc branch_coverage=1 --ignore-errors inconsistent"
    project.sh(
        f"""$RUN; lcov -c -d $BUILD --include "$SRC/*" {rc} -o one.info
        genhtml one.info {rc} --output-directory html
        lcov --add-tracefile one.info --output-file lcov.info {rc}"""
    )
    check_site("html", "lcov.info")

    summary = project.sh(f"lcov --summary lcov.info {rc} 2>&1").splitlines()[1:]
    assert summary[0] == "Summary coverage rate:"
    rows = re.findall(
        r"(lines|functions|branches)\.*: [\d.]+% \((\d+) of (\d+)", "\n".join(summary)
    )
    assert [(int(hit), int(found)) for _, hit, found in rows] == [
        counted("lcov.info", tag) for tag in ("DA", "FNDA", "BRDA")
    ]

    table = project.sh(f"lcov --list lcov.info --list-full-path {rc} 2>&1").splitlines()[1:-2]
    assert table[1].startswith("Filename") and set(table[2]) == {"="}
    rows = [row.split("|") for row in table[3:] if row.startswith(str(project.src))]
    assert [row[0].strip() for row in rows] == sources(Path("lcov.info").read_text())
    assert all(len(row) == 4 for row in rows)
    assert all(re.fullmatch(r" *([\d.]+%|-) +\d+", cell) for row in rows for cell in row[1:])


def test_lcov_pull_request_report_action(project):
    project.sh("$RUN; lcov -c -d $BUILD -o lcov.info; genhtml lcov.info -o html")
    check_site("html", "lcov.info")


def test_geninfo_writes_beside_each_counter_file(project):
    project.sh("$RUN; geninfo --no-external $SRC")
    written = sorted(path.name for path in project.build.glob("*.info"))
    assert written == ["calc.gcda.info", "main.gcda.info", "vendor.gcda.info"]
    check_tracefile(project.build / "calc.gcda.info", {"calc.c"})
    assert names(project.build / "main.gcda.info") == {"main.cpp"}
    project.sh("geninfo --all $BUILD")
    assert [path.name for path in project.build.glob("*.gcno.info")] == ["unlinked.gcno.info"]
    assert counted(project.build / "unlinked.gcno.info", "FNDA") == (0, 1)


def test_geninfo_without_counters_fails_except_in_1_16(project):
    project.sh("if geninfo $BUILD; then exit 1; fi; COVFOLD_DIALECT=1.16 geninfo $BUILD")
    assert not list(project.build.glob("*.info"))


def test_adjust_src_path(project):
    project.sh('$RUN; geninfo $BUILD -o c.info --rc "geninfo_adjust_src_path=$SRC/vendor => /v"')
    assert "/v/vendor.c" in sources(Path("c.info").read_text())


def test_capture_takes_directories_as_operands(project):
    printed = project.sh("$RUN; lcov -c $BUILD -o c.info")
    check_tracefile("c.info")
    assert "Finished .info-file creation\nSummary coverage rate:\n" in printed


def build_with(path, script):
    shutil.copytree(SAMPLE, "sample")
    run("bash", "-euc", script, cwd="sample", env={**os.environ, "PATH": path})


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("meson"), reason="meson is not installed")
def test_real_meson(path_without_lcov):
    build_with(
        path_without_lcov,
        "meson setup -Db_coverage=true build; meson test -C build; ninja -C build coverage-html",
    )
    logs = Path("sample/build/meson-logs")
    check_tracefile(logs / "coverage.info", OWN | {"vendor.c"}, branches=True)
    check_site(logs / "coveragereport", logs / "coverage.info", "src/calc.c.gcov.html")


@pytest.mark.slow
@pytest.mark.skipif(
    not Path("/usr/share/aclocal/ax_code_coverage.m4").exists(),
    reason="autoconf-archive is not installed",
)
def test_real_ax_code_coverage(path_without_lcov, tmp_path):
    # The macro always removes "/tmp/*", where this test may well run, so paths are made relative.
    write(".lcovrc", f"substitute = s|^{tmp_path}/sample/||\n")
    build_with(
        path_without_lcov,
        "autoreconf -i; ./configure --enable-code-coverage CFLAGS= CXXFLAGS=\n"
        "make check-code-coverage",
    )
    check_tracefile("sample/sample-1-coverage.info", OWN, branches=True)
    check_site("sample/sample-1-coverage", "sample/sample-1-coverage.info")
