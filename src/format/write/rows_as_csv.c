/* Per-row results as a CSV document, after the columns that are kept. */
#include "format/cell_text.h"
#include "format/write/csv_writer.h"
#include "format/write/row_text.h"

static char *print_text(char *to, span text)
{
    return csv_print_text(to, "", text);
}

/* A code for a missing cell, such as -999, is a number to a spreadsheet too. */
static char *print_typed(char *to, table_text text, char delimiter)
{
    span typed = table_text_span(text);
    unsigned clues = 0;
    if (text.kind == TABLE_MISSING)
        cell_read_formatted(typed, '.', &clues);
    return text.kind == TABLE_NUMBER || (clues & CLUE_BARE) ? csv_print_typed_number(to, typed, delimiter)
                                                            : print_text(to, typed);
}

/* Turns the delimiter after a line's last cell into the line's end. A lone empty cell is quoted, or it would be no
 * row. */
static char *end_line(const char *line, char *to)
{
    if (to - line == 1)
        return mempcpy(to - 1, "\"\"\n", 3);
    to[-1] = '\n';
    return to;
}

static char *print_block(char *to, const row_printer *printer, const row_block *block, size_t field)
{
    (void)field;
    const row_plan *plan = printer->plan;
    for (size_t row = block->begin; row < block->end; row++) {
        const char *line = to;
        for (size_t i = row * plan->kept.count; i < (row + 1) * plan->kept.count; i++) {
            to = print_typed(to, plan->kept_texts[i], row_delimiter(plan));
            *to++ = row_delimiter(plan);
        }
        for (size_t f = 0; f < plan->field_count; f++) {
            if (!plan->fields[f].member)
                continue;
            size_t count = row_values(&plan->fields[f]);
            to = row_print_values(to, printer, block, f, (row - block->begin) * count, count);
            *to++ = row_delimiter(plan);
        }
        to = end_line(line, to);
    }
    return to;
}

static void append(output *out, const row_pieces *rows)
{
    if (rows->plan->style.byte_order_mark)
        output_write(out, span_of("\xEF\xBB\xBF"));
    row_write_headings(out, rows->plan);
    output_attach(out, rows->pieces, rows->blocks);
}

const row_writer CSV_WRITER = {
    .media_type = "text/csv",
    .content_type = "text/csv; charset=utf-8",
    .by_rows = true,
    .missing = "",
    .print_text = print_text,
    .print_classes = row_print_classes,
    .print_block = print_block,
    .append = append,
};
