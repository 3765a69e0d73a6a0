/* Finding the end of a large array, and where to cut it, without parsing it.
 *
 * The text is taken in chunks, side by side, and each chunk 64 bytes at a time as bit masks (Langdale and Lemire,
 * "Parsing gigabytes of JSON per second"). A chunk knows neither how deep it starts nor whether it starts in a string.
 * So it tallies depth from its own start, once for each answer; every bracket counts for just one of the two. Going
 * through the chunks in order then shows which tally is the true one, and whether its lowest commas are the array's. */
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "format/json/json_cursor.h"
#include "table/list.h"
#include "table/source.h"

enum { BLOCK = 64, LANES = 16, MOST_CHUNKS = 64 };

typedef signed char byte_lanes __attribute__((vector_size(LANES)));

typedef struct block_masks {
    uint64_t opens, closes, commas, quotes, backslashes;
} block_masks;

typedef struct tally {
    ptrdiff_t depth, lowest;
    size_t commas; /* at the lowest depth */
    const char *first_comma;
    const char *closing; /* the first bracket to take the depth below 0, in a tally that stops there */
} tally;

typedef struct chunk {
    span text;
    tally tallies[2]; /* had it begun outside a string, and inside one */
    bool odd_quotes;
} chunk;

static inline uint64_t bits_of(byte_lanes matches)
{
#ifdef __SSE2__
    return (uint16_t)_mm_movemask_epi8((__m128i)matches);
#else
    const uint64_t ONE_BIT_EACH = 0x8040201008040201, SUM_OF_BYTES = 0x0101010101010101;
    uint64_t halves[2];
    memcpy(halves, &matches, sizeof halves);
    return (halves[0] & ONE_BIT_EACH) * SUM_OF_BYTES >> 56 | ((halves[1] & ONE_BIT_EACH) * SUM_OF_BYTES >> 56) << 8;
#endif
}

static inline block_masks classify(const char *at, const char *end)
{
    char padded[BLOCK];
    if (end - at < BLOCK)
        at = memcpy(memset(padded, ' ', BLOCK), at, (size_t)(end - at));
    block_masks masks = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < BLOCK; i += LANES) {
        byte_lanes bytes;
        memcpy(&bytes, at + i, LANES);
        byte_lanes braces = bytes | ('{' - '[');
        masks.opens |= bits_of(braces == '{') << i;
        masks.closes |= bits_of(braces == '}') << i;
        masks.commas |= bits_of(bytes == ',') << i;
        masks.quotes |= bits_of(bytes == '"') << i;
        masks.backslashes |= bits_of(bytes == '\\') << i;
    }
    return masks;
}

/* The bytes that a backslash escapes. `carry` is 1 if the last block's last byte escapes this one's first. */
static inline uint64_t escaped_bytes(uint64_t backslashes, uint64_t *carry)
{
    uint64_t escaped = *carry;
    *carry = 0;
    for (backslashes &= ~escaped; backslashes; backslashes &= ~escaped) {
        uint64_t first = backslashes & -backslashes;
        escaped |= first << 1;
        *carry = first >> (BLOCK - 1);
        backslashes ^= first;
    }
    return escaped;
}

/* Bit i is set where an odd number of the quotes lie at or before i. */
static inline uint64_t between(uint64_t quotes)
{
#pragma GCC unroll 6
    for (size_t shift = 1; shift < BLOCK; shift *= 2)
        quotes ^= quotes << shift;
    return quotes;
}

static inline void tally_block(tally *self, const block_masks *masks, uint64_t outside, const char *at, bool stops)
{
    uint64_t brackets = (masks->opens | masks->closes) & outside, commas = masks->commas & outside;
    while (brackets | commas) {
        uint64_t bracket = brackets & -brackets, before = commas & (bracket - 1);
        brackets ^= bracket;
        commas ^= before;
        if (self->depth == self->lowest && before) {
            if (self->commas == 0)
                self->first_comma = at + __builtin_ctzll(before);
            self->commas += before & (before - 1) ? (size_t)__builtin_popcountll(before) : 1;
        }
        self->depth += ((masks->opens & bracket) != 0) - ((masks->closes & bracket) != 0);
        if (self->depth < self->lowest && stops) {
            self->closing = at + __builtin_ctzll(bracket);
            return;
        }
        if (self->depth < self->lowest) {
            self->lowest = self->depth;
            self->commas = 0;
        }
    }
}

