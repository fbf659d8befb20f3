#pragma once

// Courses' headers often wrap these, and WASI lacks them. A program is refused when it starts a thread, so none can be
// ended.

#include_next <pthread.h>

#include <errno.h>
#include <stdlib.h>

static inline int pthread_cancel(pthread_t) { return ESRCH; }
static inline __attribute__((noreturn)) void pthread_exit(void*) { exit(0); }
