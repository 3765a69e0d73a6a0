/* Which form of reply an Accept header asks for (RFC 9110, 12.5.1). */
#ifndef API_CALL_ACCEPT_H
#define API_CALL_ACCEPT_H

#include "format/write/row_writer.h"

/* The writer that ranks first: by quality, then by being named and not only covered, then by coming first. It is JSON's
 * if none is accepted. In both functions `accept` may be NULL. */
const row_writer *accept_writer(const char *accept);

/* Whether an event stream is accepted by name, and no other form has a higher quality. A wildcard does not ask for
 * one. */
bool accept_names_events(const char *accept);

#endif
