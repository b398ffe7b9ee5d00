/* project_file.h - finds and reads covfold.cfg. project_options.h decides which keys apply. */
#pragma once

#include "own_commands.h"

#define PROJECT_FILE "covfold.cfg"

/* One option, as the command line or a key gives it. */
struct setting {
    const struct option_spec *option;
    const char *value; /* NULL for a flag */
    struct place place;
};

struct settings {
    struct setting *items;
    size_t count, capacity;
};

/* The way up from the working directory to the nearest project file in the repository: "", "../"
 * and so on. NULL if there is none. The caller frees it. */
char *project_file_directory(void);

/* Appends the keys, but for flags that are turned off. Borrows `path` for their places, and keeps
 * their values in the job's arena. Reports a line that makes no sense, and returns false. */
MUST_CHECK bool project_file_read(struct job *job, const char *path, struct settings *settings);
