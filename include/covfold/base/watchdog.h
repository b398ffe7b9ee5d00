/* watchdog.h - ends the run when a call that cannot be interrupted spins, as libiberty does on
 * some crafted symbols. It goes by each thread's CPU time, so a busy machine does not set it off.
 */
#pragma once

#include "covfold/base/runtime.h"

struct watchdog;

/* `complaint` follows the subject in the message. */
struct watchdog *watchdog_new(const struct runtime *rt, const char *complaint);
void watchdog_free(struct watchdog *watchdog);

/* A worker (see parallel.h) starts on `subject`, which is a source's path. Each step of that work
 * is announced, and may take two seconds. */
void watchdog_enter(struct watchdog *watchdog, unsigned worker, const char *subject);
void watchdog_step(struct watchdog *watchdog, unsigned worker);
void watchdog_leave(struct watchdog *watchdog, unsigned worker);
