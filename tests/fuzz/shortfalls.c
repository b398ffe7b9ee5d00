/* A tracefile, and after a form feed the source of its files. */
#include "../../src/write/site/listing/marks.h"
#include "../../src/write/site/markup/blocks.h"
#include "round_trip.h"

static void tell_all(struct quoter *quoter, struct marks *marks)
{
    struct annotator annotator = { quoter->file->all, .functions = &(struct function_groups){ 0 } };
    struct shortfalls shortfalls;
    struct sentence sentence;

    for (struct annotation line; next_annotation(&annotator, &line);) {
        for (size_t i = 0; i < line.of_branches.records; i++)
            sentence_of_branch(quoter, &line, i, &sentence);
        if (line.state != LINE_PARTIAL)
            continue;
        shortfalls_of_line(quoter, &line, &shortfalls);
        assert(shortfalls.count > 0 && shortfalls.count <= MOST_SHORTFALLS);
        for (size_t i = 0; i < shortfalls.count; i++)
            marks_add_subject(marks, quoter, &shortfalls.items[i]);
    }
}

static void show(const struct fuzzed_coverage *fuzzed, const struct file *file, struct span source)
{
    struct syntax *syntax = syntax_new();
    struct decision_scan decisions;
    struct highlighter highlighter =
        highlighter_start(syntax, name_span(&file->path), source, &decisions);
    struct quoter quoter = { fuzzed->sources, file, .source = source };
    struct marks marks = { 0 };
    struct buffer page = { 0 };

    marks_add_missed(&marks, &quoter);
    tell_all(&quoter, &marks);
    for (struct span rest = source, line; marks.of_byte && span_take_line(&rest, &line);)
        marks_add_line(&marks, &quoter, &highlighter, &page, line);
    free(decisions.lines.items);
    buffer_free(&page);
    marks_free(&marks);
    quoter_free(&quoter);
    syntax_free(syntax);
}

static void fuzz(struct span input, const struct runtime *rt)
{
    struct fuzzed_coverage fuzzed = fuzzed_coverage_new(rt->diag);
    struct buffer source = { 0 };
    struct span tracefile;

    if (span_take_field(&input, '\f', &tracefile) && read_bytes(rt, tracefile, fuzzed)) {
        buffer_add(&source, input);
        for (size_t i = 0; i < fuzzed.coverage->files.count; i++)
            show(&fuzzed, fuzzed.coverage->files.items[i], padded_span(&source));
    }
    buffer_free(&source);
    fuzzed_coverage_free(fuzzed);
}
