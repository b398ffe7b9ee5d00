#include "covfold/cli/criteria.h"

#include <inttypes.h>

#include "covfold/base/json_text.h"
#include "covfold/base/parallel.h"
#include "covfold/cli/options.h"

/* What is judged. */
struct part {
    enum criteria_level level;
    char *name;
    file_list files;
    struct buffer remark;
    bool failed;
};

struct judging {
    const struct runtime *rt;
    const struct criteria_options *options;
    const struct age_bins *bins;
    const struct output_subject *subject;
    bool is_genhtml; /* whose criteria have directories and categories; lcov's have neither */
    VEC(struct part) parts;

    /* The options of the built-ins. */
    bool signs_off, checks[LCOV_METRICS];
    double thresholds[LCOV_METRICS];
};

struct counts {
    uint64_t of[LCOV_METRICS][CHANGE_KINDS];
    struct totals totals;
};

/* The counts of an author, or of an age. */
struct bin {
    struct name key;
    bool is_age;
    struct counts counts;
};

struct tally {
    const struct judging *work;
    const struct file *file;
    struct counts counts;
    VEC(struct bin *) bins;
    struct name_set keys[2]; /* by `is_age` */
    struct arena arena;
};

const char *criteria_level_name(enum criteria_level level)
{
    static const char *const names[LEVELS] = { "top", "directory", "file" };

    return names[level];
}

static void count(struct counts *counts, struct counted_record record)
{
    counts->of[record.metric][record.change]++;
    ratio_add(&counts->totals.of[record.metric], (struct ratio){ record.is_hit, 1 });
}

static void count_in_bin(struct tally *tally, bool is_age, struct span name,
                         struct counted_record record)
{
    bool is_new;
    struct bin *bin = name_intern(&tally->keys[is_age], &tally->arena, name, sizeof *bin, &is_new);

    if (is_new) {
        bin->is_age = is_age;
        VEC_PUSH(tally->bins, bin);
    }
    count(&bin->counts, record);
}

static void count_record(void *context, struct counted_record record)
{
    struct tally *tally = context;
    const struct judging *work = tally->work;
    const struct commit *commit = commit_of_line(tally->file, record.line);
    char digits[MAX_DIGITS];

    count(&tally->counts, record);
    if (commit && work->options->with_authors)
        count_in_bin(tally, false, span_of(commit->author), record);
    if (commit && work->options->with_ages) {
        size_t bin = age_bin_of(work->bins, commit_age(commit, work->subject->timestamp));

        count_in_bin(tally, true, span_between(digits, put_number(digits, bin)), record);
    }
}

static void count_file(struct tally *tally, const struct file *file)
{
    const struct output_subject *subject = tally->work->subject;

    tally->file = file;
    file_each_record(subject->coverage, subject->changes, file, count_record, tally);
    for (enum metric metric = 0; subject->changes && metric < LCOV_METRICS; metric++)
        for (enum change gone = CHANGE_EXCLUDED_MISSED; gone < CHANGE_KINDS; gone++)
            tally->counts.of[metric][gone] +=
                changes_of_file(subject->changes, file)->counts.of[metric][gone];
}

static const char *key_of(const struct judging *work, enum metric metric)
{
    return metric == METRIC_CONDITIONS && work->is_genhtml ? "mcdc" : metric_singular(metric);
}

static void add_counts_of(struct buffer *out, const struct judging *work,
                          const struct counts *counts, enum metric metric)
{
    json_put_hits(out, counts->totals.of[metric]);
    for (enum change change = 0; work->is_genhtml && change < CHANGE_KINDS; change++)
        if (counts->of[metric][change] > 0)
            json_put_number(out, change_code(change), counts->of[metric][change]);
}

static void add_bins(struct buffer *out, const struct tally *tally, enum metric metric, bool ages)
{
    for (size_t i = 0; i < tally->bins.count; i++) {
        const struct bin *bin = tally->bins.items[i];

        if (bin->is_age != ages || bin->counts.totals.of[metric].found == 0)
            continue;
        json_put_key(out, name_span(&bin->key));
        buffer_add_char(out, '{');
        add_counts_of(out, tally->work, &bin->counts, metric);
        buffer_add_char(out, '}');
    }
}

