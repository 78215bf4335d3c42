#include "judge/pipeline/modelled.h"

#include <sodium.h>
#include <string.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/paths.h"
#include "judge/pipeline/tune.h"
#include "messages/files.h"
#include "messages/verdict.h"

/* Two first runs may race. Linking never replaces, so both end up reading the same secret. */
static bool read_local_secret(struct buffer *secret, struct error *error) {
    struct path folder;
    if (!path_cache_folder("keys", &folder, error))
        return false;
    struct path path = path_format("%s/modelled", folder.text);
    if (access(path.text, F_OK) != 0) {
        char fresh[HASH_HEX_SIZE];
        hash_random_hex(fresh);
        struct path draft = path_format("%s.%d", path.text, (int)gettid());
        if (!file_write(draft.text, fresh, strlen(fresh), 0600, error))
            return false;
        bool placed = link(draft.text, path.text) == 0 || access(path.text, F_OK) == 0 ||
                      fail_errno(error, MSG(cannot_write, .path = path.text));
        unlink(draft.text);
        if (!placed)
            return false;
    }
    return file_read(path.text, 1024, secret, error);
}

static bool lasting_key(const struct judge_request *request, struct fill_key *key,
                        struct error *error) {
    struct buffer seed = {0};
    if (request->model_secret)
        buffer_puts(&seed, request->model_secret);
    bool ok = request->model_secret || read_local_secret(&seed, error);
    buffer_printf(&seed, " %s %d", request->problem->slug, request->problem->version);
    crypto_generichash((unsigned char *)key, sizeof *key, (const unsigned char *)buffer_text(&seed),
                       seed.length, NULL, 0);
    buffer_free(&seed);
    return ok;
}

static void run_ranked(struct judging *judging, struct capture *capture, json_t *entry) {
    struct outcome *outcome = &judging->outcome;
    struct run_request run = {.key = capture->key,
                              .instruction_budget = judging_budget(judging, &judging->ranked),
                              .style = RUN_PROFILED};
    struct session_times times;
    if (!tune_choose(judging, capture->key) || !judging_stage(judging, &judging->ranked))
        return;
    bool ran = session_run(judging->session, &run, &times, outcome);
    judging_take_report(judging, &judging->ranked, run.style, false);
    if (!ran || !capture_take(capture, judging->session, true, outcome) ||
        !capture_check(capture, judging->reference, ECHO_NOTHING, entry, outcome))
        return;
    judging->time_ns = times.device.plan_ns > 0 ? times.device.plan_ns : 1;
    judging->runs = 1;
}

bool modelled_rank(struct judging *judging) {
    int64_t start_ns = clock_now_ns();
    judging_announce(judging, "timing");
    struct capture capture = {judging->request->problem, judging->ranked.instance, {{0}}, {{0}}};
    struct error error;
    if (!lasting_key(judging->request, &capture.key, &error))
        return outcome_break(&judging->outcome, error.reason);
    if (!judging_record_all(judging))
        return false;
    json_t *entry = judging_open_case(judging, capture.instance);
    run_ranked(judging, &capture, entry);
    capture_free(&capture);
    if (judging_has_finding(judging, "race"))
        judging->unranked_reason = MSG_CODE(unranked_race);
    judging->timing_ns = clock_now_ns() - start_ns;
    return judging_close_case(judging, entry, &judging->ranked);
}
