/* Arrays and structs laid end to end, for another process of the same program.
 *
 * Each item is its size and then its bytes, padded so that it can be read in place. The reader trusts the writer. */
#ifndef BASE_PACKET_H
#define BASE_PACKET_H

#include "base/run.h"

/* Starts as {run}. A failure is recorded in the run, and makes later puts do nothing. */
typedef struct packet {
    fitd_run *run;
    char *bytes;
    size_t size, room;
} packet;

/* `items` may be NULL, and is then read as NULL. */
void packet_put(packet *self, const void *items, size_t count, size_t size);
void packet_put_count(packet *self, size_t count);
void packet_put_text(packet *self, const char *text);

/* These read at `*at`, and move it on. `bytes` may be NULL. */
const void *packet_take(const char **at, size_t *bytes);
size_t packet_take_count(const char **at);

#endif
