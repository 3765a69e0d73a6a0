/* Reading a .npy file: "\x93NUMPY", two bytes of version, the header's size, the header, and the cells. The header is
 * a Python literal, {'descr': '<f8', 'fortran_order': False, 'shape': (272, 2), }, which is searched and never run. */
#include "format/read/npy.h"

#include <ctype.h>

#include "format/number_text.h"
#include "table/source.h"

enum {
    VERSION_AT = 6,
    HEADER_SIZE_AT = 8,
    LONGEST_HEADER = 1 << 16,
    RUN = 512,             /* cells that are converted at once, on the stack */
    FEWEST_PIECE_ROWS = 8, /* a cache line of doubles from each column of a wide array in Fortran order */
};

/* Converts `count` cells in this machine's byte order. */
typedef void (*converter)(const char *from, size_t count, double *to);

#define CONVERTER(name, type, expression)                                                                              \
    static void name(const char *from, size_t count, double *to)                                                       \
    {                                                                                                                  \
        for (size_t i = 0; i < count; i++) {                                                                           \
            type value;                                                                                                \
            memcpy(&value, from + i * sizeof value, sizeof value);                                                     \
            to[i] = expression;                                                                                        \
        }                                                                                                              \
    }

/* A NaN's spare bits are dropped, since a table gives them a meaning. */
static inline double cell_of_float(double value)
{
    return isnan(value) ? cell_missing() : cell_number(value);
}

