/* packing.h - keeps a section's lines and branches in a third of the room.
 *
 * The tables of a packed section keep their counts but have no items, so code that forgets to
 * unpack it crashes, and does not miscount. Only merge_options.packs makes any. */
#pragma once

#include "covfold/model/records.h"

/* Moves them into a section that has none. They are sorted first, so that finishing an unpacked
 * copy does not change them. */
void section_pack(struct section *into, struct section *from);
/* These three also take a section that is not packed. */
void section_unpack(struct section *section);
/* A copy to read, which shares the other records. section_drop_unpacked() ends it. */
struct section section_unpacked(const struct section *section);
void section_drop_unpacked(struct section *copy);
