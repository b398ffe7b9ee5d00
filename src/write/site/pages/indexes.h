/* indexes.h - the overview, the directory indexes and the list of all files. */
#pragma once

#include "../context.h"

void indexes_write(const struct site *site);
