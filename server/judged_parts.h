/* The parts of a problem that can change a verdict, a time, or what a time is worth. */
#ifndef SERVER_JUDGED_PARTS_H
#define SERVER_JUDGED_PARTS_H

#include "server/arena.h"

/*
 * Those parts of a package's `files`: problem.json without its texts and medals, and reference.c
 * without its comments. Two packages judge alike when these are json_equal.
 */
json_t *judged_parts(struct arena *arena, const json_t *files);

#endif
