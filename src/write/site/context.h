/* context.h - what all the pages of a site share. It is constant once pages are being written. */
#pragma once

#include "markup/template.h"
#include "markup/values.h"
#include "tree.h"

enum template_id {
    TEMPLATE_INDEX,
    TEMPLATE_SOURCE,
    TEMPLATE_FILE_FUNCTIONS,
    TEMPLATE_FUNCTIONS,
    TEMPLATE_TESTS,
    TEMPLATE_TEST_ONLY,
    TEMPLATE_DESCRIPTIONS,
    TEMPLATE_CHANGES,
    TEMPLATE_ABOUT,
    TEMPLATE_RISK,
    TEMPLATE_GROUPS,
    TEMPLATE_GROUP,
    TEMPLATE_COUNT
};

struct site {
    const struct runtime *rt;
    const struct site_options *options;
    const struct output_subject *subject;
    const char *destination;
    struct tree tree;
    int directory; /* a descriptor of where the files go */
    struct manifest *manifest;

    enum metric metrics[METRICS]; /* those that are shown */
    size_t metric_count;
    bool shows_tests; /* it was asked for, and there are several */

    struct template_files template_files;
    struct program templates[TEMPLATE_COUNT];
    bool shows[TEMPLATE_COUNT][VALUE_COUNT];
    struct span index_unpacker; /* search-index.js */
    struct buffer prolog, epilog;
    struct buffer constants[VALUE_COUNT]; /* the values that every page starts with */

    struct page *pages; /* one for each worker */
};

/* These take a path from the top of the site, and report a failure. */
int site_create(const struct site *site, const char *path); /* returns a descriptor or -1 */
bool site_append(const struct site *site, const char *path, int descriptor, struct span bytes);
bool site_close(const struct site *site, const char *path, int descriptor);
/* All three. */
bool site_save(const struct site *site, const char *path, struct span bytes);
/* Sets `directory` and `manifest`, and makes the tree's directories. */
MUST_CHECK bool site_make_directories(struct site *site);