/* genhtml puts the bins among a metric's counts, and its manual beside them. They are in both. */
static void add_data(struct buffer *out, const struct tally *tally)
{
    const struct judging *work = tally->work;

    json_put_start(out, NULL, '{');
    for (enum metric metric = 0; metric < LCOV_METRICS; metric++) {
        if (work->is_genhtml && tally->counts.totals.of[metric].found == 0)
            continue;
        json_put_start(out, key_of(work, metric), '{');
        add_counts_of(out, work, &tally->counts, metric);
        add_bins(out, tally, metric, true);
        add_bins(out, tally, metric, false);
        buffer_add_char(out, '}');
        for (int ages = 0; ages < 2; ages++) {
            if (tally->keys[ages].count == 0)
                continue;
            char *key = xformat("%s_%s", key_of(work, metric), ages ? "age" : "owners");

            json_put_start(out, key, '{');
            add_bins(out, tally, metric, ages);
            buffer_add_char(out, '}');
            free(key);
        }
    }
    buffer_add_char(out, '}');
}

static void ask_script(struct part *part, const struct tally *tally)
{
    const struct judging *work = tally->work;
    struct buffer data = { 0 };
    struct reply reply = { 0 };

    add_data(&data, tally);
    callback_run(work->rt, &work->options->script,
                 ARGUMENTS(part->name, criteria_level_name(part->level), buffer_string(&data)),
                 SPAN(""), &reply);
    part->failed = reply.status != 0;
    buffer_add(&part->remark, span_trim(buffer_span(&reply.output)));
    if (part->failed && part->remark.size == 0) {
        char *failure = reply_failure(&reply);

        buffer_format(&part->remark, "%s %s", work->options->script.words.items[0], failure);
        free(failure);
    }
    reply_free(&reply);
    buffer_free(&data);
}

static void ask_builtin(struct part *part, const struct judging *work, const struct counts *counts)
{
    for (enum metric metric = 0; metric < LCOV_METRICS; metric++) {
        const uint64_t *of = counts->of[metric];
        struct ratio ratio = counts->totals.of[metric];
        const char *joint = part->remark.size > 0 ? "; " : "";

        if (work->checks[metric] && part->level == LEVEL_TOP &&
            of[CHANGE_NEW_MISSED] + of[CHANGE_LOST] + of[CHANGE_INCLUDED_MISSED] > 0)
            buffer_format(&part->remark,
                          "%s%s%sUNC + LBC + UIC != 0: %" PRIu64 " + %" PRIu64 " + %" PRIu64, joint,
                          metric == METRIC_LINES ? "" : key_of(work, metric),
                          metric == METRIC_LINES ? "" : " ", of[CHANGE_NEW_MISSED], of[CHANGE_LOST],
                          of[CHANGE_INCLUDED_MISSED]);
        if (ratio.found > 0 && ratio_rate(ratio) < work->thresholds[metric])
            buffer_format(&part->remark, "%s%s: %.2f < %.2f", joint, key_of(work, metric),
                          ratio_rate(ratio), work->thresholds[metric]);
    }
    part->failed = part->remark.size > 0 && !work->signs_off;
}

static void judge_part(void *context, size_t index, unsigned worker)
{
    const struct judging *work = context;
    struct part *part = &work->parts.items[index];
    struct tally tally = { .work = work };

    (void)worker;
    for (size_t i = 0; i < part->files.count; i++)
        count_file(&tally, part->files.items[i]);
    if (work->options->script.builtin)
        ask_builtin(part, work, &tally.counts);
    else
        ask_script(part, &tally);
    free(tally.bins.items);
    name_set_free(&tally.keys[false]);
    name_set_free(&tally.keys[true]);
    arena_free(&tally.arena);
}

static void add_part(struct judging *work, enum criteria_level level, struct span name,
                     const struct file *const *files, size_t count)
{
    const bool *levels = work->options->levels;
    struct part part = { .level = level };

    if (!levels[level] && (levels[LEVEL_TOP] || levels[LEVEL_DIRECTORY] || levels[LEVEL_FILE]))
        return;
    part.name = xspandup(name);
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(part.files, files[i]);
    VEC_PUSH(work->parts, part);
}

static void add_directory(void *context, struct span name, const struct file *const *files,
                          size_t count)
{
    add_part(context, LEVEL_DIRECTORY, name, files, count);
}

static bool read_thresholds(struct judging *work, const char *const percents[LCOV_METRICS])
{
    bool any = false;

    for (enum metric metric = 0; metric < LCOV_METRICS; metric++) {
        const char *text = percents[metric];

        if (text && !parse_percent(text, &work->thresholds[metric]))
            return diag_fail(work->rt->diag, NOWHERE,
                             "--criteria-script: '%s' is no percentage from 0 to 100", text);
        any |= text != NULL;
    }
    return any || diag_fail(work->rt->diag, NOWHERE,
                            "--criteria-script: threshold needs --line, --function or --branch");
}

