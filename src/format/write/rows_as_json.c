/* Per-row results as members of the JSON object that is open, an array for each. */
#include "format/write/json_writer.h"
#include "format/write/row_text.h"

/* The block's elements of one field's array, with the comma that joins them to the block before. */
static char *print_block(char *to, const row_printer *printer, const row_block *block, size_t field)
{
    size_t rows = block->end - block->begin, width = printer->plan->fields[field].width;
    if (block->begin > 0)
        *to++ = ',';
    if (width == 0)
        return row_print_values(to, printer, block, field, 0, rows);
    for (size_t row = 0; row < rows; row++) {
        *to++ = '[';
        to = row_print_values(to, printer, block, field, row * width, width);
        to = mempcpy(to, "],", 2);
    }
    return to - 1;
}

static void append(output *out, const row_pieces *rows)
{
    const row_plan *plan = rows->plan;
    for (size_t f = 0; f < plan->field_count; f++) {
        if (plan->fields[f].member) {
            json_begin_array(out, plan->fields[f].member);
            output_attach(out, rows->pieces + f * rows->blocks, rows->blocks);
            json_end_array(out);
        }
    }
}

const row_writer JSON_WRITER = {
    .media_type = "application/json",
    .content_type = "application/json",
    .has_members = true,
    .missing = "null",
    .print_text = json_print_text,
    .print_classes = row_print_classes,
    .print_block = print_block,
    .append = append,
};
