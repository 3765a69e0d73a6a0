/* Reading delimited text: its dialect from the first lines, then all its pieces in parallel. If later lines show that
 * a decimal mark was guessed wrongly, the text is read again. */
#include "format/read/delimited.h"

#include "format/read/delimited_rows.h"

/* Drops the text above the first row from the pieces. Its lines no longer count as possible rows, or each later piece
 * would be read to the wrong place in the table and have to be moved. */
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

fitd_status delimited_read(fitd_run *run, span text, const dialect_options *options, table *result)
{
    *result = (table){.field = "data", .one_line = text_line_end(text.bytes, span_end(text)) == span_end(text)};
    delimited_source *self = fitd_alloc(run, 1, sizeof *self);
    if (!self)
        return fitd_status_of(run);
    *self = (delimited_source){.base = {.read = delimited_read_piece, .document = text, .has_lines = true}};
    if (text_cut_lines(run, text, TEXT_PAIR_QUOTES, &self->base) != FITD_OK ||
        dialect_sniff(run, text, options, &self->dialect, result) != FITD_OK)
        return fitd_status_of(run);
    start_pieces_at(&self->base, self->dialect.first_row);

    self->notes = fitd_alloc(run, self->base.piece_count, sizeof *self->notes);
    if (!self->notes || fill(run, &self->base, result) != FITD_OK)
        return fitd_status_of(run);
    if (dialect_settle_marks(&self->dialect) && table_fill(run, result, &self->base) != FITD_OK)
        return fitd_status_of(run);
    if (result->rows == 0)
        return fitd_fail_as(run, FITD_UNUSABLE, "empty_table", "data", "the table has no rows, only \"%s\"%s",
                            span_show(span_trim(text)).text,
                            result->one_line ? "; send a file with curl --data-binary, since -d drops line ends" : "");
    for (size_t column = 0; column < result->columns; column++)
        result->about[column].doubt = self->dialect.styles[column].doubt;
    return dialect_drop_total(run, &self->dialect, review_notes(run, self), result);
}
