/* outputs.h - the table of outputs, and what their writers are given. */
#pragma once

#include "covfold/model/doubts.h"
#include "covfold/model/footprints.h"
#include "covfold/model/grouping.h"
#include "covfold/model/history.h"
#include "covfold/model/verdicts.h"
#include "covfold/project/sources.h"

/* Each row is an option of `covfold report`, and the NAME_output that its writer defines. */
/* clang-format off */
#define REPORT_OUTPUTS(ROW) \
    ROW(html, "DIR", "write the HTML site to DIR") \
    ROW(cobertura, "FILE", "write Cobertura XML") \
    ROW(lcov, "FILE", "write the merged tracefile") \
    ROW(sonarqube, "FILE", "write SonarQube's generic coverage XML") \
    ROW(coveralls, "FILE", "write the JSON of a Coveralls job") \
    ROW(annotations, "FILE", "write GitHub's commands that mark the patch's missed lines") \
    ROW(json, "FILE", "write the summary as JSON") \
    ROW(markdown, "FILE", "write a summary for a pull request") \
    ROW(badge, "FILE", "write the line rate as an SVG badge")
/* clang-format on */

/* Of the table of files, the JSON and the history. All zeros is the usual. */
struct summary_options {
    enum { SORT_BY_NAME, SORT_BY_MISSED, SORT_BY_RATE /* and then each metric's */ } order;
    bool shows_missed;  /* each file's runs of missed lines */
    bool keeps_history; /* today's build is not added */
};

struct output_options {
    const struct tracefile_options *tracefile;
    const struct site_options *site;
    const struct cobertura_options *cobertura;
    const struct function_list_options *function_list;
    const struct summary_options *summary;
    struct run *run; /* only for the formats that a front end defines */
};

/* What every output of a run is about. */
struct output_subject {
    const struct coverage *coverage; /* finished; its merge options say what is on */
    const struct changes *changes;   /* NULL without a diff or baseline */
    const struct doubts *doubts;
    const struct verdicts *verdicts;
    const struct grouping *groupings[GROUPINGS]; /* each NULL unless it was asked for */
    const struct history *history;               /* likewise */
    const struct test_rows *tests;               /* with NEEDS_TESTS */
    const struct strings *context;               /* what --context-script says, a line each */
    const struct sources *sources;
    const struct strings *inputs;
    const struct strings *settings; /* the filters, patterns and thresholds in force, a line each */
    const char *project_file;       /* NULL unless one was read */
    int64_t timestamp;              /* seconds since 1970 */
    struct output_options options;
};

/* What a run provides only if one of its outputs asks. */
enum output_need {
    NEEDS_TEST_NAMES = 1,       /* the sections of each test, kept apart */
    NEEDS_DEMANGLING = 2,       /* file_function_name() */
    NEEDS_DIFF = 4,             /* without one, asking for the output is wrong usage */
    NEEDS_INPUT_FOOTPRINTS = 8, /* each file's `footprints`, with the inputs for tests */
    NEEDS_TESTS = 16,           /* the subject's `tests` */
    NEEDS_FROM_TOP = 32, /* names from the top: a warning tells of files that only seem outside */
};

/* One output that a job asks for. */
struct output {
    const struct output_format *format;
    const char *path;
};

struct output_format {
    unsigned needs;
    unsigned (*needs_with)(const struct output_options *options); /* more of them; may be NULL */
    const char *input_format; /* the name of the input that it also is, and so may replace */
    bool is_for_logs;         /* it is plain text, and gets text_disarm() unless it is saved */
    bool is_console_text;     /* remarks may go with it on standard output */

    /* One of these two: the first appends the whole text; the second, for what is large or in
     * several files, does its own writing and returns whether the run goes on. */
    void (*render)(struct buffer *out, const struct output_subject *subject);
    bool (*write)(const struct runtime *rt, const char *path, const struct output_subject *subject);
};

#define DECLARE_OUTPUT(name, argument, help) extern const struct output_format name##_output;
REPORT_OUTPUTS(DECLARE_OUTPUT)
/* What `covfold summary`, `covfold functions` and `covfold tests` print. */
extern const struct output_format file_table_output, function_list_output;
extern const struct output_format test_table_output, test_names_output, test_json_output;
extern const struct output_format ctest_filter_output, gtest_filter_output;
/* Needs the subject's `history`, which is read from the same path. */
extern const struct output_format history_output;

unsigned output_needs(const struct output_format *format, const struct output_options *options);
/* Returns whether the run goes on. */
MUST_CHECK bool output_write(const struct runtime *rt, const struct output *output,
                             const struct output_subject *subject);
