#include "list.h"

#include <inttypes.h>
#include <stdio.h>

#include "covfold/base/path.h"
#include "covfold/base/text.h"
#include "covfold/cli/run.h"

#define NAME_HEADING "Filename"
#define ELLIPSIS "..."

enum { RATE_WIDTH = 6, WIDEST_GAP = 8, NARROWEST_NAME = sizeof NAME_HEADING - 1 };

/* The widths are those of the number; it gets narrow when names need the room. */
static const struct {
    const char *heading;
    int wide, narrow;
} columns[LCOV_METRICS] = {
    { "Lines", 6, 5 },
    { "Functions", 5, 3 },
    { "Branches", 6, 4 },
    { "MC/DC", 6, 4 },
};

struct layout {
    bool shown[LCOV_METRICS];
    bool narrow;
    size_t name_width;
    bool full_path, has_prefix;
    struct span prefix; /* a directory, without its last '/' */
};

struct row_name {
    struct span directory, name;
};

static int number_width(const struct layout *layout, enum metric metric)
{
    return layout->narrow ? columns[metric].narrow : columns[metric].wide;
}

static size_t cells_width(const struct layout *layout)
{
    size_t width = 0;

    for (enum metric metric = 0; metric < LCOV_METRICS; metric++)
        if (layout->shown[metric])
            width += strlen("|") + RATE_WIDTH + (size_t)number_width(layout, metric);
    return width;
}

static bool is_inside(struct span path, struct span directory)
{
    return span_take_prefix(&path, directory) && span_take_char(&path, '/');
}

/* Finds the directory that holds the most files, and of those the deepest, among the ones that
 * leave few enough names too long. Files are in order, so those of a directory are neighbours. */
static void choose_prefix(struct layout *layout, const struct coverage *coverage,
                          unsigned truncate_max)
{
    struct file *const *files = coverage->files.items;
    size_t most = 0;

    for (size_t first = 0; first < coverage->files.count; first++) {
        struct span path = name_span(&files[first]->path);

        for (size_t size = 0; size < path.size; size++) {
            struct span directory = { path.data, size };
            size_t held = 0, too_long = 0;

            if (path.data[size] != '/' ||
                (first > 0 && is_inside(name_span(&files[first - 1]->path), directory)))
                continue;
            for (size_t i = first;
                 i < coverage->files.count && is_inside(name_span(&files[i]->path), directory);
                 i++) {
                held++;
                too_long += files[i]->path.size - size - 1 > layout->name_width;
            }
            if (too_long * 100 > held * truncate_max || held < most ||
                (held == most && size <= layout->prefix.size))
                continue;
            most = held;
            layout->prefix = directory;
        }
    }
    layout->has_prefix = most > 0;
}

static struct row_name row_name_of(const struct layout *layout, const struct file *file)
{
    struct span path = name_span(&file->path);

    if (layout->full_path)
        return (struct row_name){ SPAN(""), path };
    if (!layout->has_prefix || !is_inside(path, layout->prefix))
        return (struct row_name){ path_directory(path), path_base_name(path) };
    if (layout->prefix.size == 0)
        return (struct row_name){ SPAN(""), path };
    return (struct row_name){ layout->prefix, span_after(path, layout->prefix.size + 1) };
}

static struct layout lay_out(const struct job *job, const struct coverage *coverage)
{
    const struct list_options *options = &job->list;
    struct layout layout = { .full_path = options->full_path, .narrow = true };
    size_t longest = NARROWEST_NAME;

    for (enum metric metric = 0; metric < LCOV_METRICS; metric++)
        layout.shown[metric] =
            !coverage->merge.drop[metric] || (job->acts_as_1_16 && metric != METRIC_CONDITIONS);
    layout.name_width = MAX(options->width, cells_width(&layout) + longest) - cells_width(&layout);
    choose_prefix(&layout, coverage, options->truncate_max);
    for (size_t i = 0; i < coverage->files.count; i++)
        longest = MAX(longest, row_name_of(&layout, coverage->files.items[i]).name.size);

