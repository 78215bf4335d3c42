#include "judge/worker/packages.h"

#include <pthread.h>
#include <string.h>

#include "common/paths.h"
#include "messages/worker.h"

#define KEPT_LIMIT 128

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static json_t *kept; /* by hash, oldest first */

static json_t *recall(const char *hash) {
    pthread_mutex_lock(&lock);
    json_t *package = json_deep_copy(json_object_get(kept, hash));
    pthread_mutex_unlock(&lock);
    return package;
}

static void keep(const char *hash, const json_t *package) {
    pthread_mutex_lock(&lock);
    if (!kept)
        kept = json_object();
    if (json_object_size(kept) >= KEPT_LIMIT)
        json_object_del(kept, json_object_iter_key(json_object_iter(kept)));
    json_object_set_new(kept, hash, json_deep_copy(package));
    pthread_mutex_unlock(&lock);
}

static struct problem *load_checked(json_t *package, const char *hash, struct error *error) {
    struct problem *problem = problem_load_package(package, error);
    if (problem && strcmp(problem->hash, hash) != 0) {
        error_set(error, MSG(package_hash_differs, .found = problem->hash, .wanted = hash));
        problem_free(problem);
        return NULL;
    }
    return problem;
}

struct problem *packages_load(struct api *api, const char *hash, struct api_reply *reply) {
    *reply = (struct api_reply){.status = 200, .body = recall(hash)};
    bool is_new = !reply->body;
    struct path path = path_format("/worker/packages/%s", api_escape(hash).text);
    struct problem *problem = NULL;
    if (!is_new || api_call(api, &(struct api_request){.path = path.text}, reply))
        problem = load_checked(reply->body, hash, &reply->error);
    if (problem && is_new)
        keep(hash, reply->body);
    json_decref(reply->body);
    reply->body = NULL;
    return problem;
}
