/* Per-row results as NumPy's .npz: a zip archive with a .npy file for each, and the rest of the reply as reply.json.
 *
 * Numbers are float64 and indexes int32. Classes are float64 too or, if they are text, strings of UTF-32. */
#include <math.h>
#include <stdio.h>
#include <unistr.h>

#include "format/write/row_text.h"
#include "format/write/zip.h"

enum {
    HEADER_SIZE = 128, /* NumPy pads to a multiple of 64 */
    HEADER_TEXT_AT = 10,
};

static size_t characters_in(const char *text)
{
    return u8_mbsnlen((const uint8_t *)text, strlen(text));
}

/* The bytes of each class. */
static size_t class_size(const table_classes *classes)
{
    if (classes->kind != TABLE_TEXT)
        return sizeof(double);
    size_t longest = 1;
    for (size_t i = 0; i < classes->count; i++)
        if (characters_in(classes->texts[i]) > longest)
            longest = characters_in(classes->texts[i]);
    return longest * sizeof(ucs4_t);
}

static void encode(const char *text, ucs4_t *to)
{
    for (const uint8_t *at = (const uint8_t *)text; at && *at;)
        at = u8_next(to++, at);
}

/* A missing class is NaN, or the empty string. */
static span *print_classes(fitd_run *run, const row_plan *plan, const table_classes *classes)
{
    (void)plan;
    size_t size = class_size(classes);
    span *printed = fitd_alloc(run, classes->count + 1, sizeof *printed);
    char *to = fitd_alloc_zero(run, classes->count + 1, size);
    if (!printed || !to)
        return NULL;
    for (size_t i = 0; i <= classes->count; i++, to += size) {
        if (classes->kind != TABLE_TEXT)
            memcpy(to, i < classes->count ? &classes->numbers[i] : &(double){NAN}, size);
        else if (i < classes->count)
            encode(classes->texts[i], (ucs4_t *)to);
        printed[i] = (span){to, size};
    }
    return printed;
}

/* A level that is a number or a boolean takes its index's place. One of text cannot. Rounding goes through the
 * printer, so that the value is the one that JSON would have. */
static double finish_number(double value, const table_classes *levels, int decimals)
{
    if (levels && levels->count > 0)
        return levels->numbers && value >= 0 && value < levels->count ? levels->numbers[(size_t)value] : value;
    char digits[2 * NUMBER_TEXT_ROOM];
    if (decimals != NUMBER_EXACT)
        number_read(digits, number_print_run(digits, &value, 1, decimals, ""), '.', &value);
    return value;
}

static char *print_block(char *to, const row_printer *printer, const row_block *block, size_t f)
{
    const row_field *field = &printer->plan->fields[f];
    size_t width = row_values(field), count = (block->end - block->begin) * width;
    int decimals = printer->plan->decimals;
    if (field->type == ROW_CLASSES) {
        for (size_t i = 0; i < count; i++)
            to = row_print_class(to, printer->classes[f], field->classes->count, ((int32_t *)block->values[f])[i]);
        return to;
    }
    double *numbers = block->values[f];
    for (size_t i = 0; field->type == ROW_NUMBERS && (field->levels || decimals != NUMBER_EXACT) && i < count; i++)
        numbers[i] = finish_number(numbers[i], field->levels ? &field->levels[i % width] : NULL, decimals);
    return mempcpy(to, block->values[f], count * row_value_size(field->type));
}

/* Version 1.0 of the .npy header. */
static span print_header(char to[HEADER_SIZE], const row_field *field, size_t rows)
{
    char type[32], width[32] = "";
    bool is_text = field->type == ROW_CLASSES && field->classes->kind == TABLE_TEXT;
    if (is_text)
        snprintf(type, sizeof type, "U%zu", class_size(field->classes) / sizeof(ucs4_t));
    else
        snprintf(type, sizeof type, field->type == ROW_INDEXES ? "i4" : "f8");
    if (field->width > 0)
        snprintf(width, sizeof width, " %zu", field->width);
    memset(to, ' ', HEADER_SIZE);
    memcpy(to, (char[]){'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_SIZE - HEADER_TEXT_AT, 0}, HEADER_TEXT_AT);
    int size = snprintf(to + HEADER_TEXT_AT, HEADER_SIZE - HEADER_TEXT_AT,
                        "{'descr': '%c%s', 'fortran_order': False, 'shape': (%zu,%s), }",
                        __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', type, rows, width);
    to[HEADER_TEXT_AT + size] = ' ';
    to[HEADER_SIZE - 1] = '\n';
    return (span){to, HEADER_SIZE};
}

static void wrap(output *out, const row_pieces *rows)
{
    if (output_finish(out) != FITD_OK)
        return;
    char names[ROW_MAX_FIELDS][FITD_NAME_SIZE], headers[ROW_MAX_FIELDS][HEADER_SIZE];
    zip_file files[1 + ROW_MAX_FIELDS] = {{"reply.json", span_of(""), out->pieces, out->piece_count}};
    size_t count = 1;
    for (size_t f = 0; rows->plan && f < rows->plan->field_count; f++) {
        const row_field *field = &rows->plan->fields[f];
        if (!field->member)
            continue;
        snprintf(names[f], sizeof names[f], "%s.npy", field->member);
        files[count++] = (zip_file){names[f], print_header(headers[f], field, rows->plan->rows),
                                    rows->pieces + f * rows->blocks, rows->blocks};
    }
    *out = output_open(out->run, out->owner);
    zip_write(out, files, count);
}

const row_writer NPZ_WRITER = {
    .media_type = "application/x-npz",
    .content_type = "application/x-npz",
    .has_members = true,
    .number_size = sizeof(double),
    .print_classes = print_classes,
    .print_block = print_block,
    .wrap = wrap,
};
