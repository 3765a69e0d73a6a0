/* The headings of a CSV reply, with the user's columns kept apart from the results. */
#include "format/write/csv_writer.h"
#include "format/write/row_text.h"
#include "table/span_set.h"

static const char INPUT[] = "input_";

typedef struct heading_line {
    output *out;
    const row_plan *plan;
    size_t written;
    /* Each set is filled when it is first needed, which is seldom. */
    span_set values[ROW_MAX_FIELDS]; /* the names of each result's values */
    span_set inputs;                 /* the names of the user's columns */
} heading_line;

static void write_heading(heading_line *line, const char *prefix, span name)
{
    char *to = output_room(line->out, strlen(prefix) + csv_text_room(name.size) + 1);
    if (!to)
        return;
    if (line->written++ > 0)
        *to++ = row_delimiter(line->plan);
    line->out->at = *prefix || name.size ? csv_print_text(to, prefix, name) : mempcpy(to, "\"\"", 2);
}

static span index_text(size_t index, char digits[NUMBER_TEXT_ROOM])
{
    return span_between(digits, number_print_integer(digits, (int64_t)index));
}

static span value_name(const row_field *field, size_t index, char digits[NUMBER_TEXT_ROOM])
{
    if (field->width == 0)
        return span_of("");
    if (field->names)
        return span_of(field->names[index]);
    return field->classes ? row_class_text(field->classes, index, digits) : index_text(index, digits);
}

static bool holds_inputs(const row_field *field)
{
    return field->member && !*field->heading && field->names;
}

static bool is_result(heading_line *line, const char *name)
{
    char digits[NUMBER_TEXT_ROOM];
    fitd_run *run = line->out->run;
    for (size_t f = 0; f < line->plan->field_count; f++) {
        const row_field *field = &line->plan->fields[f];
        if (!field->member || holds_inputs(field) || strncmp(name, field->heading, strlen(field->heading)) != 0)
            continue;
        for (size_t i = 0, count = line->values[f].count ? 0 : row_values(field); i < count; i++) {
            const char *value = span_copy(run, value_name(field, i, digits));
            if (!value || span_set_add(run, &line->values[f], span_of(value)) == FITD_NONE)
                return false;
        }
        if (span_set_find(&line->values[f], span_of(name + strlen(field->heading))) != FITD_NONE)
            return true;
    }
    return false;
}

static void note_inputs(heading_line *line, const char *const *names, size_t count)
{
    for (size_t i = 0; names && i < count && !fitd_failed(line->out->run); i++)
        if (names[i])
            span_set_add(line->out->run, &line->inputs, span_of(names[i]));
}

static bool is_input(heading_line *line, span name)
{
    const row_plan *plan = line->plan;
    if (line->inputs.count == 0) {
        note_inputs(line, plan->kept.names, plan->kept.count);
        for (size_t f = 0; f < plan->field_count; f++)
            if (holds_inputs(&plan->fields[f]))
                note_inputs(line, plan->fields[f].names, plan->fields[f].width);
    }
    return span_set_find(&line->inputs, name) != FITD_NONE;
}

static void write_input(heading_line *line, const char *name)
{
    span heading = span_of(name);
    char *renamed = NULL;
    for (bool taken = is_result(line, name); taken; taken = is_input(line, heading)) {
        char *longer = fitd_alloc(line->out->run, strlen(INPUT) + heading.size, 1);
        if (!longer)
            return;
        heading = span_between(longer, mempcpy(mempcpy(longer, INPUT, strlen(INPUT)), heading.bytes, heading.size));
        fitd_free(renamed);
        renamed = longer;
    }
    write_heading(line, "", heading);
    fitd_free(renamed);
}

void row_write_headings(output *out, const row_plan *plan)
{
    char digits[NUMBER_TEXT_ROOM];
    heading_line line = {.out = out, .plan = plan};
    for (size_t i = 0; i < plan->kept.count; i++) {
        if (plan->kept.names && plan->kept.names[i])
            write_input(&line, plan->kept.names[i]);
        else
            write_heading(&line, "column_", index_text(plan->kept.indexes[i], digits));
    }
    for (size_t f = 0; f < plan->field_count; f++) {
        const row_field *field = &plan->fields[f];
        for (size_t i = 0; field->member && i < row_values(field); i++) {
            if (holds_inputs(field))
                write_input(&line, field->names[i]);
            else
                write_heading(&line, field->heading, value_name(field, i, digits));
        }
    }
    output_write(out, span_of("\n"));
}
