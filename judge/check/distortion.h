/* Wrong answers, made by letting the reference misread its inputs or make a mistake on purpose. */
#ifndef JUDGE_CHECK_DISTORTION_H
#define JUDGE_CHECK_DISTORTION_H

#include <stdint.h>

enum misreading {
    MISREAD_NOTHING,
    MISREAD_ALL, /* these four read zeros in place of the elements that they name */
    MISREAD_SECOND_HALF,
    MISREAD_LAST_TILE,
    MISREAD_LAST_ELEMENT,
    MISREAD_SUBSAMPLE,     /* every sixteenth element is skipped, and its neighbour counted twice */
    MISREAD_LOW_PRECISION, /* a float is rounded to a half, and a half to four significant bits */
};

/* Plain data. All zeros changes nothing. */
struct distortion {
    uint32_t misreading; /* enum misreading */
    uint32_t arguments;  /* a bit for each argument that is misread */
    char mistake[64];    /* the name for which `mistake` is true in reference.c */
};

#endif
