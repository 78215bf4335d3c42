/* The Python that has Triton: WAVEJUDGE_TRITON_PYTHON, else the one that `make triton` installs. */
#ifndef JUDGE_TRITON_PYTHON_H
#define JUDGE_TRITON_PYTHON_H

#include "common/paths.h"

struct triton_python {
    struct path program;  /* the interpreter itself, past links and wrappers */
    struct path prefix;   /* its installation */
    struct path packages; /* the folder that holds the package `triton` */
    char version[64];     /* Triton's */
};

/* Asks the interpreter once, and remembers a success. The error says how to get Triton. */
const struct triton_python *triton_find_python(struct error *error);

#endif
