/* search_index.h - what the site's script looks things up in. Both indexes are scripts, since a
 * page that was opened from a disk may load scripts but not data.
 *
 *   covfold-files.js    covfoldFiles = [["path", "its page", hit, found, hit, found, ...], ...]
 *   covfold-search.js   covfoldIndex = [["path", "its page", ["function", line, ...]], ...]
 *
 * The second is written packed, as html-templates/search-index.js describes. */
#pragma once

#include "catalogue.h"

#define SEARCH_INDEX_NAME ASSET_PREFIX "search.js"

/* Takes a catalogue for each of the tree's files. */
void search_index_write(const struct site *site, const struct file_catalogue *catalogues);

/* Appends the search index's address. Its query changes with the content of either index although
 * their names do not: a site that is written again and again does not collect old ones. */
void search_index_address(struct buffer *out, const struct site *site);
