/* formats.h - the table of input formats: how each is known, and who reads it or what to do
 * instead.
 *
 * A format is known by its content. Each sign may list alternatives, parted by '|':
 *
 *     .bytes   what the input has at offset .at
 *     .xml     its root element, or ROOT/FIRST-CHILD
 *     .json    a path of keys near its start; '*' is any key, and arrays are passed through
 *
 * The first row that fits is taken. What no row fits, and is not XML or JSON, is a tracefile. */
#pragma once

#include "input.h"

/* READ(NAME, what it is, sign)         read by NAME_read()
 * CONVERT(what it is, sign, advice)    coverage that is not read
 * REFUSE(what it is, sign, advice)     not coverage, or not yet */
/* clang-format off */
#define INPUT_FORMATS(READ, CONVERT, REFUSE) \
    CONVERT("Clover XML", .xml = "coverage/project", \
            "have the tool write lcov or Cobertura: `jest --coverageReporters=lcov`, " \
            "`nyc report --reporter=lcov`, `phpunit --coverage-cobertura FILE`") \
    CONVERT("SonarQube's generic XML", .xml = "coverage/file", \
            "give the file that it was made from") \
    READ(cobertura, "Cobertura XML", .xml = "coverage") \
    READ(jacoco, "JaCoCo XML", .xml = "report") \
    READ(go_profile, "a Go cover profile", .bytes = "mode: ") \
    READ(istanbul, "Istanbul's JSON", \
         .json = "*/statementMap|*/branchMap|*/data/statementMap|*/s/0|*/s/1|*/inputSourceMap") \
    READ(jest, "Jest's JSON report", \
         .json = "numTotalTestSuites|numTotalTests|coverageMap/*/statementMap") \
    READ(llvm_json, "llvm-cov's JSON", .json = "data/files") \
    CONVERT("OpenCover XML", .xml = "CoverageSession", \
            "convert it with `reportgenerator -reports:FILE -targetdir:. -reporttypes:Cobertura`") \
    CONVERT("Visual Studio's coverage XML", .xml = "results/modules|CoverageDSPriv", \
            "convert it with `dotnet-coverage merge FILE -f cobertura -o cobertura.xml`") \
    CONVERT("coverage.py's JSON", .json = "meta/branch_coverage", \
            "run `coverage lcov` in place of `coverage json`") \
    CONVERT("gcovr's JSON", .json = "gcovr/format_version", \
            "convert it with `gcovr --add-tracefile FILE --lcov out.info`") \
    CONVERT("gcov's JSON", .json = "gcc_version|files/functions/blocks", \
            "run `covfold capture` on the build directory") \
    CONVERT("V8's raw coverage", .json = "result/scriptId", \
            "convert it with `c8 report --temp-directory DIR --reporter=lcov`") \
    CONVERT("Coveralls JSON", .json = "source_files/name", "give the file that it was made from") \
    CONVERT("SimpleCov's JSON", .json = "*/coverage/*/lines|meta/simplecov_version", \
            "use the formatter of the gem simplecov-lcov or simplecov-cobertura") \
    CONVERT("an SQLite database, such as coverage.py's .coverage", .bytes = "SQLite format 3", \
            "convert that with `coverage lcov --data-file FILE`") \
    CONVERT("JaCoCo's execution data", .bytes = "\x01\xC0\xC0\x10", \
            "convert it with `java -jar jacococli.jar report FILE --classfiles DIR --xml " \
            "jacoco.xml`, `mvn jacoco:report` or `gradle jacocoTestReport`") \
    CONVERT("an LLVM profile", .bytes = "\x81rforpl\xFF|\x81Rforpl\xFF|\xFFlprof", \
            "give it and its program, or their build directory, to --capture") \
    CONVERT("Go's binary coverage data", .bytes = "cvm\x01|cwm\x01", \
            "convert it with `go tool covdata textfmt -i DIR -o cover.out`", .at = 1) \
    CONVERT("a .gcda or .gcno file", .bytes = "adcg|oncg", \
            "give its build directory to --capture, or to `covfold capture`") \
    REFUSE("a summary", .json = "total/lines/pct|totals/lines/found|gcovr/summary_format_version", \
           "it has totals but no lines; give the file that it was made from") \
    REFUSE("JUnit XML", .xml = "testsuites|testsuite", "it has test results, but no coverage") \
    REFUSE("an HTML page", .bytes = "<!DOCTYPE html|<!doctype html|<html", \
           "give the file that it was made from, or check the download") \
    REFUSE("a zip file", .bytes = "PK\3\4", "unpack it first, with `unzip FILE`") \
    REFUSE("a tar file", .bytes = "ustar", "unpack it first, with `tar -xf FILE`", .at = 257) \
    REFUSE("a bzip2 file", .bytes = "1AY&SY", "unpack it first, with `bzip2 -d FILE`", .at = 4) \
    REFUSE("an xz file", .bytes = "\3757zXZ", "unpack it first, with `xz -d FILE`") \
    REFUSE("a zstd file", .bytes = "\x28\xB5\x2F\xFD", "unpack it first, with `zstd -d FILE`") \
    REFUSE("what macOS keeps beside a file", .bytes = "\5\26\7", "leave ._* files out", .at = 1)
/* clang-format on */

#define DECLARE_READER(name, ...) input_reader name##_read;
#define NO_READER(...)
INPUT_FORMATS(DECLARE_READER, NO_READER, NO_READER)

/* Reads or refuses the input, unless it is a tracefile: then returns false, with nothing read. */
bool input_read_unless_tracefile(struct input *input);

/* What a regular file holds, if that is coverage in a form that is read, or one to be converted,
 * and not covfold's own report. Otherwise NULL. `advice` gets what to do with one that is not read,
 * or NULL. Reports nothing. */
const char *coverage_format_of_file(const char *path, const char **advice);
/* Only of a regular file, which it opens to look. */
bool is_tracefile(const char *path);
