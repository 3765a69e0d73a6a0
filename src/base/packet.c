/* Writing and reading packets. */
#include "base/packet.h"

#include <string.h>

static size_t padded(size_t bytes)
{
    return (bytes + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

void packet_put(packet *self, const void *items, size_t count, size_t size)
{
    size_t bytes = items ? count * size : 0, heading = items ? bytes : FITD_NONE;
    size_t end = self->size + sizeof heading + padded(bytes);
    if (end > self->room && !fitd_failed(self->run)) {
        self->room = end + self->size;
        self->bytes = fitd_resize(self->run, self->bytes, self->room, 1);
    }
    if (fitd_failed(self->run))
        return;
    char *at = mempcpy(self->bytes + self->size, &heading, sizeof heading);
    if (items)
        memset(mempcpy(at, items, bytes), 0, padded(bytes) - bytes);
    self->size = end;
}

void packet_put_count(packet *self, size_t count)
{
    packet_put(self, &count, 1, sizeof count);
}

void packet_put_text(packet *self, const char *text)
{
    packet_put(self, text, text ? strlen(text) + 1 : 0, 1);
}

const void *packet_take(const char **at, size_t *bytes)
{
    size_t heading = *(const size_t *)*at, size = heading == FITD_NONE ? 0 : heading;
    const char *items = *at + sizeof heading;
    *at = items + padded(size);
    if (bytes)
        *bytes = size;
    return heading == FITD_NONE ? NULL : items;
}

size_t packet_take_count(const char **at)
{
    const size_t *count = packet_take(at, NULL);
    return count ? *count : 0;
}
