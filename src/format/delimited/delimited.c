/* Reading delimited text: the layout from its first lines, then all its pieces side by side. Should the whole text
 * overturn what those lines suggested, it is read once more. */
#include "format/delimited/delimited.h"

#include "format/delimited/delimited_rows.h"
#include "format/delimited/layout.h"

/* Excel reads a first line such as sep=; as naming the delimiter. Returns the text after it. */
static span obey_separator_line(span text, delimited_options *options)
{
    static const char OPENING[] = "sep=";
    size_t size = strlen(OPENING);
    if (text.size <= size + 1 || !span_starts_like(text, OPENING) || !text_ends_line(text.bytes[size + 1]) ||
        !strchr(DELIMITED_DELIMITERS, text.bytes[size]))
        return text;
    if (!options->delimiter)
        options->delimiter = text.bytes[size];
    return span_between(text_next_line(text.bytes, span_end(text)), span_end(text));
}

/* Lines above the first row come off the bound, or every later row would be placed too low and have to be moved. */
static void start_pieces_at(table_source *source, const char *first_row)
{
    while (source->piece_count > 0 && span_end(source->pieces[0].text) <= first_row) {
        source->pieces++;
        source->piece_count--;
    }
    if (source->piece_count == 0)
        return;
    table_piece *first = source->pieces;
    first->rows -= span_line_ends(span_between(first->text.bytes, first_row));
    first->text = span_between(first_row, span_end(first->text));
}

/* The first rows give the first guess at each mark, and within a column its first telling number does. */
static void guess_marks(delimited_source *self, const sample *lines, const layout_top *top, char given)
{
    for (size_t i = top->first_row; i < lines->line_count; i++)
        for (size_t column = 0; column < top->columns && column < lines->lines[i].count; column++)
            marks_note(&self->styles[column], sample_cell_at(lines, &lines->lines[i], column)->clues);
    marks_settle(self->styles, top->columns, self->delimiter, given);
}

/* Works in `scope`, and leaves what lasts to its parent. */
static fitd_status lay_out(fitd_run *scope, delimited_source *self, delimited_options options, table *result)
{
    fitd_run *run = fitd_parent_of(scope);
    span document = self->base.document, text = obey_separator_line(document, &options);
    sample lines;
    layout_top top;
    if (layout_find_delimiter(scope, document, text, &options, &lines) != FITD_OK ||
        table_check_width(scope, result, lines.width) != FITD_OK ||
        layout_find_top(scope, document, &lines, options.header, &top) != FITD_OK ||
        table_check_width(scope, result, top.columns) != FITD_OK)
        return fitd_status_of(scope);
    result->columns = top.columns;
    self->delimiter = lines.delimiter;
    self->styles = fitd_alloc_zero(run, top.columns, sizeof *self->styles);
    if (!self->styles || (top.names && table_set_names(run, result, top.names, top.columns) != FITD_OK))
        return fitd_status_of(run);
    guess_marks(self, &lines, &top, options.decimal_mark);
    if (top.first_row < lines.line_count)
        start_pieces_at(&self->base, lines.lines[top.first_row].text.bytes);
    else
        start_pieces_at(&self->base,
                        lines.line_count ? span_end(lines.lines[lines.line_count - 1].text) : span_end(text));
    return FITD_OK;
}

/* A cut may have fallen within a quoted cell of several lines. The piece before it then ends in an open quote. */
static fitd_status fill(fitd_run *run, table_source *source, table *result)
{
    table_bound_rows(source, result->columns);
    if (table_fill(run, result, source) == FITD_OK || fitd_error_of(run)->code != DELIMITED_OPEN_QUOTE ||
        source->piece_count == 1)
        return fitd_status_of(run);
    fitd_recover(run);
    for (size_t i = 1; i < source->piece_count; i++) {
        source->pieces[0].text.size += source->pieces[i].text.size;
        source->pieces[0].rows += source->pieces[i].rows;
    }
    source->piece_count = 1;
    for (size_t column = 0; column < result->columns; column++)
        ((delimited_source *)source)->styles[column].clues = 0; /* some came from text that was wrongly cut */
    return fill(run, source, result);
}

/* Warns of empty lines between rows, and returns where the last row begins. */
static const char *review_notes(fitd_run *run, const delimited_source *self)
{
    const char *first_empty_line = NULL, *last_row = NULL;
    size_t so_far = 0, between_rows = 0;
    for (const piece_notes *notes = self->notes; notes < self->notes + self->base.piece_count; notes++) {
        first_empty_line = first_empty_line ? first_empty_line : notes->first_empty_line;
        so_far += notes->empty_lines;
        if (notes->last_row) {
            last_row = notes->last_row;
            between_rows = so_far - notes->last_empty_lines;
        }
    }
    if (between_rows > 0)
        fitd_warn(run, "empty_rows", FITD_NONE,
                  "%zu empty line%s between rows, from line %zu, %s not counted; for a row of missing cells, write NA",
                  between_rows, between_rows == 1 ? "" : "s", table_line_at(self->base.document, first_empty_line),
                  between_rows == 1 ? "was" : "were");
    return last_row;
}

fitd_status delimited_read(fitd_run *run, span text, const delimited_options *options, table *result)
{
    *result = (table){.field = "data", .one_line = text_line_end(text.bytes, span_end(text)) == span_end(text)};
    delimited_source *self = fitd_alloc(run, 1, sizeof *self);
    if (!self)
        return fitd_status_of(run);
    *self = (delimited_source){.base = {.read = delimited_read_piece, .document = text, .has_lines = true}};
    if (text_cut_lines(run, text, TEXT_PAIR_QUOTES, &self->base) != FITD_OK)
        return fitd_status_of(run);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    if (fitd_scope_close(&scope, lay_out(&scope, self, *options, result)) != FITD_OK)
        return fitd_status_of(run);

    self->notes = fitd_alloc(run, self->base.piece_count, sizeof *self->notes);
    if (!self->notes || fill(run, &self->base, result) != FITD_OK)
        return fitd_status_of(run);
    if (marks_settle(self->styles, result->columns, self->delimiter, options->decimal_mark) &&
        table_fill(run, result, &self->base) != FITD_OK)
        return fitd_status_of(run);
    if (result->rows == 0)
        return fitd_fail_as(run, FITD_UNUSABLE, "empty_table", "data", "the table has no rows, only \"%s\"%s",
                            span_show(span_trim(text)).text,
                            result->one_line ? "; send a file with curl --data-binary, since -d drops line ends" : "");
    for (size_t column = 0; column < result->columns; column++)
        result->about[column].doubt = self->styles[column].doubt;
    return delimited_drop_total(run, self, review_notes(run, self), result);
}
