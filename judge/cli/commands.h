/* The subcommands of `wavejudge`. Each gets the arguments from its own name on. */
#ifndef JUDGE_CLI_COMMANDS_H
#define JUDGE_CLI_COMMANDS_H

enum exit_code {
    EXIT_ACCEPTED,
    EXIT_REJECTED,
    EXIT_WRONG_CALL,
    EXIT_JUDGE_ERROR
};

int command_problems(int argc, char **argv);

#endif