/* With `stops`, the first tally starts from a known depth and state, and ends at the container's closing bracket. */
static inline __attribute__((always_inline)) void scan(chunk *self, ptrdiff_t depth, bool in_string, bool stops)
{
    tally first = {.depth = depth}, second = {0};
    uint64_t carry = 0, in_quotes = in_string ? UINT64_MAX : 0;
    for (size_t done = 0; done < self->text.size && !first.closing; done += BLOCK) {
        const char *at = self->text.bytes + done;
        block_masks masks = classify(at, span_end(self->text));
        uint64_t inside = in_quotes;
        if (masks.quotes | masks.backslashes | carry) {
            inside ^= between(masks.quotes & ~escaped_bytes(masks.backslashes, &carry));
            in_quotes = -(inside >> (BLOCK - 1));
        }
        tally_block(&first, &masks, ~inside, at, stops);
        if (!stops)
            tally_block(&second, &masks, inside, at, false);
    }
    self->tallies[0] = first;
    self->tallies[1] = second;
    self->odd_quotes = (in_quotes != 0) != in_string;
}

static fitd_status scan_chunk(fitd_run *scope, void *chunks, size_t index, void *scratch)
{
    (void)scope, (void)scratch;
    scan((chunk *)chunks + index, 0, false, false);
    return FITD_OK;
}

/* What is known of the container so far. */
typedef struct walk {
    fitd_run *run;
    json_outline *outline;
    const char *at, *end, *closing;
    ptrdiff_t depth; /* 0 is among its own items */
    bool in_string;
    size_t commas;
    table_piece piece; /* the one that is open */
} walk;

/* A chunk never ends in a backslash, so none begins within an escape. */
static span take_chunk(walk *self)
{
    const char *begin = self->at;
    self->at = self->end - begin > TABLE_PIECE_SIZE ? begin + TABLE_PIECE_SIZE : self->end;
    while (self->at < self->end && self->at[-1] == '\\')
        self->at++;
    return span_between(begin, self->at);
}

/* Ends the open piece at a comma or at the closing bracket, after the item that follows the commas counted. */
static void cut(walk *self, const char *at)
{
    json_outline *outline = self->outline;
    if (!outline)
        return;
    outline->pieces = list_grow(self->run, outline->pieces, outline->piece_count, sizeof *outline->pieces);
    if (!outline->pieces)
        return;
    self->piece.text = span_between(self->piece.text.bytes, at);
    self->piece.rows = self->commas + 1 - self->piece.first_row;
    outline->pieces[outline->piece_count++] = self->piece;
    self->piece = (table_piece){.text.bytes = at + 1, .first_row = self->commas + 1};
}

/* Scans a chunk in which the container may end. */
static void follow(walk *self, span text)
{
    chunk known = {.text = text};
    scan(&known, self->depth, self->in_string, true);
    self->depth = known.tallies[0].depth;
    self->commas += known.tallies[0].commas;
    self->closing = known.tallies[0].closing;
    self->in_string ^= known.odd_quotes;
}

static void join(walk *self, const chunk *next)
{
    const tally *real = &next->tallies[self->in_string];
    if (self->depth + real->lowest < 0) {
        follow(self, next->text);
        return;
    }
    if (self->depth + real->lowest == 0 && real->commas > 0) {
        cut(self, real->first_comma);
        self->commas += real->commas;
    }
    self->depth += real->depth;
    self->in_string ^= next->odd_quotes;
}

/* Each round takes twice the chunks of the last, so the work wasted past the end is no more than that before it. */
static void find_closing(walk *self)
{
    chunk chunks[MOST_CHUNKS];
    follow(self, take_chunk(self));
    for (size_t most = 2; !self->closing && self->at < self->end && !fitd_failed(self->run);) {
        size_t count = 0;
        while (count < most && self->at < self->end)
            chunks[count++].text = take_chunk(self);
        fitd_parallel(self->run, count, 0, scan_chunk, chunks);
        for (size_t i = 0; i < count && !self->closing && !fitd_failed(self->run); i++)
            join(self, &chunks[i]);
        most = most < MOST_CHUNKS ? 2 * most : most;
    }
}

bool json_pass_container(json_cursor *cursor, json_outline *outline)
{
    const char *opening = cursor->at;
    char closing = *opening == '[' ? ']' : '}';
    if (!json_next(cursor, 0, closing))
        return !fitd_failed(cursor->run);
    walk self = {.run = cursor->run, .outline = outline, .at = cursor->at, .end = cursor->end};
    self.piece.text.bytes = cursor->at;
    find_closing(&self);
    if (fitd_failed(cursor->run))
        return false;
    if (!self.closing || *self.closing != closing) {
        cursor->at = opening; /* the grammar can say where it went wrong */
        return json_pass_value(cursor, 0) && json_expected(cursor, "a closing bracket");
    }
    cut(&self, self.closing);
    cursor->at = self.closing + 1;
    return !fitd_failed(cursor->run);
}
