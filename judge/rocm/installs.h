/*
 * Where ROCm is installed. It is looked for at each use and never stored, so an upgrade, a move or
 * a removal needs no step of ours.
 */
#ifndef JUDGE_ROCM_INSTALLS_H
#define JUDGE_ROCM_INSTALLS_H

#include <glob.h>

#include "common/paths.h"

#define ROCM_LEAST_VERSION 604 /* a hundred times the major version, plus the minor */
#define ROCM_PART_LIMIT 16     /* that rocm_add_parts gives */

/*
 * Appends what matches each of the patterns under `folder`, the newest version first. They have
 * spaces between them. Start with a zeroed glob_t, and end with globfree.
 */
void paths_add_matches(glob_t *paths, struct path folder, const char *patterns);

/* The real paths of the folders that may hold ROCm's include/ and lib/, the most wanted first. */
void rocm_find_roots(glob_t *out);

/* The version of HIP's headers under `root`, counted as ROCM_LEAST_VERSION is; or 0. */
int rocm_header_version(const char *root);

/* The libamdhip64 to judge with, and its root. False leaves it to the system's library path. */
bool rocm_find_runtime(struct path *library, struct path *root);

/* What a sandbox must see of a root. The rest, such as a conda environment's settings, it may not.
 */
void rocm_add_parts(glob_t *paths, const char *root);

#endif
