/* staging.h - everything that a run must not leave behind: unfinished outputs, scratch
 * directories and child processes. Safe on any thread.
 *
 * Outputs are built under temporary names and all renamed by staging_publish(), so a run that
 * fails replaces nothing, and removes the directories that it made. SIGINT, SIGTERM, SIGHUP and
 * lack of memory clean up as staging_free() does. The paths returned live as long as the staging.
 */
#pragma once

#include <spawn.h>
#include <sys/types.h>

#include "covfold/base/files.h"

struct staging;

/* Call it before any thread starts, since it decides which thread receives signals.
 * Borrows `scratch_parent`, which is NULL for $TMPDIR or else /tmp. */
struct staging *staging_new(struct diag *diag, const char *scratch_parent);
/* For a part of the run that publishes its own outputs; one such part at a time. */
struct staging *staging_nest(struct staging *outer, struct diag *diag);
/* Removes whatever was not published. */
void staging_free(struct staging *staging);

/* Returns a descriptor of the file that will replace `path`. Reports a failure and returns -1. */
int staging_file(struct staging *staging, const char *path);
/* Returns an empty directory whose contents will be moved into `path`, beside whatever else is
 * there. Reports a failure and returns NULL. */
const char *staging_directory(struct staging *staging, const char *path);
/* Has a file, or a directory that is empty by then, removed when the outputs are published. */
void staging_remove(struct staging *staging, const char *path);
/* Returns an empty directory under `scratch_parent`. Reports a failure and returns NULL. */
const char *staging_scratch(struct staging *staging);

/* For a file that the run reads and then replaces: waits until no other run is doing so, and makes
 * them wait until staging_free(). One that is missing is made, empty, for that time. With
 * `is_synced`, what replaces it is on the disk once it is published. Only on the main thread.
 * Returns false with errno. */
bool staging_lock(struct staging *staging, const char *path, bool is_synced);
/* Notes a file that the run reads, and that no output may replace. */
void staging_spare(struct staging *staging, struct file_id file);
/* The same by its path. It need not exist. */
void staging_spare_path(struct staging *staging, const char *path);

/* Renames every output into place, unless two have one name or one is to be spared. Reports a
 * failure. */
MUST_CHECK bool staging_publish(struct staging *staging);

/* A pipe that no program inherits unasked, whatever other threads start meanwhile. Returns false
 * with errno set. */
bool staging_pipe(struct staging *staging, int ends[2]);
/* posix_spawnp() with default signal handling. The child is killed if the run is interrupted;
 * unless it is in the foreground, so is the process group that it leads. Returns 0 or an errno
 * value. staging_wait() must follow a success. */
int staging_spawn(struct staging *staging, pid_t *child, const posix_spawn_file_actions_t *actions,
                  char *const argv[], char *const environment[], bool is_in_foreground);
/* Returns the child's status, as waitpid() gives it. */
int staging_wait(struct staging *staging, pid_t child);
