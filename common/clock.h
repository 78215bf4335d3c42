#ifndef COMMON_CLOCK_H
#define COMMON_CLOCK_H

#include <stdint.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

/* Nanoseconds on a clock that never goes back. */
int64_t clock_now_ns(void);
void clock_sleep_ms(int64_t milliseconds);

#endif
