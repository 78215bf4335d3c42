/*
 * A problem: its signature, its cases and its texts. docs/authoring.md gives the format.
 *
 * On disk a problem is a folder. Between programs it is a package, one JSON document:
 * {"format": 1, "files": {"problem.json": "...", "statement.md": "...", "reference.c": "...",
 * "kernels/01-idea.hip": "..."}}. Packages are untrusted input.
 */
#ifndef COMMON_PROBLEM_PROBLEM_H
#define COMMON_PROBLEM_PROBLEM_H

#include <jansson.h>
#include <stdint.h>

#include "common/buffer.h"
#include "common/hash.h"
#include "common/problem/fill.h"
#include "common/roofline.h"
#include "common/verdict.h"

#define PROBLEM_ARGUMENT_LIMIT 16
#define PROBLEM_RANK_LIMIT 4
#define PROBLEM_FORMAT 1
#define PROBLEM_DERIVER "derive.hip"
#define PROBLEM_PACKAGE_LIMIT_BYTES                                                                \
    ((size_t)2 << 20) /* all files together; one is at most 256 KiB */
#define PROBLEM_KERNEL_LIMIT 32
#define PROBLEM_CASE_LIMIT 64
#define PROBLEM_SHAPE_LIMIT 4
#define PROBLEM_LARGE_LIMIT 4
#define PROBLEM_HARD_LIMIT 8
#define PROBLEM_LITERAL_LIMIT                                                                      \
    4096 /* elements in one buffer of an example or a user's own input                             \
          */
#define PROBLEM_SAMPLE_LIMIT 65536

enum argument_role {
    ROLE_SCALAR,
    ROLE_INPUT,         /* filled from the key; must come back unchanged */
    ROLE_OUTPUT,        /* starts poisoned */
    ROLE_ZEROED_OUTPUT, /* starts as zeros */
    ROLE_IN_PLACE,      /* filled from the key, and checked as an output */
};

struct argument {
    const char *name;
    const char *c_type; /* as the signature spells it: "const float*", "int" */
    enum element_type type;
    enum argument_role role;
};

/* One argument in one case. */
struct instance_argument {
    double scalar; /* ROLE_SCALAR */
    int rank;
    uint64_t shape[PROBLEM_RANK_LIMIT], count;
    struct fill fill;
    const void *literal; /* when not NULL, the elements themselves, in place of `fill` */
    bool is_derived;     /* by the problem's `deriver` from the other inputs, in place of `fill` */
    /* A sampled check of this output takes `samples` elements, in aligned runs of `sample_run`. */
    uint32_t samples, sample_run;
};

/* One call of `solve`. */
struct instance {
    char name[64];
    struct instance_argument arguments[PROBLEM_ARGUMENT_LIMIT];
    uint64_t scratch_limit; /* bytes */
    struct workload work;
    double items; /* the images or tokens that it yields; 1 where the problem counts none */
    /* Rules of problem.json by input, or NULL: the case's own, and those of all ranked shapes. */
    const json_t *own_fills, *shared_fills;
};

/* The shapes that one kind of device times. A solution is ranked by their geometric mean. */
struct ranking {
    size_t count;
    struct instance shapes[PROBLEM_SHAPE_LIMIT];
};

struct problem {
    const char *slug, *title, *statement, *reference;
    const char *deriver;          /* the source of PROBLEM_DERIVER, or NULL */
    const char *python_reference; /* reference.py, where there is no reference.c; else NULL */
    int version;
    char hash[HASH_HEX_SIZE]; /* of the whole package; workers fetch by it */
    size_t argument_count;
    struct argument arguments[PROBLEM_ARGUMENT_LIMIT];
    struct instance example;
    size_t case_count; /* correctness cases after the example; the emulator can run them all */
    struct instance *cases;
    size_t large_count; /* correctness cases that only a card can run */
    struct instance *large;
    /* Every device is timed at the first. The emulator samples those, and runs the second whole. */
    struct ranking ranked_gpu, ranked_emu;
    bool forbids_libraries; /* CUB, Thrust and their AMD twins */
    json_t *package;        /* owns the texts above */
    json_t *definition;     /* the parsed problem.json */
    void *example_storage;  /* owns the example's literals */
};

