/* A reply's bytes as a chain of pieces. */
#include "format/write/output.h"

enum {
    FIRST_BUFFER = 8 << 10, /* holds all but the per-row results of most replies */
    LARGEST_BUFFER = 8 << 20,
    FIRST_PIECES = 16,
    SMALL_OUTPUT = 64 << 10, /* copying this much costs less than a second call of the network */
};

output output_open(fitd_run *run, fitd_run *owner)
{
    return (output){.run = run, .owner = owner};
}

static void add_piece(output *out, struct iovec piece)
{
    if (out->failed || piece.iov_len == 0)
        return;
    if (out->piece_count == out->piece_capacity) {
        size_t capacity = out->piece_capacity ? 2 * out->piece_capacity : FIRST_PIECES;
        struct iovec *pieces = fitd_resize(out->run, out->pieces, capacity, sizeof *pieces);
        out->failed = !pieces;
        if (!pieces)
            return;
        out->pieces = pieces;
        out->piece_capacity = capacity;
    }
    out->pieces[out->piece_count++] = piece;
    out->size += piece.iov_len;
}

static void close_piece(output *out)
{
    add_piece(out, (struct iovec){out->start, (size_t)(out->at - out->start)});
    out->start = out->at;
}

/* Each buffer is as large as all before it, within bounds. */
static char *open_buffer(output *out, size_t wanted)
{
    close_piece(out);
    size_t size = out->size < FIRST_BUFFER ? FIRST_BUFFER : out->size < LARGEST_BUFFER ? out->size : LARGEST_BUFFER;
    if (size < wanted)
        size = wanted;
    char *buffer = out->failed ? NULL : fitd_alloc(out->run, size, 1);
    if (buffer) {
        fitd_keep(out->owner, buffer);
        out->start = out->at = buffer;
        out->end = buffer + size;
    }
    return buffer;
}

char *output_room(output *out, size_t size)
{
    if (out->failed)
        return NULL;
    if (out->at && size <= (size_t)(out->end - out->at))
        return out->at;
    char *room = open_buffer(out, size);
    out->failed = !room;
    return room;
}

void output_write(output *out, span bytes)
{
    char *to = output_room(out, bytes.size);
    if (to)
        out->at = mempcpy(to, bytes.bytes, bytes.size);
}

void output_attach(output *out, const struct iovec *pieces, size_t count)
{
    close_piece(out);
    for (size_t i = 0; i < count; i++)
        add_piece(out, pieces[i]);
}

bool output_goes_on(output *out)
{
    if (fitd_check(out->run) != FITD_OK)
        out->failed = true;
    return !out->failed;
}

static fitd_status join_pieces(output *out)
{
    char *whole = fitd_alloc(out->run, out->size, 1), *to = whole;
    if (!whole)
        return fitd_status_of(out->run);
    fitd_keep(out->owner, whole);
    for (size_t i = 0; i < out->piece_count; i++)
        to = mempcpy(to, out->pieces[i].iov_base, out->pieces[i].iov_len);
    out->pieces[0] = (struct iovec){whole, out->size};
    out->piece_count = 1;
    return FITD_OK;
}

fitd_status output_finish(output *out)
{
    close_piece(out);
    if (out->failed)
        return fitd_status_of(out->run);
    fitd_keep(out->owner, out->pieces);
    return out->piece_count > 1 && out->size <= SMALL_OUTPUT ? join_pieces(out) : FITD_OK;
}
