/* The ranked run on the emulator. */
#ifndef JUDGE_PIPELINE_MODELLED_H
#define JUDGE_PIPELINE_MODELLED_H

#include "judge/pipeline/judging.h"

/*
 * Runs the emulator's ranked shape on the installation's lasting key for this problem version, so
 * that the same source always gets the same time. Nothing of that data is echoed.
 */
bool modelled_rank(struct judging *judging);

#endif
