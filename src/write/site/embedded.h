/* embedded.h - the files of html-templates/, which scripts/embed-templates puts in the program. */
#pragma once

struct embedded_file {
    const char *name; /* below html-templates/; NULL ends the list */
    const char *text;
};

extern const struct embedded_file embedded_files[];
