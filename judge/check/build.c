#include "judge/check/build.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "common/paths.h"
#include "judge/sandbox/sandbox.h"
#include "messages/reference.h"

#define PROGRAM_LIMIT_BYTES (16 * MIB)
#define BUILD_CPU_SECONDS 30
#define BUILD_WALL_MS 120000

enum part {
    PART_SOURCE,
    PART_HEADER,
    PART_RUNTIME,
    PART_SCRIPT,
    PART_COUNT
};

static const char *const part_paths[PART_COUNT] = {"/src/reference.c", "/src/reference.h",
                                                   "/src/runtime.o", "/src/build.sh"};

static const char *member_type(const struct argument *argument) {
    if (argument->role != ROLE_SCALAR)
        return "struct array *";
    return argument->type == TYPE_FLOAT ? "double " : "int64_t ";
}

bool reference_write_header(const struct problem *problem, struct buffer *out,
                            struct error *error) {
    if (!file_read(path_in_lib("reference/library.h").text, PROGRAM_LIMIT_BYTES, out, error))
        return false;
    buffer_puts(out, "\n/* Made from problem.json. */\nstruct arguments {\n");
    for (size_t i = 0; i < problem->argument_count; i++)
        buffer_printf(out, "    %s%s;\n", member_type(&problem->arguments[i]),
                      problem->arguments[i].name);
    buffer_puts(out, "};\n\nvoid reference(const struct arguments *a);\n\n"
                     "void reference_entry(struct array *const *arrays, const double *scalars) {\n"
                     "    struct arguments arguments = {\n");
    for (size_t i = 0; i < problem->argument_count; i++) {
        const struct argument *argument = &problem->arguments[i];
        buffer_printf(out, "        %s[%zu],\n",
                      argument->role != ROLE_SCALAR  ? "arrays"
                      : argument->type == TYPE_FLOAT ? "scalars"
                                                     : "(int64_t)scalars",
                      i);
    }
    buffer_puts(out, "    };\n    reference(&arguments);\n}\n");
    return true;
}

static const char *vector_flags(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return "-mavx2 -mfma";
#endif
    return "";
}

/* Sums may be reordered, so that they vectorise: in double that is far below any tolerance. */
static bool write_script(struct buffer *out, struct error *error) {
    /* `cc` is a link through /etc, which the sandbox does not show. */
    struct path compiler;
    if (!realpath("/usr/bin/cc", compiler.text))
        return fail(error, MSG(reference_needs_compiler));
    buffer_printf(out,
                  "cd /src && '%s' -std=gnu17 -O3 %s -fassociative-math -fno-signed-zeros "
                  "-fno-trapping-math -fno-math-errno -Werror=implicit-function-declaration "
                  "-Werror=int-conversion -Werror=incompatible-pointer-types -fmax-errors=3 -pipe "
                  "-s reference.c runtime.o -lm -o /tmp/reference && cat /tmp/reference >&3\n",
                  compiler.text, vector_flags());
    return true;
}

static bool gather_parts(const struct problem *problem, struct buffer parts[PART_COUNT],
                         struct error *error) {
    buffer_puts(&parts[PART_SOURCE], problem->reference);
    return reference_write_header(problem, &parts[PART_HEADER], error) &&
           file_read(path_in_lib("reference/runtime.o").text, PROGRAM_LIMIT_BYTES,
                     &parts[PART_RUNTIME], error) &&
           write_script(&parts[PART_SCRIPT], error);
}

static bool find_in_cache(const struct buffer parts[PART_COUNT], struct path *out,
                          struct error *error) {
    char hashes[PART_COUNT][HASH_HEX_SIZE], name[HASH_HEX_SIZE];
    for (size_t i = 0; i < PART_COUNT; i++)
        hash_sha256_hex(buffer_text(&parts[i]), parts[i].length, hashes[i]);
    hash_sha256_hex(hashes, sizeof hashes, name);
    struct path folder;
    if (!path_cache_folder("references", &folder, error))
        return false;
    *out = path_format("%s/%s", folder.text, name);
    return true;
}

static bool run_compiler(const struct buffer parts[PART_COUNT], int output, struct error *error) {
    struct sandbox_file files[PART_COUNT];
    for (size_t i = 0; i < PART_COUNT; i++)
        files[i] = (struct sandbox_file){part_paths[i], buffer_text(&parts[i]), parts[i].length};
    struct sandbox_request request = {
        .profile = SANDBOX_TOOL,
        .arguments = (const char *const[]){"/bin/sh", part_paths[PART_SCRIPT], NULL},
        .environment = (const char *const[]){"PATH=/usr/bin:/bin", NULL},
        .files = files,
        .file_count = PART_COUNT,
        .descriptors = &(struct sandbox_descriptor){output, 3},
        .descriptor_count = 1,
        .limits = {.wall_ms = BUILD_WALL_MS,
                   .cpu_seconds = BUILD_CPU_SECONDS,
                   .file_bytes = PROGRAM_LIMIT_BYTES},
    };
    struct sandbox_result result;
    if (!sandbox_run(&request, &result, error))
        return false;
    bool built = sandbox_succeeded(&result);
    if (!built)
        error_set(error, MSG(reference_does_not_build, .end_phrase = sandbox_describe(&result),
                             .log = buffer_text(&result.output)));
    buffer_free(&result.output);
    return built;
}

static bool compile(const struct buffer parts[PART_COUNT], struct buffer *program,
                    struct error *error) {
    int output = sandbox_memory_file("", 0, error);
    if (output < 0)
        return false;
    bool built = run_compiler(parts, output, error) &&
                 sandbox_read_memory_file(output, PROGRAM_LIMIT_BYTES, program, error);
    close(output);
    return built;
}

bool reference_build(const struct problem *problem, struct buffer *program, struct error *error) {
    struct buffer parts[PART_COUNT] = {0};
    struct path cached;
    bool built = gather_parts(problem, parts, error) && find_in_cache(parts, &cached, error);
    if (built && !(file_read(cached.text, PROGRAM_LIMIT_BYTES, program, NULL) && program->length)) {
        buffer_truncate(program, 0);
        /* It is kept without the right to execute: it must only ever run in the sandbox. */
        built = compile(parts, program, error) &&
                file_write(cached.text, program->data, program->length, 0600, error);
    }
    for (size_t i = 0; i < PART_COUNT; i++)
        buffer_free(&parts[i]);
    return built;
}
