/* Words for how a sandbox ended, and for a machine where none can start. */
#include <string.h>

#include "judge/sandbox/sandbox.h"

static const char *const endings[] = {
    [SANDBOX_KILLED] = "was stopped",
    [SANDBOX_OVER_TIME] = "ran out of time",
    [SANDBOX_OVER_MEMORY] = "ran out of memory",
    [SANDBOX_OVER_TASKS] = "started too many processes or threads",
    [SANDBOX_OVER_OUTPUT] = "wrote too much output",
};

#define NAMESPACE_ADVICE                                                                           \
    "allow user namespaces (sysctl kernel.unprivileged_userns_clone=1 and a "                      \
    "user.max_user_namespaces above 0; in a container, --security-opt seccomp=unconfined)"
#define APPARMOR_ADVICE                                                                            \
    "AppArmor seems to deny it: on Ubuntu, load the profile bwrap-userns-restrict from the "       \
    "package apparmor-profiles; in a container, add --security-opt apparmor=unconfined"

/* By what bubblewrap says. */
static const struct {
    const char *symptom, *advice;
} remedies[] = {
    {"Unknown option", "install bubblewrap 0.8 or later"},
    {"mount proc", "in a container, unmask /proc with --security-opt systempaths=unconfined"},
    {"uid map", APPARMOR_ADVICE},
    {"loopback", APPARMOR_ADVICE},
    {"Failed to make / slave", APPARMOR_ADVICE},
    {"namespace", NAMESPACE_ADVICE},
    {"pivot_root", NAMESPACE_ADVICE},
    {"SECCOMP", "use a kernel with CONFIG_SECCOMP_FILTER"},
};

static struct error describe_breakage(const char *said) {
    struct error words;
    error_set(&words, "could not start in the sandbox (%.*s)", (int)strcspn(said, "\n"), said);
    for (size_t i = 0; i < COUNT_OF(remedies); i++) {
        if (strstr(said, remedies[i].symptom)) {
            error_set(&words, "%s; %s", words.message, remedies[i].advice);
            break;
        }
    }
    return words;
}

struct error sandbox_describe(const struct sandbox_result *result) {
    if (result->end == SANDBOX_BROKEN)
        return describe_breakage(buffer_text(&result->output));
    struct error words;
    const char *signal_name = sigabbrev_np(result->code);
    if (result->end == SANDBOX_EXITED)
        error_set(&words, "exited with status %d", result->code);
    else if (result->end == SANDBOX_SIGNALED)
        error_set(&words, "died of SIG%s", signal_name ? signal_name : "RT");
    else
        error_set(&words, "%s", endings[result->end]);
    return words;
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
           fail(error, "the sandbox does not confine programs (its test %s): reinstall bubblewrap",
                sandbox_describe(&result).message);
}
