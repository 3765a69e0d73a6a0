/* What the rest of base/ needs from the allocator. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/run.h"

/* Frees every block of a run or scope, and gives back its charges. */
void memory_release(fitd_run *run);

#endif
