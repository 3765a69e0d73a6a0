/* Ranking indexes by their values. */
#ifndef GMM_REPORT_ORDER_H
#define GMM_REPORT_ORDER_H

#include <stddef.h>

/* For qsort_r over indexes into the doubles at `context`: the largest first, and of ties the lowest index. */
static inline int compare_descending(const void *a, const void *b, void *context)
{
    const double *values = context;
    size_t first = *(const size_t *)a, second = *(const size_t *)b;
    if (values[first] != values[second])
        return values[first] > values[second] ? -1 : 1;
    return first < second ? -1 : 1;
}

#endif
