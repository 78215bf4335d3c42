/* The ranked run on the emulator. */
#ifndef JUDGE_PIPELINE_MODELLED_H
#define JUDGE_PIPELINE_MODELLED_H

#include "judge/pipeline/judging.h"

/*
 * Runs the emulator's ranked shape on a fresh key, and checks every element. Then the same plan
 * meets the hard values, and the configuration that tuning chose meets the correctness cases.
 */
bool modelled_rank(struct judging *judging);

#endif
