/* What the writers of text share: the printing of values. Printers return the end of their text. */
#ifndef FORMAT_WRITE_ROW_TEXT_H
#define FORMAT_WRITE_ROW_TEXT_H

#include "format/number_text.h"
#include "format/write/row_writer.h"

typedef struct row_printer {
    const row_plan *plan;
    span *classes[ROW_MAX_FIELDS]; /* for each ROW_CLASSES field its classes as they are printed, and then "missing" */
    span **levels[ROW_MAX_FIELDS]; /* the same for each value of a field with levels; NULL for a quantity */
    size_t row_room;               /* the most that a row takes, but for the text of a table's cells */
} row_printer;

static inline size_t row_values(const row_field *field)
{
    return field->width ? field->width : 1;
}

static inline char row_delimiter(const row_plan *plan)
{
    return plan->style.delimiter ? plan->style.delimiter : ',';
}

size_t row_value_size(row_type type);

/* A class before any quoting. */
span row_class_text(const table_classes *classes, size_t index, char digits[NUMBER_TEXT_ROOM]);

/* The `print_classes` of the writers of text. */
span *row_print_classes(fitd_run *run, const row_plan *plan, const table_classes *classes);

fitd_status row_printer_open(fitd_run *run, const row_plan *plan, row_printer *printer);

/* Enough for the block's CSV, or for all its JSON fields. */
size_t row_block_room(const row_printer *printer, const row_block *block);

/* One of `printed`, which has a last entry for a class that is missing. */
static inline char *row_print_class(char *to, const span *printed, size_t classes, int32_t index)
{
    span text = printed[(size_t)index < classes ? (size_t)index : classes];
    return mempcpy(to, text.bytes, text.size);
}

/* `count` values of field `f` from `first` on, with delimiters between them. */
char *row_print_values(char *to, const row_printer *printer, const row_block *block, size_t f, size_t first,
                       size_t count);

/* The first line of CSV. Readers take one of two equal headings silently, so a user's column that has a result's name
 * gets the prefix input_, as often as it takes to be unlike the others. */
void row_write_headings(output *out, const row_plan *plan);

#endif