/* `kernels` is the folder of its worked solutions, or NULL for FOLDER/kernels. */
struct problem *problem_load_folder(const char *folder, const char *kernels, struct error *error);
struct problem *problem_load_bundled(const char *slug, struct error *error);
/* Keeps a cleaned copy of `package`, so that a BOM or CRLF does not change the hash. */
struct problem *problem_load_package(json_t *package, struct error *error);
void problem_free(struct problem *problem);

/* What a person names on the command line: a folder if `name` is one, or else a bundled slug. */
struct problem *problem_load_named(const char *name, struct error *error);
bool problem_names_folder(const char *name);
bool problem_is_slug(const char *text);

/* The slugs of the bundled problems, in ladder order, as an array. */
json_t *problem_bundled_slugs(struct error *error);

/* [{id, title, summary, rungs: [{slug, teaches}]}] */
json_t *problem_bundled_ladders(struct error *error);

/*
 * All that a solver may see: {slug, title, summary, version, difficulty, tags, signature,
 * arguments: [{name, type, c_type, role, shape, about}],
 * statement (Markdown, with the example, tolerance and ranked shapes written out), hints,
 * starters: {LANGUAGE: source}, example: {inputs, outputs}, medals: {gpu|emu|hip?: {silver, gold}},
 * ranked: {gpu|emu: {...the first of shapes, shapes: [{shape, least_bytes, operations,
 * uses_matrix_unit, scratch_limit}]}}}.
 */
json_t *problem_describe(const struct problem *problem);

/* The worked solutions in order: [{name, language, source}]. The last HIP one is the baseline. */
json_t *problem_kernels(const struct problem *problem);

/*
 * `ranked`, one of the problem's shapes, with other fills: an instance for each set of
 * "hard_values", or without that member for each set of fills among the cases. Returns how many
 * there are.
 */
size_t problem_hard_values(const struct problem *problem, const struct instance *ranked,
                           struct instance out[PROBLEM_HARD_LIMIT]);

/* Whether the author chose those sets for the ranked shapes. Then the reference must answer them.
 */
bool problem_states_hard_values(const struct problem *problem);

/* Makes `text`, such as "M=512,K=2^12", the only ranked shape. The rest is as in the first. */
bool problem_take_own_shape(struct problem *problem, const char *text, struct error *error);

/* The threshold of gold where a plain kernel is as fast as any known: the roofline itself. */
#define PROBLEM_NO_GOLD 1.0

/* The member of `medals` that holds on "emu", "hip" or "cuda": its own, or else "gpu". */
const char *problem_medals_member(const json_t *medals, const char *device_kind);

/* That member's {silver, gold}, or the emulator's where it says "emu". */
json_t *problem_thresholds(const json_t *medals, const char *device_kind);

/* "gold", "silver" or "bronze". */
const char *problem_medal(const json_t *thresholds, double share);

/* The geometric mean of the shapes' times on the roofline. */
double ranking_roofline_ns(const struct device_model *model, const struct ranking *ranking);

/* Appends `extern "C" void solve(...)`, with no semicolon. */
void problem_signature(const struct problem *problem, struct buffer *out);

/* The scalar arguments by name: {"N": 1000}. */
json_t *instance_shape(const struct problem *problem, const struct instance *instance);

/* A user's own small input, in the form of the example's `inputs`. Free it with free(). */
struct instance *instance_from_inputs(const struct problem *problem, const json_t *inputs,
                                      struct error *error);

static inline bool role_is_filled(enum argument_role role) {
    return role == ROLE_INPUT || role == ROLE_IN_PLACE;
}

static inline bool role_is_checked(enum argument_role role) {
    return role == ROLE_OUTPUT || role == ROLE_ZEROED_OUTPUT || role == ROLE_IN_PLACE;
}

static inline bool argument_may_be_size(const struct argument *argument) {
    return argument->role == ROLE_SCALAR && argument->type != TYPE_FLOAT;
}

#endif
