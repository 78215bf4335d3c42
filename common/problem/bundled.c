/* The problems that come with Wavejudge. problems/ladders.json lists them all. */
#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "common/json.h"
#include "common/paths.h"
#include "common/problem/internal.h"
#include "common/text.h"
#include "messages/problem.h"

json_t *problem_bundled_ladders(struct error *error) {
    struct buffer text = {0};
    json_t *ladders = NULL;
    if (file_read(path_in_share("problems/ladders.json").text, SOURCE_LIMIT_BYTES, &text, error))
        ladders = json_parse(text.data, text.length, error);
    buffer_free(&text);
    return ladders;
}

json_t *problem_bundled_slugs(struct error *error) {
    json_t *ladders = problem_bundled_ladders(error);
    if (!ladders)
        return NULL;
    json_t *slugs = json_array();
    for (size_t i = 0; i < json_array_size(ladders); i++) {
        const json_t *rungs = json_object_get(json_array_get(ladders, i), "rungs");
        for (size_t j = 0; j < json_array_size(rungs); j++)
            json_array_append(slugs, json_object_get(json_array_get(rungs, j), "slug"));
    }
    json_decref(ladders);
    return slugs;
}

struct problem *problem_load_bundled(const char *slug, struct error *error) {
    struct path name = path_format("%s", slug);
    for (char *at = name.text; *at; at++)
        *at = (char)(*at == '_' ? '-' : tolower((unsigned char)*at));
    struct path folder = path_in_share(path_format("problems/%s", name.text).text);
    if (!problem_is_slug(name.text) || access(folder.text, F_OK) != 0) {
        error_set(error, MSG(no_bundled_problem, .slug = slug));
        return NULL;
    }
    struct path kernels = path_in_share(path_format("kernels/%s", name.text).text);
    return problem_load_folder(folder.text, kernels.text, error);
}

bool problem_names_folder(const char *name) {
    return strchr(name, '/') || access(path_format("%s/problem.json", name).text, F_OK) == 0;
}

struct problem *problem_load_named(const char *name, struct error *error) {
    return problem_names_folder(name) ? problem_load_folder(name, NULL, error)
                                      : problem_load_bundled(name, error);
}
