/*
 * The runner: this program started again inside a sandbox, where it drives one device for one
 * submission. A kernel might corrupt it, so it holds no expected output, no key but the present
 * run's, and no say in a verdict of accepted.
 */
#ifndef JUDGE_REPLAY_RUNNER_H
#define JUDGE_REPLAY_RUNNER_H

#define RUNNER_COMMAND "internal-runner"

/* Answers requests on its channel until it closes. */
int runner_main(int argc, char **argv);

#endif
