/* site.c - the order in which a site is written. */
#include "covfold/write/site.h"

#include <time.h>
#include <unistd.h>

#include "assets.h"
#include "catalogue.h"
#include "covfold/base/parallel.h"
#include "covfold/base/stream.h"
#include "listing/source_page.h"
#include "manifest.h"
#include "pages/about_page.h"
#include "pages/changes_page.h"
#include "pages/function_pages.h"
#include "pages/group_pages.h"
#include "pages/indexes.h"
#include "pages/test_only_pages.h"
#include "pages/test_pages.h"
#include "search_index.h"

enum { LONGEST_EXTENSION = 32, LONGEST_RUN = 256, RUNS_PER_WORKER = 32 };

struct worker {
    struct source_scratch source;
    struct test_sets test_sets;
    struct arena catalogue;
};

struct run_of_files {
    size_t number, weight;
};

/* The pass over all files. */
struct pass {
    const struct site *site;
    struct syntax *syntax;
    const struct tests *tests;         /* NULL unless they are shown */
    struct file_catalogue *catalogues; /* one for each file */
    struct sole_runs *sole_runs;       /* likewise */
    struct rankings *rankings;         /* NULL if there are no functions */
    struct worker *workers;
    size_t run_size; /* Workers take files in runs, or they would queue for one directory. */
    VEC(struct run_of_files) runs;
};

struct site_options site_defaults(void)
{
    struct site_options options = { .tab_size = 8, .precision = 1, .extension = "html" };

    for (size_t i = 0; i < METRICS; i++)
        options.limits[i] = (struct rate_limits){ .medium = 75, .high = 90 };
    return options;
}

static bool check_extension(struct diag *diag, const struct site_options *options)
{
    struct span extension = span_of(options->extension);
    bool plain = extension.size > 0 && extension.size <= LONGEST_EXTENSION;

    for (size_t i = 0; i < extension.size; i++)
        plain &= is_word_char(extension.data[i]) || strchr(".-", extension.data[i]);
    return plain ||
           diag_fail(diag, NOWHERE,
                     "'%s' cannot be the pages' extension: use up to %d letters and digits",
                     options->extension, LONGEST_EXTENSION);
}

static void choose_metrics(struct site *site)
{
    const struct coverage *coverage = site->subject->coverage;

    for (enum metric metric = 0; metric < METRICS; metric++) {
        /* Scripts find genhtml's rates by position, so those that are on must all be there. */
        bool even_empty = metric == METRIC_LINES ||
                          (site->options->show_zero_columns && metric != METRIC_REGIONS) ||
                          (site->options->genhtml_titles && metric < METRIC_CONDITIONS);

        if (!coverage->merge.drop[metric] && (even_empty || coverage->totals.of[metric].found > 0))
            site->metrics[site->metric_count++] = metric;
    }
}

static void add_date(struct buffer *out, const struct site *site)
{
    time_t when = (time_t)site->subject->timestamp;
    struct tm parts;
    char text[64];

    if (site->options->date)
        html_add_text(out, span_of(site->options->date));
    else if (gmtime_r(&when, &parts) && strftime(text, sizeof text, "%Y-%m-%d %H:%M UTC", &parts))
        buffer_add_string(out, text);
}

