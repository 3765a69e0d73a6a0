/* Working out a dialect from the first lines of the text: the delimiter, then the header, then the decimal marks. */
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

static const char *first_row_of(const sample *lines, const sample_top *top, span text)
{
    if (top->first_row < lines->line_count)
        return lines->lines[top->first_row].text.bytes;
    return span_end(lines->line_count ? lines->lines[lines->line_count - 1].text : text);
}

/* The samples belong to `scope`, and the results to `run`. */
static fitd_status sniff(fitd_run *scope, fitd_run *run, dialect *self, table *result)
{
    span text = obey_separator_line(self->document, &self->given);
    sample lines;
    sample_top top;
    if (sniff_delimiter(scope, self, text, &lines) != FITD_OK ||
        table_check_width(scope, result, lines.width) != FITD_OK ||
        sniff_header(scope, self, &lines, &top) != FITD_OK || table_check_width(scope, result, top.columns) != FITD_OK)
        return fitd_status_of(scope);
    result->columns = self->columns = top.columns;
    self->delimiter = lines.delimiter;
    self->first_row = first_row_of(&lines, &top, text);
    self->styles = fitd_alloc_zero(run, top.columns, sizeof *self->styles);
    if (!self->styles || (top.names && table_set_names(run, result, top.names, top.columns) != FITD_OK))
        return fitd_status_of(run);
    sniff_marks(&lines, top.first_row, self);
    return FITD_OK;
}

fitd_status dialect_sniff(fitd_run *run, span document, const dialect_options *given, dialect *self, table *result)
{
    *self = (dialect){.given = *given, .document = document};
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, sniff(&scope, run, self, result));
}