static bool read_builtin_options(struct judging *work)
{
    const struct callback *script = &work->options->script;
    bool is_threshold = strcmp(script->builtin, "threshold") == 0;
    const char *percents[LCOV_METRICS] = { 0 };
    struct builtin_option options[LCOV_METRICS + 3] = {
        [METRIC_LINES] = { .name = "--line" },      [METRIC_FUNCTIONS] = { .name = "--function" },
        [METRIC_BRANCHES] = { .name = "--branch" }, [METRIC_CONDITIONS] = { .name = "--mcdc" },
        { "--signoff", .flag = &work->signs_off },  { "--suppress", .flag = &work->signs_off },
    };

    for (enum metric metric = 0; metric < LCOV_METRICS; metric++)
        if (is_threshold)
            options[metric].value = &percents[metric];
        else
            options[metric].flag = &work->checks[metric];
    work->checks[METRIC_LINES] = !is_threshold && work->is_genhtml;
    bool ok = builtin_read_options(script, work->rt->diag, options, NULL) &&
              (!is_threshold || read_thresholds(work, percents));

    for (enum metric metric = 0; metric < LCOV_METRICS; metric++) {
        bool is_asked = work->checks[metric] || percents[metric];

        if (is_asked && work->subject->coverage->totals.of[metric].found == 0)
            diag_warn(work->rt->diag, FAULT_USAGE, NOWHERE,
                      "--criteria-script checks no %s: none are measured, or they are turned off",
                      metric_name(metric));
        work->checks[metric] &= work->is_genhtml;
    }
    if (!is_threshold && !work->is_genhtml)
        diag_warn(
            work->rt->diag, FAULT_USAGE, NOWHERE,
            "--criteria-script: criteria checks nothing but in genhtml, which has categories");
    return ok && !diag_stopped(work->rt->diag);
}

bool criteria_judge(const struct runtime *rt, const struct job *job,
                    const struct output_subject *subject, struct criteria_result *result)
{
    const struct file *const *files = (const struct file *const *)subject->coverage->files.items;
    size_t count = subject->coverage->files.count;
    struct judging work = { rt, &job->criteria, &job->ages, .subject = subject,
                            .is_genhtml = job->front_end == FRONT_END_GENHTML };

    if (job->criteria.script.builtin && !read_builtin_options(&work))
        return false;
    add_part(&work, LEVEL_TOP, SPAN("top"), files, count);
    if (work.is_genhtml)
        site_each_directory(subject, add_directory, &work);
    for (size_t i = 0; i < count; i++)
        add_part(&work, LEVEL_FILE, name_span(&files[i]->path), &files[i], 1);
    parallel_for(rt, "Checking criteria", work.parts.count, judge_part, &work);
    for (size_t i = 0; i < work.parts.count; i++) {
        struct part *part = &work.parts.items[i];
        const char *remark = buffer_string(&part->remark);

        result->failed |= part->failed;
        if (*remark && part->level == LEVEL_TOP)
            VEC_PUSH(result->remarks, xformat("  top: \"%s\"", remark));
        else if (*remark)
            VEC_PUSH(result->remarks,
                     xformat("  %s \"%s\": \"%s\"", criteria_level_name(part->level), part->name,
                             remark));
        free(part->name);
        free(part->files.items);
        buffer_free(&part->remark);
    }
    free(work.parts.items);
    return !diag_stopped(rt->diag);
}

struct verdict criteria_verdict(const struct criteria_result *result)
{
    enum { MOST_REMARKS = 5 };
    struct buffer finding = { 0 };

    buffer_add_string(&finding, result->failed ? "they are not" : "they are");
    for (size_t i = 0; i < MIN(result->remarks.count, MOST_REMARKS); i++)
        buffer_format(&finding, "; %.*s", SPAN_ARG(span_trim(span_of(result->remarks.items[i]))));
    if (result->remarks.count > MOST_REMARKS)
        buffer_format(&finding, "; and %zu more", result->remarks.count - MOST_REMARKS);
    return (struct verdict){ !result->failed, xstrdup("the criteria script's demands must be met"),
                             buffer_string(&finding), .is_of_script = true };
}
