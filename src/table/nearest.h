/* "Did you mean": the known name that is most like a mistaken one. */
#ifndef TABLE_NEAREST_H
#define TABLE_NEAREST_H

#include "base/span.h"

/* The index of the nearest of `count` names, the first among equals, or FITD_NONE if there are none. `close` may be
 * NULL; it is set if the two are alike enough for one to be a slip for the other. */
size_t nearest_name(span wanted, const char *const *names, size_t count, bool *close);

#endif