static void set_constants(struct site *site)
{
    const struct site_options *options = site->options;
    struct buffer *constants = site->constants;
    const struct {
        enum value_id id;
        bool is_set;
    } flags[] = {
        { V_legend, options->legend },
        { V_sortable, !options->no_sort },
        { V_simple_colors, options->simplified_colors },
        { V_has_functions, site->subject->coverage->totals.of[METRIC_FUNCTIONS].found > 0 },
        { V_has_tests, site->shows_tests },
        { V_has_owners, site->subject->groupings[BY_OWNER] != NULL },
        { V_has_authors, site->subject->groupings[BY_AUTHOR] != NULL },
        { V_has_changes, site->subject->changes != NULL },
        { V_has_descriptions, options->description_file != NULL },
    };

    for (size_t i = 0; i < COUNT_OF(flags); i++)
        buffer_add_string(&constants[flags[i].id], flags[i].is_set ? "1" : "");
    html_add_text(&constants[V_title],
                  span_of(options->title && *options->title ? options->title : "Coverage"));
    add_date(&constants[V_date], site);
    buffer_add_string(&constants[V_version], PACKAGE_VERSION);
    buffer_format(&constants[V_ext], ".%s", options->extension);
    buffer_add_string(&constants[V_header_html], options->header_html ? options->header_html : "");
    buffer_add_string(&constants[V_footer_html], options->footer_html ? options->footer_html : "");
    search_index_address(&constants[V_search], site);
}

static bool load_tests(struct tests *tests, const struct site *site)
{
    const char *path = site->options->description_file;
    struct buffer text = { 0 };
    const char *failure = path ? read_text_file(path, SETTINGS_LIMIT, &text) : NULL;

    if (path || site->options->show_tests)
        tests_collect(tests, site->subject->coverage);
    if (failure)
        diag_fail(site->rt->diag, (struct place){ path, 0 }, "cannot read: %s", failure);
    else
        tests_describe(tests, site->rt->diag, path, buffer_span(&text));
    buffer_free(&text);
    return !failure;
}

static void write_file_pages(const struct pass *pass, size_t file, unsigned worker)
{
    const struct site *site = pass->site;
    const struct tree_node *node = site->tree.files.items[file];
    struct worker *own = &pass->workers[worker];

    if (!site->options->no_source)
        source_scratch_read(&own->source, site, node->file);
    struct function_groups functions =
        function_groups_of(node->file, buffer_span(&own->source.raw));

    if (pass->tests) {
        test_sets_build(&own->test_sets, node->file);
        tests_add_scores(pass->tests, &own->test_sets);
        pass->sole_runs[file] = sole_runs_of(pass->tests, &own->test_sets, node);
    }
    if (!site->options->no_source)
        source_page_write(page_begin(site, worker, node, NULL), &own->source, pass->syntax,
                          &functions, pass->tests ? &own->test_sets : NULL);
    if (functions.count > 0) {
        pass->catalogues[file] = catalogue_file(&own->catalogue, node, &functions);
        function_pages_write(page_begin(site, worker, node, NULL), &functions,
                             pass->catalogues[file]);
    }
    function_groups_free(&functions);
}

static int compare_runs(const void *a, const void *b)
{
    const struct run_of_files *left = a, *right = b;

    return left->weight != right->weight ? COMPARE(right->weight, left->weight)
                                         : COMPARE(left->number, right->number);
}

/* The heaviest go first, or one header's thousands of instances would keep a thread busy alone. */
static void order_runs(struct pass *pass)
{
    enum { LINES_PER_FUNCTION = 8 }; /* that take as long to write */

    for (size_t i = 0; i < pass->site->tree.files.count; i++) {
        const struct file *file = pass->site->tree.files.items[i]->file;

        if (i % pass->run_size == 0)
            VEC_PUSH(pass->runs, (struct run_of_files){ .number = pass->runs.count });
        pass->runs.items[pass->runs.count - 1].weight +=
            file->all->lines.count + LINES_PER_FUNCTION * file->functions.count;
    }
    VEC_SORT(pass->runs, compare_runs);
}

static void write_run(void *context, size_t task, unsigned worker)
{
    const struct pass *pass = context;
    size_t run = pass->runs.items[task].number;
    size_t end = MIN((run + 1) * pass->run_size, pass->site->tree.files.count);

    for (size_t file = run * pass->run_size; file < end; file++)
        write_file_pages(pass, file, worker);
}

