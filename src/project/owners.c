#include "covfold/project/owners.h"

#include "codeowners.h"
#include "covfold/base/destination.h"
#include "covfold/base/path.h"
#include "covfold/base/stream.h"

/* The repository that a CODEOWNERS file is in, if the top is in that too; otherwise the top. */
static struct span repository_of(struct span file, struct span top)
{
    struct span directory = path_directory(file), name = path_base_name(directory), rest;

    if (span_equal(name, SPAN(".github")) || span_equal(name, SPAN(".gitlab")) ||
        span_equal(name, SPAN("docs")))
        directory = path_directory(directory);
    return span_equal(path_base_name(file), SPAN("CODEOWNERS")) && directory.size > 1 &&
                   path_is_below(top, directory, &rest)
               ? directory
               : top;
}

static enum owners_rules rules_of(struct span file, struct span text)
{
    struct span directory = path_base_name(path_directory(file));

    if (span_equal(directory, SPAN(".github")))
        return RULES_GITHUB;
    return span_equal(directory, SPAN(".gitlab")) || codeowners_need_gitlab(text) ? RULES_GITLAB
                                                                                  : RULES_BY_FILE;
}

static struct group *the_group(void *group, uint32_t line)
{
    (void)line;
    return group;
}

struct owning {
    struct diag *diag;
    const struct coverage *coverage;
    struct grouping *grouping;
    struct span top, repository;
    struct codeowners rules, rival; /* the other service's, if it is not known whose file it is */
    bool may_be_rivals;
    bool has_warned;
    struct name_set owners;
    struct arena arena;
};

/* The group has the name as it first came. */
static struct group *group_of_owner(struct owning *work, const char *name)
{
    struct buffer key = { 0 };

    path_add_key(&key, span_of(owner_plain_name(name)), true);
    struct owner {
        struct name key;
        struct group *group;
    } *owner = name_intern(&work->owners, &work->arena, buffer_span(&key), sizeof *owner, NULL);

    if (!owner->group)
        owner->group = grouping_group(work->grouping, span_of(name));
    buffer_free(&key);
    return owner->group;
}

static void add_file(struct owning *work, const struct file *file, const char *name)
{
    struct strings owners = { 0 }, rivals = { 0 };
    struct buffer absolute = { 0 };
    struct span path;

    path_resolve(&absolute, work->top, span_of(file->identity->from_top));
    buffer_string(&absolute);
    if (path_is_below(buffer_span(&absolute), work->repository, &path)) {
        codeowners_find(&work->rules, path.data, &owners);
        if (work->may_be_rivals)
            codeowners_find(&work->rival, path.data, &rivals);
    } else if (!work->has_warned) {
        work->has_warned = true;
        diag_warn(work->diag, FAULT_PATH, (struct place){ .file = name },
                  "files outside the repository, such as %s, have no owner; --source-root or "
                  "--substitute can line the paths up, or --exclude drop them",
                  file->identity->from_top);
    }
    if (work->may_be_rivals && !strings_equal(&owners, &rivals)) {
        work->may_be_rivals = false;
        diag_warn(work->diag, FAULT_USAGE, (struct place){ .file = name },
                  "this is read by GitHub's rules, but GitLab's give %s other owners; choose with "
                  "--owners-rules",
                  file->identity->from_top);
    }
    if (owners.count == 0)
        strings_add(&owners, UNOWNED);
    for (size_t i = 0; i < owners.count; i++)
        group_records(work->coverage, file, the_group, group_of_owner(work, owners.items[i]));
    strings_free(&owners);
    strings_free(&rivals);
    buffer_free(&absolute);
}

bool group_by_owners(struct diag *diag, const struct owners_options *options, const char *top,
                     const struct coverage *coverage, struct grouping *grouping)
{
    struct buffer text = { 0 };
    const char *failure = read_text_file(options->path, SETTINGS_LIMIT, &text);
    char *file = destination_resolve(options->path);
    enum owners_rules rules =
        options->rules ? options->rules : rules_of(span_of(file), buffer_span(&text));
    struct owning work = { diag,
                           coverage,
                           grouping,
                           span_of(top),
                           repository_of(span_of(file), span_of(top)),
                           .rules.is_gitlab = rules == RULES_GITLAB,
                           .rival.is_gitlab = true,
                           .may_be_rivals = rules == RULES_BY_FILE };

    if (failure)
        diag_fail(diag, (struct place){ .file = options->path }, "cannot read: %s", failure);
    codeowners_parse(&work.rules, buffer_span(&text), options->path, diag);
    codeowners_parse(&work.rival, buffer_span(&text), options->path, NULL);
    for (size_t i = 0; !failure && i < coverage->files.count; i++)
        add_file(&work, coverage->files.items[i], options->path);
    grouping_sort(grouping);
    codeowners_free(&work.rules);
    codeowners_free(&work.rival);
    name_set_free(&work.owners);
    arena_free(&work.arena);
    buffer_free(&text);
    free(file);
    return !diag_stopped(diag);
}
