/* The values of per-row results as text, and the room that they need. */
#include "format/write/row_text.h"

#include "format/number_text.h"
#include "format/write/csv_writer.h"
#include "format/write/json_writer.h"
#include "table/levels.h"

enum {
    QUOTES = 2,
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

/* Gives numbers with points and commas the plan's own decimal mark and delimiter. */
static char *restyle(char *begin, char *end, const row_plan *plan)
{
    char delimiter = row_delimiter(plan), mark = plan->style.decimal_mark == ',' ? ',' : '.';
    for (char *at = begin; (delimiter != ',' || mark != '.') && at < end; at++)
        *at = *at == ',' ? delimiter : *at == '.' ? mark : *at;
    return end;
}

/* Each is quoted where the decimal mark is the delimiter too. */
static char *print_run(char *to, const row_plan *plan, const double *values, size_t count, int decimals)
{
    if (plan->style.decimal_mark != row_delimiter(plan))
        return restyle(to, number_print_run(to, values, count, decimals, plan->writer->missing), plan);
    for (size_t i = 0; i < count; i++) {
        *to++ = '"';
        to = mempcpy(restyle(to, number_print_run(to, &values[i], 1, decimals, ""), plan), "\",", 2);
    }
    return to - 1;
}

static char *print_numbers(char *to, const row_plan *plan, const double *values, size_t count)
{
    return print_run(to, plan, values, count, plan->decimals);
}

/* Classes are printed once, rather than once for each row. */
span *row_print_classes(fitd_run *run, const row_plan *plan, const table_classes *classes)
{
    char digits[NUMBER_TEXT_ROOM];
    size_t room = 2 * NUMBER_TEXT_ROOM;
    for (size_t i = 0; i < classes->count; i++)
        room += json_text_room(row_class_text(classes, i, digits)) + csv_text_room(0);
    span *printed = fitd_alloc(run, classes->count + 1, sizeof *printed);
    char *to = fitd_alloc(run, room, 1);
    if (!printed || !to)
        return NULL;
    for (size_t i = 0; i < classes->count; i++) {
        span text = row_class_text(classes, i, digits);
        char *end = classes->kind == TABLE_TEXT     ? plan->writer->print_text(to, text)
                    : classes->kind == TABLE_NUMBER ? print_run(to, plan, &classes->numbers[i], 1, NUMBER_EXACT)
                                                    : mempcpy(to, text.bytes, text.size);
        printed[i] = span_between(to, end);
        to = end;
    }
    printed[classes->count] = span_of(plan->writer->missing);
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
        printed[i] = field->levels[i].count ? row_print_classes(run, printer->plan, &field->levels[i]) : NULL;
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
        size_t longest = field->type == ROW_INDEXES ? LONGEST_INDEX : NUMBER_TEXT_LONGEST + QUOTES;
        if (field->type == ROW_CLASSES) {
            printer->classes[f] = plan->writer->print_classes(run, plan, field->classes);
            if (!printer->classes[f])
                return fitd_status_of(run);
            longest = longest_of(printer->classes[f], field->classes->count + 1);
        }
        if (!plan->writer->number_size && table_has_levels(field->levels, field->width) &&
            print_levels(run, printer, f) != FITD_OK)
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
    return row_print_class(to, printer->levels[f][column], count, *value >= 0 && *value < count ? (int32_t)*value : -1);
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
            to = row_print_class(to, printer->classes[f], field->classes->count, indexes[i]);
        else if (field->type == ROW_NUMBERS)
            to = print_level(to, printer, f, i % field->width, (const double *)block->values[f] + i);
        else
            to = print_cell(to, printer->plan, (const row_cell *)block->values[f] + i);
        *to++ = row_delimiter(printer->plan);
    }
    return to - 1;
}
