/* What the host pass compiles: the submission, and then the judge's call of `solve`. */
#include "solution.hip"

#ifndef WAVEJUDGE_DEVICE_PASS
#include <entry.hpp>
#endif
