/* Working out a dialect from the first lines of the text: the delimiter, then the header, then the decimal marks. */
#include "format/cell_text.h"
#include "format/fields.h"
#include "format/sniff/sample.h"
#include "format/text.h"

/* Excel reads a first line such as sep=; as naming the delimiter. Returns the text after it. */
static span obey_separator_line(span text, dialect_options *options)
{
    static const char OPENING[] = "sep=";
    size_t size = strlen(OPENING);
    if (text.size <= size + 1 || !span_starts_like(text, OPENING) || !text_ends_line(text.bytes[size + 1]) ||
        !strchr(DIALECT_DELIMITERS, text.bytes[size]))
        return text;
    if (!options->delimiter)
        options->delimiter = text.bytes[size];
    return span_between(text_next_line(text.bytes, span_end(text)), span_end(text));
}

/* The document less the lines that the options skip. */
static span unskipped(dialect *self)
{
    span text = obey_separator_line(self->document, &self->given);
    const char *begin = text_after_lines(self->document, self->given.skip_lines.count);
    text = span_between(begin > text.bytes ? begin : text.bytes, span_end(text));
    return span_between(text.bytes, text_before_lines(text, self->given.skip_footer.count));
}

/* Weka's format: comments after %, a line @relation, a line for each column, and the rows below a line @data. */
static fitd_status refuse_arff(fitd_run *run, span document)
{
    bool has_relation = false;
    size_t number = 1;
    for (const char *at = document.bytes, *end = span_end(document); at < end; at = text_next_line(at, end), number++) {
        span line = span_trim(span_between(at, text_line_end(at, end)));
        if (has_relation && span_is_like(line, "@data"))
            return fitd_fail_as(
                run, FITD_UNUSABLE, "ambiguous_table", "skip_lines",
                "the text is an ARFF file; save it as CSV, or set skip_lines=%zu to read its rows without their names",
                number);
        has_relation |= span_starts_like(line, "@relation");
        if (line.size > 0 && line.bytes[0] != '%' && !(has_relation && line.bytes[0] == '@'))
            break;
    }
    return FITD_OK;
}

/* The sample has no empty lines, and in a prediction those below the header may be rows. */
static const char *first_row_of(const sample *lines, const sample_top *top, span text, bool for_prediction)
{
    if (top->first_row < lines->line_count && !(for_prediction && top->names))
        return lines->lines[top->first_row].text.bytes;
    if (top->first_row > 0)
        return span_end(lines->lines[top->first_row - 1].text);
    return span_end(text);
}

/* The samples belong to `scope`, and the results to `run`. */
static fitd_status sniff(fitd_run *scope, fitd_run *run, dialect *self, table *result)
{
    span text = unskipped(self);
    sample lines;
    sample_top top;
    if ((!self->given.skip_lines.given && refuse_arff(scope, text) != FITD_OK) ||
        sniff_delimiter(scope, self, text, &lines) != FITD_OK ||
        table_check_width(scope, result, lines.width) != FITD_OK ||
        sniff_header(scope, self, &lines, &top) != FITD_OK || table_check_width(scope, result, top.columns) != FITD_OK)
        return fitd_status_of(scope);
    result->columns = self->columns = top.columns;
    self->delimiter = lines.delimiter;
    self->rows = span_between(first_row_of(&lines, &top, text, self->given.for_prediction), span_end(text));
    self->styles = fitd_alloc_zero(run, top.columns, sizeof *self->styles);
    if (!self->styles || (top.names && table_set_names(run, result, top.names, top.columns) != FITD_OK))
        return fitd_status_of(run);
    sniff_marks(&lines, top.first_row, self);
    return FITD_OK;
}

fitd_status dialect_sniff(fitd_run *run, dialect *self, table *result)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, sniff(&scope, run, self, result));
}

/* Where no number has a mark, the custom is that semicolons go with decimal commas. */
table_style dialect_style(const dialect *self)
{
    size_t commas = 0, points = 0;
    for (const column_style *style = self->styles; style < self->styles + self->columns; style++) {
        if (style->clues & (CLUE_POINT | CLUE_COMMA | CLUE_EITHER_POINT | CLUE_EITHER_COMMA) &&
            !(style->clues & CLUE_WORD)) {
            commas += style->mark == ',';
            points += style->mark == '.';
        }
    }
    table_style style = {.delimiter = self->delimiter, .decimal_mark = self->given.decimal_mark};
    if (!style.decimal_mark)
        style.decimal_mark = commas > points || (points == 0 && self->delimiter == ';') ? ',' : '.';
    if (style.delimiter == FIELDS_NO_DELIMITER)
        style.delimiter = style.decimal_mark == ',' ? ';' : ',';
    if (style.delimiter == ' ')
        style.delimiter = ',';
    return style;
}
