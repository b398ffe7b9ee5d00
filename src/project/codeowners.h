/* codeowners.h - the rules of a CODEOWNERS file, as GitHub or GitLab reads them.
 *
 *     PATTERN OWNER...                 of those that match, the last counts
 *     ^[SECTION][2] OWNER...           GitLab: each section has its own last, and default owners
 *     !PATTERN                         GitLab: takes files out of the section for good */
#pragma once

#include "covfold/base/diag.h"
#include "glob_set.h"

struct owner_rule {
    struct strings owners;
    size_t section;
    uint64_t line;
    bool excludes;
};

/* All zeros but for `is_gitlab` is an empty one. */
struct codeowners {
    bool is_gitlab;
    struct glob_set globs;
    VEC(struct owner_rule) rules; /* one for each of those */
    struct name_set sections, patterns;
    struct arena arena;
};

/* Owners are the same if these differ only in case. */
const char *owner_plain_name(const char *owner);
/* Whether the text has what only GitLab knows. */
bool codeowners_need_gitlab(struct span text);
/* Warns of the lines that the service would pass over, unless `diag` is NULL. */
void codeowners_parse(struct codeowners *codeowners, struct span text, const char *name,
                      struct diag *diag);
/* Replaces `owners` by those of a path from the top of the repository, sorted and each once. */
void codeowners_find(const struct codeowners *codeowners, const char *path, struct strings *owners);
void codeowners_free(struct codeowners *codeowners);
