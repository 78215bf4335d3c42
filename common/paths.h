/*
 * Where the programs find their files. The prefix is the folder above the one that holds the
 * running program (build/ in a checkout, /usr when packaged), or WAVEJUDGE_PREFIX.
 */
#ifndef COMMON_PATHS_H
#define COMMON_PATHS_H

#include <limits.h>

#include "common/error.h"

/* Returned by value; `text` is empty when the path would not fit. */
struct path {
    char text[PATH_MAX];
};

struct path path_format(const char *format, ...) PRINTF_LIKE(1, 2);

struct path path_of_program(void);

/* PREFIX/share/wavejudge/NAME: problems, kernels, migrations, web. */
struct path path_in_share(const char *name);

/* PREFIX/lib/wavejudge/NAME: the toolchain and what is built for other processes. */
struct path path_in_lib(const char *name);

/*
 * Makes and returns the private folder NAME in the cache: WAVEJUDGE_CACHE, else
 * XDG_CACHE_HOME/wavejudge, else ~/.cache/wavejudge. All in it can be made again.
 */
bool path_cache_folder(const char *name, struct path *out, struct error *error);

#endif
