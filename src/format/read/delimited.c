/* Reading delimited text: its dialect from the first lines, then all its pieces in parallel. If later lines show that
 * a decimal mark was guessed wrongly, the text is read again. */
#include "format/read/delimited.h"

#include "format/read/delimited_rows.h"

/* Cuts the pieces down to the rows. The lines above them no longer count as possible rows, or each later piece would be
 * read to the wrong place in the table and have to be moved. */
static void keep_rows(table_source *source, span rows)
{
    while (source->piece_count > 0 && span_end(source->pieces[0].text) <= rows.bytes) {
        source->pieces++;
        source->piece_count--;
    }
    while (source->piece_count > 0 &&
           (rows.size == 0 || source->pieces[source->piece_count - 1].text.bytes >= span_end(rows)))
        source->piece_count--;
    if (source->piece_count == 0)
        return;
    table_piece *first = source->pieces, *last = first + source->piece_count - 1;
    first->rows -= span_line_ends(span_between(first->text.bytes, rows.bytes));
    first->text = span_between(rows.bytes, span_end(first->text));
    last->text = span_between(last->text.bytes, span_end(rows));
}

/* The cut between two pieces may have fallen within a quoted cell of several lines, so that a piece ends in an open
 * quote. The text is then read again as one piece. */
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
        ((delimited_source *)source)->dialect.styles[column].clues = 0; /* some came from text that was wrongly cut */
    return fill(run, source, result);
}

/* Warns of empty lines between rows, and of last lines of delimiters alone, which may have been meant as rows.
 * Those past `last_line` only set off the summaries. */
static void warn_of_empty_lines(fitd_run *run, const delimited_source *self, size_t last_line)
{
    const char *first = NULL;
    size_t so_far = 0, lost = 0;
    bool counts_at_end = self->dialect.given.for_prediction || !self->dialect.from_spreadsheet;
    for (const piece_notes *notes = self->notes; notes < self->notes + self->base.piece_count; notes++) {
        first = first ? first : notes->first_empty_line;
        if (notes->has_rows)
            lost = so_far + notes->above_last_row;
        if (counts_at_end && notes->to_last_delimiter > notes->above_last_row)
            lost = so_far + notes->to_last_delimiter;
        so_far += notes->empty_lines;
    }
    size_t line = lost > 0 ? table_line_at(self->base.document, first) : FITD_NONE;
    if (line < last_line)
        fitd_warn(run, "empty_rows", FITD_NONE,
                  "%zu empty line%s, from line %zu, %s not counted; for a row of missing cells, write NA", lost,
                  lost == 1 ? "" : "s", line, lost == 1 ? "was" : "were");
}

fitd_status delimited_read(fitd_run *run, span text, bool byte_order_mark, const dialect_options *options,
                           table *result)
{
    const char *line_end = text_line_end(text.bytes, span_end(text));
    *result = (table){.field = "data", .one_line = line_end == span_end(text), .codes = options->codes};
    delimited_source *self = fitd_alloc(run, 1, sizeof *self);
    if (!self)
        return fitd_status_of(run);
    *self = (delimited_source){.base = {.read = delimited_read_piece, .document = text, .has_lines = true}};
    self->dialect = (dialect){.given = *options,
                              .document = text,
                              .from_spreadsheet = byte_order_mark || (!result->one_line && *line_end == '\r')};
    if (text_cut_lines(run, text, TEXT_PAIR_QUOTES, &self->base) != FITD_OK ||
        dialect_sniff(run, &self->dialect, result) != FITD_OK)
        return fitd_status_of(run);
    keep_rows(&self->base, self->dialect.rows);

    self->notes = fitd_alloc(run, self->base.piece_count, sizeof *self->notes);
    if (!self->notes || fill(run, &self->base, result) != FITD_OK)
        return fitd_status_of(run);
    if (dialect_settle_marks(&self->dialect) && table_fill(run, result, &self->base) != FITD_OK)
        return fitd_status_of(run);
    if (result->rows == 0)
        return fitd_fail_as(run, FITD_UNUSABLE, "empty_table", "data", "the table has no rows, only \"%s\"%s",
                            span_show(span_trim(text)).text,
                            result->one_line ? "; send a file with curl --data-binary, since -d drops line ends"
                            : options->skip_lines.count || options->skip_footer.count
                                ? "; see `skip_lines` and `skip_footer`"
                                : "");
    for (size_t column = 0; column < result->columns; column++)
        result->about[column].doubt = self->dialect.styles[column].doubt;
    result->style = dialect_style(&self->dialect);
    result->style.byte_order_mark = byte_order_mark;
    size_t rows = result->rows;
    if (dialect_drop_summaries(run, &self->dialect, result) == FITD_OK)
        warn_of_empty_lines(run, self, result->rows < rows ? table_line(run, result, result->rows - 1) : FITD_NONE);
    return fitd_status_of(run);
}
