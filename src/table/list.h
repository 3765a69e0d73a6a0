/* A list that doubles as it grows. Its capacity is not stored: it is the next power of two. */
#ifndef TABLE_LIST_H
#define TABLE_LIST_H

#include "base/run.h"

/* Makes room for one more item after `count`. Returns the list, which may have moved, or NULL if there is no memory. */
static inline void *list_grow(fitd_run *run, void *list, size_t count, size_t item_size)
{
    enum { FIRST_ROOM = 16 };
    if (count == 0 || (count >= FIRST_ROOM && (count & (count - 1)) == 0))
        return fitd_resize(run, list, count ? 2 * count : FIRST_ROOM, item_size);
    return list;
}

#endif