/* IEEE binary16: a sign, 5 bits of exponent and 10 of fraction. */
static double of_half(uint16_t bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 0 ? ldexp(fraction, -24) : ldexp(fraction + 1024, exponent - 25);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

CONVERTER(from_f8, double, cell_of_float(value))
CONVERTER(from_f4, float, cell_of_float(value))
CONVERTER(from_f2, uint16_t, cell_of_float(of_half(value)))
CONVERTER(from_i8, int64_t, (double)value)
CONVERTER(from_i4, int32_t, value)
CONVERTER(from_i2, int16_t, value)
CONVERTER(from_i1, int8_t, value)
CONVERTER(from_u8, uint64_t, (double)value)
CONVERTER(from_u4, uint32_t, value)
CONVERTER(from_u2, uint16_t, value)
CONVERTER(from_u1, uint8_t, value)
CONVERTER(from_b1, uint8_t, cell_boolean(value))

static const struct {
    const char *code; /* the kind, and the bytes of a cell */
    converter convert;
} TYPES[] = {{"f8", from_f8}, {"f4", from_f4}, {"f2", from_f2}, {"i8", from_i8}, {"i4", from_i4}, {"i2", from_i2},
             {"i1", from_i1}, {"u8", from_u8}, {"u4", from_u4}, {"u2", from_u2}, {"u1", from_u1}, {"b1", from_b1}};

typedef struct npy_source {
    table_source base;
    span cells;
    size_t rows, cell_size;
    converter convert;
    bool swapped;    /* its byte order is not this machine's */
    bool by_columns; /* Fortran order */
} npy_source;

/* Cells */

static void convert_run(const npy_source *self, size_t first, size_t count, double *to)
{
    size_t size = self->cell_size;
    const char *from = self->cells.bytes + first * size;
    char swapped[RUN * sizeof(double)];
    for (size_t i = 0; self->swapped && i < count * size; i++)
        swapped[i] = from[i ^ (size - 1)];
    self->convert(self->swapped ? swapped : from, count, to);
}

/* A sink that stores cells as they are has no use for this. */
static span text_of(double cell, char digits[NUMBER_TEXT_ROOM])
{
    if (cell_has_truth(cell))
        return span_of(cell_is_true(cell) ? "true" : "false");
    return isnan(cell) ? span_of("") : span_between(digits, number_print(digits, cell));
}

static inline void put_cell(table_sink *sink, size_t column, double cell)
{
    char digits[NUMBER_TEXT_ROOM];
    table_put(sink, column, cell, !sink->cells ? text_of(cell, digits) : (span){0});
}

static void read_by_rows(const npy_source *self, const table_piece *piece, table_sink *sink)
{
    double run[RUN];
    size_t columns = sink->table->columns, end = (piece->first_row + piece->rows) * columns, column = 0;
    for (size_t first = piece->first_row * columns; first < end; first += RUN) {
        size_t count = end - first < RUN ? end - first : RUN;
        convert_run(self, first, count, run);
        for (size_t i = 0; i < count; i++) {
            put_cell(sink, column, run[i]);
            if (++column == columns) {
                column = 0;
                sink->row++;
            }
        }
    }
}

static void read_by_columns(const npy_source *self, const table_piece *piece, table_sink *sink)
{
    double run[RUN];
    size_t end = piece->first_row + piece->rows;
    for (size_t first = piece->first_row; first < end; first += RUN) {
        size_t count = end - first < RUN ? end - first : RUN;
        for (size_t column = 0; column < sink->table->columns; column++) {
            convert_run(self, column * self->rows + first, count, run);
            for (sink->row = first; sink->row < first + count; sink->row++)
                put_cell(sink, column, run[sink->row - first]);
        }
    }
}

static fitd_status read_piece(const table_source *source, const table_piece *piece, table_sink *sink)
{
    const npy_source *self = (const npy_source *)source;
    (self->by_columns ? read_by_columns : read_by_rows)(self, piece, sink);
    return fitd_status_of(sink->run);
}

/* The header */

static fitd_status refuse_malformed(fitd_run *run, const table *result, const char *fault)
{
    return fitd_fail_as(run, FITD_MALFORMED, "malformed_npy", result->field, "%s is not a whole .npy file: %s",
                        result->field, fault);
}

/* What follows a key and its colon, to the header's end. Empty if the key is absent. */
static span value_of(span header, const char *key)
{
    const char *at = memmem(header.bytes, header.size, key, strlen(key));
    at = at ? memchr(at, ':', (size_t)(span_end(header) - at)) : NULL;
    return span_trim(span_between(at ? at + 1 : span_end(header), span_end(header)));
}

static fitd_status read_type(fitd_run *run, span descr, npy_source *self, const table *result)
{
    if (span_starts_like(descr, "["))
        return fitd_fail(run, FITD_UNSUPPORTED, result->field,
                         "%s is a structured NumPy array; send a plain array of numbers, or CSV", result->field);
    const char *closing = descr.size > 2 ? memchr(descr.bytes + 2, descr.bytes[0], descr.size - 2) : NULL;
    if (!closing || !strchr("<>|=", descr.bytes[1]))
        return refuse_malformed(run, result, "its header has no descr");
    span code = span_between(descr.bytes + 2, closing);
    self->swapped = descr.bytes[1] == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<');
    for (size_t i = 0; i < sizeof TYPES / sizeof *TYPES; i++) {
        if (span_is(code, TYPES[i].code)) {
            self->convert = TYPES[i].convert;
            self->cell_size = (size_t)(code.bytes[1] - '0');
            return FITD_OK;
        }
    }
    return fitd_fail(run, FITD_UNSUPPORTED, result->field,
                     "%s is a NumPy array of type %s%s; save it as floats or integers, with astype(float), or as CSV",
                     result->field, span_show(code).text,
                     span_starts_like(code, "O") ? ", which holds pickled objects" : "");
}

/* (272, 2), (272,) or (). Lengths stop growing at SIZE_MAX. */
static fitd_status read_shape(fitd_run *run, span text, npy_source *self, table *result)
{
    size_t shape[] = {0, 1}, rank = 0;
    const char *end = span_starts_like(text, "(") ? memchr(text.bytes, ')', text.size) : NULL;
    if (!end)
        return refuse_malformed(run, result, "its header has no shape");
    for (const char *at = text.bytes + 1; at < end;) {
        size_t length = 0;
        const char *begin = at;
        for (; isdigit((unsigned char)*at); at++)
            length = fitd_plus(fitd_times(length, 10), (size_t)(*at - '0'));
        if (at == begin && !strchr(", L", *at++)) /* Python 2 wrote 272L */
            return refuse_malformed(run, result, "its shape is not whole numbers");
        if (isdigit((unsigned char)*begin) && rank++ < 2)
            shape[rank - 1] = length;
    }
    if (rank == 0 || rank > 2)
        return fitd_fail(run, FITD_UNUSABLE, result->field, "%s has %zu dimensions; reshape it to rows and columns",
                         result->field, rank);
    if (shape[0] == 0 || shape[1] == 0)
        return fitd_fail_as(run, FITD_UNUSABLE, "empty_table", result->field, "%s has no cells; send at least one row",
                            result->field);
    self->rows = shape[0];
    result->columns = shape[1];
    return table_check_width(run, result, shape[1]) == FITD_OK ? table_check_height(run, result, shape[0])
                                                               : fitd_status_of(run);
}

static fitd_status read_header(fitd_run *run, span file, npy_source *self, table *result)
{
    const unsigned char *bytes = (const unsigned char *)file.bytes;
    size_t begin = HEADER_SIZE_AT + (file.size > VERSION_AT && bytes[VERSION_AT] == 1 ? 2 : 4), size = 0;
    for (size_t i = begin; file.size >= begin && i-- > HEADER_SIZE_AT;)
        size = size << 8 | bytes[i];
    if (file.size < begin + size)
        return refuse_malformed(run, result, "it ends within its header");
    if (bytes[VERSION_AT] < 1 || bytes[VERSION_AT] > 3 || size > LONGEST_HEADER)
        return refuse_malformed(run, result, "its version is not 1 to 3, or its header is longer than 64 KiB");
    span header = {file.bytes + begin, size}, order = value_of(header, "fortran_order");
    self->cells = span_between(span_end(header), span_end(file));
    self->by_columns = span_starts_like(order, "True");
    if (read_type(run, value_of(header, "descr"), self, result) != FITD_OK ||
        read_shape(run, value_of(header, "shape"), self, result) != FITD_OK)
        return fitd_status_of(run);
    if (!self->by_columns && !span_starts_like(order, "False"))
        return refuse_malformed(run, result, "its header has no fortran_order");
    size_t needed = self->rows * result->columns * self->cell_size;
    if (needed == self->cells.size)
        return FITD_OK;
    return fitd_fail_as(
        run, FITD_MALFORMED, "malformed_npy", result->field,
        "%s is %s: %zu × %zu cells take %zu bytes, and it has %zu; send one whole array, with curl --data-binary",
        result->field, needed > self->cells.size ? "cut short" : "too long", self->rows, result->columns, needed,
        self->cells.size);
}

fitd_status npy_read(fitd_run *run, span file, const char *field, const table_codes *codes, table *result)
{
    *result = (table){.field = field, .codes = codes};
    npy_source *self = fitd_alloc_zero(run, 1, sizeof *self);
    if (!self || read_header(run, file, self, result) != FITD_OK)
        return fitd_status_of(run);
    fitd_blocks blocks =
        fitd_cut(self->rows, TABLE_PIECE_SIZE / sizeof(double) / result->columns + FEWEST_PIECE_ROWS, SIZE_MAX);
    table_piece *pieces = fitd_alloc(run, blocks.count, sizeof *pieces);
    for (size_t i = 0; pieces && i < blocks.count; i++)
        pieces[i] = (table_piece){.rows = fitd_block_end(blocks, i) - fitd_block_begin(blocks, i)};
    self->base = (table_source){.read = read_piece, .document = file, .piece_count = blocks.count, .pieces = pieces};
    self->base.is_float32 = self->convert == from_f4;
    return pieces ? table_fill(run, result, &self->base) : fitd_status_of(run);
}
