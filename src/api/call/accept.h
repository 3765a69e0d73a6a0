/* Which form of reply an Accept header asks for (RFC 9110, 12.5.1). */
#ifndef API_CALL_ACCEPT_H
#define API_CALL_ACCEPT_H

#include <stdbool.h>

/* Whether CSV ranks above JSON: by quality, then by being named and not only covered, then by coming first. In both
 * functions `accept` may be NULL. */
bool accept_prefers_csv(const char *accept);

/* Whether an event stream is accepted by name. A wildcard does not ask for one. */
bool accept_names_events(const char *accept);

#endif
