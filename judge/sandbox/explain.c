/* Words for how a sandbox ended, and for a machine where none can start. */
#include <string.h>

#include "common/text.h"
#include "judge/sandbox/sandbox.h"
#include "messages/sandbox.h"

static const char *const endings[] = {
    [SANDBOX_KILLED] = MSG_CODE(end_stopped),
    [SANDBOX_OVER_TIME] = MSG_CODE(end_over_time),
    [SANDBOX_OVER_MEMORY] = MSG_CODE(end_over_memory),
    [SANDBOX_OVER_TASKS] = MSG_CODE(end_over_tasks),
    [SANDBOX_OVER_OUTPUT] = MSG_CODE(end_over_output),
};

/* By what bubblewrap says. */
static const struct {
    const char *symptom, *advice;
} remedies[] = {
    {"Unknown option", MSG_CODE(sandbox_needs_newer_bubblewrap)},
    {"mount proc", MSG_CODE(sandbox_needs_proc)},
    {"uid map", MSG_CODE(sandbox_needs_apparmor_profile)},
    {"loopback", MSG_CODE(sandbox_needs_apparmor_profile)},
    {"Failed to make / slave", MSG_CODE(sandbox_needs_apparmor_profile)},
    {"namespace", MSG_CODE(sandbox_needs_namespaces)},
    {"pivot_root", MSG_CODE(sandbox_needs_namespaces)},
    {"SECCOMP", MSG_CODE(sandbox_needs_seccomp)},
};

static struct message describe_breakage(const char *said) {
    struct message breakage =
        MSG(end_not_started, .words = text_excerpt(said, strcspn(said, "\n")).text);
    for (size_t i = 0; i < COUNT_OF(remedies); i++)
        if (strstr(said, remedies[i].symptom))
            return MSG(end_with_remedy, .end_phrase = breakage,
                       .remedy_phrase = message_of(remedies[i].advice));
    return breakage;
}

struct message sandbox_describe(const struct sandbox_result *result) {
    const char *signal_name = sigabbrev_np(result->code);
    switch (result->end) {
    case SANDBOX_BROKEN:
        return describe_breakage(buffer_text(&result->output));
    case SANDBOX_EXITED:
        return MSG(end_exited, .status = result->code);
    case SANDBOX_SIGNALED:
        return MSG(end_signaled, .signal = signal_name ? signal_name : "RT");
    default:
        return message_of(endings[result->end]);
    }
}

bool sandbox_probe(struct error *error) {
    static const char script[] =
        "test $$ -lt 10 && test ! -e /etc/passwd && test ! -w /usr/bin && test -w /tmp";
    struct sandbox_request request = {.profile = SANDBOX_TOOL,
                                      .arguments = (const char *[]){"/bin/sh", "-c", script, NULL},
                                      .limits = {.wall_ms = 60000}};
    struct sandbox_result result;
    if (!sandbox_run(&request, &result, error))
        return false;
    buffer_free(&result.output);
    return sandbox_succeeded(&result) ||
           fail(error, MSG(sandbox_does_not_confine, .end_phrase = sandbox_describe(&result)));
}
