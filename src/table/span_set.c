/* A list of spans with a hash set over it. Both double when the list is full. */
#include "table/span_set.h"

enum { FIRST_ROOM = 16 };

typedef struct lookup {
    const span *items;
    span wanted;
} lookup;

static bool is_wanted(const void *context, size_t item)
{
    const lookup *self = context;
    return span_equal(self->items[item], self->wanted);
}

static uint32_t *slot_of(const span_set *self, span item)
{
    lookup search = {self->items, item};
    return hash_set_slot(&self->index, hash_bytes(&self->index, item.bytes, item.size), is_wanted, &search);
}

size_t span_set_find(const span_set *self, span item)
{
    uint32_t found = self->count ? *slot_of(self, item) : 0;
    return found ? found - 1 : FITD_NONE;
}

static bool grow(fitd_run *run, span_set *self)
{
    size_t room = self->room ? 2 * self->room : FIRST_ROOM;
    span *items = fitd_resize(run, self->items, room, sizeof *items);
    self->items = items ? items : self->items;
    hash_set larger;
    if (!items || hash_set_make(run, room, &larger) != FITD_OK)
        return false;
    fitd_free(self->index.slots);
    self->index = larger;
    self->room = room;
    for (size_t i = 0; i < self->count; i++)
        *slot_of(self, items[i]) = (uint32_t)i + 1;
    return true;
}

size_t span_set_add(fitd_run *run, span_set *self, span item)
{
    if (self->count == self->room && !grow(run, self))
        return FITD_NONE;
    uint32_t *slot = slot_of(self, item);
    if (*slot == 0) {
        self->items[self->count++] = item;
        *slot = (uint32_t)self->count;
    }
    return *slot - 1;
}