    layout.narrow = false;
    if (options->full_path)
        layout.name_width = longest;
    else if (longest + cells_width(&layout) <= options->width)
        layout.name_width =
            MIN(longest + MIN(longest / 2, WIDEST_GAP), options->width - cells_width(&layout));
    else
        layout.narrow = true;
    return layout;
}

static void add_name(struct buffer *out, struct span name, size_t width)
{
    if (name.size <= width) {
        text_append(out, name, NULL);
        buffer_repeat(out, ' ', width - name.size);
        return;
    }

    size_t kept = width - strlen(ELLIPSIS);

    text_append(out, (struct span){ name.data, kept / 2 }, NULL);
    buffer_add_string(out, ELLIPSIS);
    text_append(out, span_after(name, name.size - (kept - kept / 2)), NULL);
}

static void add_number(struct buffer *out, uint64_t number, int width)
{
    static const char *const units[] = { "", "k", "M", "G" };
    char text[MAX_DIGITS + 2];

    for (size_t unit = 0; unit < COUNT_OF(units); unit++, number /= 1000)
        if (snprintf(text, sizeof text, "%" PRIu64 "%s", number, units[unit]) <= width)
            break;
    buffer_format(out, "%*s", width, text);
}

static void add_cells(struct buffer *out, const struct layout *layout, const struct totals *totals)
{
    for (enum metric metric = 0; metric < LCOV_METRICS; metric++) {
        struct ratio ratio = totals->of[metric];

        if (!layout->shown[metric])
            continue;
        if (ratio.found == 0)
            buffer_add_string(out, "|    - ");
        else
            buffer_format(out, "|%4s%% ", ratio_percent(ratio, ratio.hit < ratio.found).text);
        add_number(out, ratio.found, number_width(layout, metric));
    }
    buffer_add_char(out, '\n');
}

static void add_directory(struct buffer *out, struct span directory)
{
    buffer_add_char(out, '[');
    text_append(out, directory, NULL);
    buffer_add_string(out, span_ends_with(directory, SPAN("/")) ? "]\n" : "/]\n");
}

static void add_rule(struct buffer *out, const struct layout *layout)
{
    buffer_repeat(out, '=', layout->name_width + cells_width(layout));
    buffer_add_char(out, '\n');
}

static void add_headings(struct buffer *out, const struct layout *layout)
{
    add_name(out, SPAN(""), layout->name_width);
    for (enum metric metric = 0; metric < LCOV_METRICS; metric++)
        if (layout->shown[metric])
            buffer_format(out, "|%-*s", RATE_WIDTH + number_width(layout, metric),
                          columns[metric].heading);
    buffer_add_char(out, '\n');
    add_name(out, SPAN(NAME_HEADING), layout->name_width);
    for (enum metric metric = 0; metric < LCOV_METRICS; metric++)
        if (layout->shown[metric])
            buffer_format(out, "|%-*s%*s", RATE_WIDTH, "Rate", number_width(layout, metric), "Num");
    buffer_add_char(out, '\n');
}

static void render(struct buffer *out, const struct output_subject *subject)
{
    const struct coverage *coverage = subject->coverage;
    struct layout layout = lay_out(subject->options.run->job, coverage);
    struct span directory = SPAN("");

    add_headings(out, &layout);
    add_rule(out, &layout);
    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];
        struct row_name row = row_name_of(&layout, file);

        if (!span_equal(row.directory, directory)) {
            directory = row.directory;
            buffer_add_string(out, i > 0 ? "\n" : "");
            if (directory.size > 0)
                add_directory(out, directory);
        }
        add_name(out, row.name, layout.name_width);
        add_cells(out, &layout, &file->totals);
    }
    add_rule(out, &layout);
    buffer_format(out, "%*s", (int)layout.name_width, "Total:");
    add_cells(out, &layout, &coverage->totals);
}

const struct output_format list_output = { .is_for_logs = true,
                                           .is_console_text = true,
                                           .render = render };
