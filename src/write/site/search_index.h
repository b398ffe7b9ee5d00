/* search_index.h - what the site's script looks things up in. The indexes are scripts, since a
 * page that was opened from a disk may load scripts but not data.
 *
 *   covfold-files.js     covfoldFiles = [["path", "its page", doubted, hit, found, hit, ...], ...]
 *   covfold-search.js    covfoldIndex = [["path", "its page", ["function", line, ...]], ...]
 *   covfold-symbols.js   covfoldSymbols = [[sum, [sum, sum], ...], ...]
 *
 * `doubted` has a bit for each rate. The second is written packed, as
 * html-templates/search-index.js describes. In a site without sources, each file there ends with a
 * list that gives the piece of its table in which each function is. The third has the same files
 * and functions, with a CRC-32 for each mangled name. */
#pragma once

#include "catalogue.h"

#define SEARCH_INDEX_NAME ASSET_PREFIX "search.js"

/* Takes a catalogue for each of the tree's files. */
void search_index_write(const struct site *site, const struct file_catalogue *catalogues);

/* Appends the search index's address. Its query changes with the content of any index although
 * their names do not: a site that is written again and again does not collect old ones. */
void search_index_address(struct buffer *out, const struct site *site);
