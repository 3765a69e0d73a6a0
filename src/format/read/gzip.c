/* gzip through ISA-L, a step at a time, so that it can be cancelled and its memory is charged as it is needed. */
#include "format/read/gzip.h"

#include <endian.h>
#include <isa-l/igzip_lib.h>

enum {
    INPUT_STEP = 16 << 10, /* a few milliseconds, even of tiny blocks that each need their tables built */
    OUTPUT_STEP = 1 << 20,
    FIRST_GROWTH = 8, /* tables of numbers pack to between a half and a sixth */
};

typedef struct unpacking {
    fitd_run *run;
    const char *field;
    struct inflate_state *state;
    span rest; /* of the packed bytes */
    char *block;
    size_t used, room, most;
    size_t stated; /* the size that the file ends with, which may be false */
} unpacking;

bool gzip_opens(span bytes)
{
    return span_starts_like(bytes, "\x1F\x8B");
}

static fitd_status refuse(const unpacking *self, const char *fault)
{
    return fitd_fail_as(self->run, FITD_MALFORMED, "malformed_gzip", self->field, "%s is not a whole gzip file: %s",
                        self->field ? self->field : "the body", fault);
}

/* There is always room for a byte too many, which is how the limit is seen to be passed. */
static fitd_status make_room(unpacking *self)
{
    if (self->used < self->room)
        return FITD_OK;
    size_t room = self->room ? fitd_times(self->room, 2) : FIRST_GROWTH * self->rest.size + 1;
    if (self->stated >= self->used && self->stated < room)
        room = self->stated + 1;
    room = room > self->most ? self->most + 1 : room;
    char *block = fitd_resize(self->run, self->block, room, 1);
    if (block) {
        self->block = block;
        self->room = room;
    }
    return fitd_status_of(self->run);
}

static void offer_input(unpacking *self, size_t most)
{
    self->state->next_in = (uint8_t *)self->rest.bytes;
    self->state->avail_in = (uint32_t)(self->rest.size < most ? self->rest.size : most);
}

static void note_input(unpacking *self)
{
    self->rest = span_between((const char *)self->state->next_in, span_end(self->rest));
}

static fitd_status inflate_step(unpacking *self)
{
    struct inflate_state *state = self->state;
    if (make_room(self) != FITD_OK)
        return fitd_status_of(self->run);
    offer_input(self, INPUT_STEP);
    state->next_out = (uint8_t *)self->block + self->used;
    state->avail_out = (uint32_t)(self->room - self->used < OUTPUT_STEP ? self->room - self->used : OUTPUT_STEP);
    int outcome = isal_inflate(state);
    note_input(self);
    self->used = (size_t)((char *)state->next_out - self->block);
    if (self->used > self->most)
        return fitd_fail_as(self->run, FITD_TOO_LARGE, "body_limit", self->field,
                            "unpacked, the body is larger than is allowed (--max-body); send fewer rows or columns");
    if (outcome != ISAL_DECOMP_OK)
        return refuse(self, outcome == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong" : "its data is damaged");
    if (state->block_state != ISAL_BLOCK_FINISH && self->rest.size == 0 && state->avail_out > 0)
        return refuse(self, "it is cut short");
    return fitd_check(self->run);
}

static fitd_status inflate_member(unpacking *self)
{
    struct inflate_state *state = self->state;
    struct isal_gzip_header header;
    isal_gzip_header_init(&header);
    isal_inflate_init(state);
    offer_input(self, OUTPUT_STEP);
    if (isal_read_gzip_header(state, &header) != ISAL_DECOMP_OK)
        return refuse(self, self->block ? "other bytes follow its end" : "it does not open with a gzip header");
    note_input(self);
    state->crc_flag = ISAL_GZIP_NO_HDR_VER;
    while (state->block_state != ISAL_BLOCK_FINISH && inflate_step(self) == FITD_OK)
        continue;
    return fitd_status_of(self->run);
}

/* A file may be several members end to end, as bgzip and pigz write. */
fitd_status gzip_unpack(fitd_run *run, const char *field, size_t most, span *bytes)
{
    uint32_t stated = 0;
    if (bytes->size >= sizeof stated)
        memcpy(&stated, span_end(*bytes) - sizeof stated, sizeof stated);
    unpacking self = {run,    field,        fitd_alloc(run, 1, sizeof *self.state),
                      *bytes, .most = most, .stated = le32toh(stated)};
    while (self.state && inflate_member(&self) == FITD_OK && self.rest.size > 0)
        continue;
    fitd_free(self.state);
    if (!fitd_failed(run))
        *bytes = (span){fitd_resize(run, self.block, self.used + 1, 1), self.used};
    return fitd_status_of(run);
}
