/* The values of per-row results as text, and the room that they need. */
#include "format/write/row_text.h"

#include "format/number_text.h"
#include "format/write/csv_writer.h"
#include "format/write/json_writer.h"
#include "table/levels.h"

enum {
    LONGEST_INDEX = 10, /* INT32_MAX */
    ROW_PUNCTUATION = 3 /* two brackets and a comma, or "" and a line end */
};

size_t row_value_size(row_type type)
{
    return type == ROW_NUMBERS ? sizeof(double) : type == ROW_CELLS ? sizeof(row_cell) : sizeof(int32_t);
}

span row_class_text(const table_classes *classes, size_t index, char digits[NUMBER_TEXT_ROOM])
{
    if (classes->kind == TABLE_NUMBER)
        return span_between(digits, number_print(digits, classes->numbers[index]));
    if (classes->kind == TABLE_BOOLEAN)
        return span_of(classes->numbers[index] != 0 ? "true" : "false");
    return span_of(classes->texts[index]);
}

/* Prints each class once, rather than once for each row. Returns NULL if there is no memory. */
static span *print_classes(fitd_run *run, const table_classes *classes, const row_writer *writer)
{
    char digits[NUMBER_TEXT_ROOM];
    size_t room = 0;
    for (size_t i = 0; i < classes->count; i++)
        room += json_text_room(row_class_text(classes, i, digits)) + csv_text_room(0);
    span *printed = fitd_alloc(run, classes->count + 1, sizeof *printed);
    char *to = fitd_alloc(run, room, 1);
    if (!printed || !to)
        return NULL;
    for (size_t i = 0; i < classes->count; i++) {
        span text = row_class_text(classes, i, digits);
        char *end = classes->kind == TABLE_TEXT ? writer->print_text(to, text) : mempcpy(to, text.bytes, text.size);
        printed[i] = span_between(to, end);
        to = end;
    }
    printed[classes->count] = span_of(writer->missing);
    return printed;
}

static size_t longest_of(const span *texts, size_t count)
{
    size_t longest = 0;
    for (size_t i = 0; i < count; i++)
        if (texts[i].size > longest)
            longest = texts[i].size;
    return longest;
}

static fitd_status print_levels(fitd_run *run, row_printer *printer, size_t f)
{
    const row_field *field = &printer->plan->fields[f];
    span **printed = printer->levels[f] = fitd_alloc_zero(run, field->width, sizeof(span *));
    for (size_t i = 0; i < field->width && !fitd_failed(run); i++) {
        printed[i] = field->levels[i].count ? print_classes(run, &field->levels[i], printer->plan->writer) : NULL;
        printer->row_room += printed[i] ? longest_of(printed[i], field->levels[i].count) : 0;
    }
    return fitd_status_of(run);
}

fitd_status row_printer_open(fitd_run *run, const row_plan *plan, row_printer *printer)
{
    *printer = (row_printer){.plan = plan, .row_room = ROW_PUNCTUATION + plan->kept.count * (csv_text_room(0) + 1)};
    for (size_t f = 0; f < plan->field_count; f++) {
        const row_field *field = &plan->fields[f];
        if (!field->member)
            continue;
        size_t longest = field->type == ROW_INDEXES ? LONGEST_INDEX : NUMBER_TEXT_LONGEST;
        if (field->type == ROW_CLASSES) {
            printer->classes[f] = print_classes(run, field->classes, plan->writer);
            if (!printer->classes[f])
                return fitd_status_of(run);
            longest = longest_of(printer->classes[f], field->classes->count + 1);
        }
        if (table_has_levels(field->levels, field->width) && print_levels(run, printer, f) != FITD_OK)
            return fitd_status_of(run);
        printer->row_room += row_values(field) * (longest + 1) + ROW_PUNCTUATION;
    }
    return FITD_OK;
}

size_t row_block_room(const row_printer *printer, const row_block *block)
{
    const row_plan *plan = printer->plan;
    size_t rows = block->end - block->begin, room = rows * printer->row_room + NUMBER_TEXT_ROOM;
    for (size_t i = block->begin * plan->kept.count; i < block->end * plan->kept.count; i++)
        room += csv_text_room(plan->kept_texts[i].size);
    for (size_t f = 0; f < plan->field_count; f++) {
        const row_cell *cells = block->values[f];
        for (size_t i = 0; plan->fields[f].type == ROW_CELLS && i < rows * row_values(&plan->fields[f]); i++)
            room += json_text_room(table_text_span(cells[i].text));
    }
    return room;
}

static char *print_index(char *to, int32_t index)
{
    if (index < 0 || index > 9)
        return number_print_integer(to, index);
    *to = (char)('0' + index);
    return to + 1;
}

static char *print_class(char *to, const span *printed, size_t classes, int32_t index)
{
    span text = printed[(size_t)index < classes ? (size_t)index : classes];
    return mempcpy(to, text.bytes, text.size);
}

static char *print_numbers(char *to, const row_plan *plan, const double *values, size_t count)
{
    return number_print_run(to, values, count, plan->decimals, plan->writer->missing);
}

static char *print_cell(char *to, const row_plan *plan, const row_cell *cell)
{
    if (!cell->text.bytes)
        return print_numbers(to, plan, &cell->number, 1);
    return plan->writer->print_text(to, table_text_span(cell->text));
}

static char *print_level(char *to, const row_printer *printer, size_t f, size_t column, const double *value)
{
    size_t count = printer->plan->fields[f].levels[column].count;
    if (count == 0)
        return print_numbers(to, printer->plan, value, 1);
    return print_class(to, printer->levels[f][column], count, *value >= 0 && *value < count ? (int32_t)*value : -1);
}

char *row_print_values(char *to, const row_printer *printer, const row_block *block, size_t f, size_t first,
                       size_t count)
{
    const row_field *field = &printer->plan->fields[f];
    if (field->type == ROW_NUMBERS && !printer->levels[f])
        return print_numbers(to, printer->plan, (const double *)block->values[f] + first, count);
    const int32_t *indexes = block->values[f];
    for (size_t i = first; i < first + count; i++) {
        if (field->type == ROW_INDEXES)
            to = print_index(to, indexes[i]);
        else if (field->type == ROW_CLASSES)
            to = print_class(to, printer->classes[f], field->classes->count, indexes[i]);
        else if (field->type == ROW_NUMBERS)
            to = print_level(to, printer, f, i % field->width, (const double *)block->values[f] + i);
        else
            to = print_cell(to, printer->plan, (const row_cell *)block->values[f] + i);
        *to++ = ',';
    }
    return to - 1;
}