/* The two long jobs that need every file's functions, side by side. */
static void use_catalogues(void *context, size_t task, unsigned worker)
{
    struct pass *pass = context;

    (void)worker;
    if (task == 0)
        search_index_write(pass->site, pass->catalogues);
    else if (pass->site->constants[V_has_functions].size > 0)
        pass->rankings = rankings_new(pass->site, pass->catalogues);
}

/* Writes the pages of each file, and those that need its functions. */
static void write_files(const struct site *site, const struct tests *tests)
{
    struct pass pass = {
        .site = site,
        .syntax = syntax_new(),
        .tests = tests,
        .catalogues = xcalloc(site->tree.files.count + 1, sizeof *pass.catalogues),
        .sole_runs = xcalloc(site->tree.files.count + 1, sizeof *pass.sole_runs),
        .workers = xcalloc(site->rt->threads, sizeof *pass.workers),
        .run_size =
            MIN(site->tree.files.count / site->rt->threads / RUNS_PER_WORKER + 1, LONGEST_RUN),
    };

    order_runs(&pass);
    parallel_for(site->rt, "writing pages", pass.runs.count, write_run, &pass);
    free(pass.runs.items);
    parallel_for(site->rt, NULL, 2, use_catalogues, &pass);
    if (pass.rankings)
        rankings_write(pass.rankings);
    rankings_free(pass.rankings);
    if (tests)
        test_only_pages_write(site, pass.sole_runs);
    free(pass.sole_runs);
    for (unsigned i = 0; i < site->rt->threads; i++) {
        source_scratch_free(&pass.workers[i].source);
        test_sets_free(&pass.workers[i].test_sets);
        arena_free(&pass.workers[i].catalogue);
    }
    free(pass.workers);
    free(pass.catalogues);
    syntax_free(pass.syntax);
}

static void write_pages(struct site *site, const struct tests *tests)
{
    site->shows_tests = site->options->show_tests && tests->with_coverage > 1;
    choose_metrics(site);
    set_constants(site);
    write_files(site, site->shows_tests ? tests : NULL);
    indexes_write(site);
    if (site->shows_tests)
        tests_page_write(site, tests);
    if (site->options->description_file)
        descriptions_page_write(site, tests);
    if (site->subject->changes)
        changes_page_write(site);
    group_pages_write(site);
    about_page_write(site);
    if (!diag_stopped(site->rt->diag))
        manifest_save(site);
}

static void free_site(struct site *site)
{
    if (site->directory >= 0)
        close(site->directory);
    for (unsigned i = 0; i < site->rt->threads; i++)
        page_free(&site->pages[i]);
    free(site->pages);
    for (size_t i = 0; i < VALUE_COUNT; i++)
        buffer_free(&site->constants[i]);
    for (size_t i = 0; i < TEMPLATE_COUNT; i++)
        template_free(&site->templates[i]);
    arena_free(&site->template_files.arena);
    buffer_free(&site->prolog);
    buffer_free(&site->epilog);
    manifest_free(site->manifest);
    tree_free(&site->tree);
}

static bool write_site(const struct runtime *rt, const char *path,
                       const struct output_subject *subject)
{
    const struct site_options *options = subject->options.site;
    struct site site = { rt, options, subject, path, .directory = -1 };
    struct tests tests = { 0 };

    if (!check_extension(rt->diag, options))
        return false;
    site.pages = xcalloc(rt->threads, sizeof *site.pages);
    tree_build(&site.tree, options, subject);
    if (assets_load(&site) && load_tests(&tests, &site) && site_make_directories(&site) &&
        assets_write(&site))
        write_pages(&site, &tests);
    tests_free(&tests);
    free_site(&site);
    return !diag_stopped(rt->diag);
}

static unsigned needs_with(const struct output_options *options)
{
    return options->site->show_tests || options->site->description_file ? NEEDS_TEST_NAMES : 0;
}

const struct output_format html_output = {
    .needs = NEEDS_DEMANGLING,
    .needs_with = needs_with,
    .write = write_site,
};
