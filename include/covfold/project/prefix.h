/* prefix.h - which directory makes a set of relative paths fit? A diff, a moved checkout, a
 * collected report and a compiler's notes all ask that. The directory that explains the most of
 * their paths is believed, and each path is then looked up exactly. One thread at a time. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/base/name.h"

/* Where the candidates are known. `fit` scores one of them, and none scores above `perfect`.
 * Returns the first with the best score, or NULL if all score 0. */
const char *prefix_choose(const struct strings *directories, size_t perfect,
                          size_t (*fit)(void *context, const char *directory), void *context);

/* Where they are not, whole paths suggest them: /ci/src/a.c fits the end src/a.c with the prefix
 * /ci/, which gets a vote. Add the ends first, and then offer the whole paths. */

struct prefix {
    struct name directory; /* with its last '/'; see path_add_key() */
    size_t votes;
    bool is_believed; /* for the caller */
};

struct fit {
    struct prefix *prefix;
    void *whole; /* as it was offered */
};

struct path_end {
    struct name path;
    VEC(struct fit) fits; /* in the order of the offers */
};

/* Set the first three, or leave them zero. */
struct prefix_search {
    bool any_case;
    /* Whether a whole path that has this end is known to be another file. */
    bool (*is_ruled_out)(void *context, const void *whole, struct span end);
    void *context;

    const struct prefix *best; /* by prefix_is_better(); NULL without votes */
    struct name_set prefixes, ends;
    struct arena arena;
    struct buffer key;
};

/* Paths are normalised. An equal path fits with the empty prefix, which gets no vote. */
struct path_end *prefix_search_add(struct prefix_search *search, struct span end);
void prefix_search_offer(struct prefix_search *search, struct span path, void *whole);
/* `directory` ends with '/'. With no votes, this only finds it. */
struct prefix *prefix_search_vote(struct prefix_search *search, struct span directory,
                                  size_t votes);
void prefix_search_free(struct prefix_search *search);

/* More votes come first, and then the directory that is nearer to "/". */
bool prefix_is_better(const struct prefix *a, const struct prefix *b);
