/* Finding the columns' names and the first row, past any titles, comments and units. */
#include "format/sniff/survey.h"

static fitd_status take_names(fitd_run *run, const survey *self, const sample_line *line, sample_top *top)
{
    size_t unnamed = !line_has_header_width(self, line) && line_lacks_only_row_names(self, line);
    top->columns = line->filled > self->width ? line->filled : self->width;
    if (top->columns > line->count + unnamed)
        top->columns = line->count + unnamed;
    span *names = fitd_alloc_zero(run, top->columns, sizeof *names);
    for (size_t column = unnamed; names && column < top->columns; column++)
        names[column] = sample_cell_at(self->sample, line, column - unnamed)->text;
    top->names = names;
    top->first_row++;
    return fitd_status_of(run);
}

/* Whether a line under the header has words above several columns of numbers, or words in brackets. A word that the
 * rows have too would be a mark for a missing cell. */
static bool holds_units(const survey *self, const sample_line *line)
{
    size_t units = 0;
    for (size_t column = 0; column < self->width; column++) {
        const sample_cell *cell = sample_cell_at(self->sample, line, column);
        if (is_word(cell) && self->columns[column].numbers > self->columns[column].words)
            units += strchr("([", cell->text.bytes[0]) ? 2 : 1;
    }
    return units > 1 && !line_has_recurring_word(self, line);
}

static void pass_units(fitd_run *run, const survey *self, sample_top *top)
{
    const sample_line *line = &self->sample->lines[top->first_row];
    if (top->first_row != self->header || !sample_fits(line, self->width) || !holds_units(self, line))
        return;
    size_t number = table_line_at(self->dialect->document, line->text.bytes);
    fitd_warn(run, "ignored_row", FITD_NONE,
              "line %zu, \"%s\", was left out as a row of units; if it is the header, set skip_lines=%zu", number,
              span_show(span_trim(line->text)).text, number - 1);
    top->first_row++;
}

/* Fails if text of another width, or a later header, stands between the line `first`, where the rows were to begin, and
 * the first clear row. */
static fitd_status check_for_prose(fitd_run *run, const survey *self, size_t first)
{
    const sample *all = self->sample;
    const sample_line *prose = NULL, *line = all->lines + first, *end = all->lines + all->line_count;
    for (; line < end && !line_is_clearly_row(self, line); line++)
        if (!prose && !line->broken && line->words > line->numbers && !sample_fits(line, self->width))
            prose = line;
    if (!prose && self->header != FITD_NONE && self->header > first)
        prose = all->lines + first;
    if (!prose || line == end)
        return FITD_OK;
    size_t rows_begin = table_line_at(self->dialect->document, line->text.bytes);
    line -= line_is_plain_header(self, line - 1);
    return sample_ask(run, self->dialect, prose, "skip_lines",
                      "is not like the rows, which begin on line %zu; correct it or, to pass over notes or units above "
                      "the table, set skip_lines=%zu",
                      rows_begin, table_line_at(self->dialect->document, line->text.bytes) - 1);
}

/* Whether a comment, less its #, is a name for each column and no sentence. */
static bool lists_names(const survey *self, const sample *comment)
{
    const sample_line *line = comment->lines;
    survey cut = {.sample = comment};
    return comment->line_count == 1 && !line->broken && line->count == self->width && line->words == self->width &&
           !line_is_prose(&cut, line) && !span_starts_like(span_trim(line->text), "of ") && /* # of items */
           (self->width > 1 || !memchr(comment->cells->text.bytes, ' ', comment->cells->text.size));
}

/* numpy's savetxt writes its header as a comment, `# x y`, with whatever delimiter its author typed. */
static void take_comment_names(fitd_run *run, const survey *self, sample_top *top)
{
    const sample_line *line = top->first_row > 0 ? &self->sample->lines[top->first_row - 1] : NULL;
    if (!line || !line->comment || (top->names && !span_starts_like(top->names[0], "# ")))
        return;
    span text = span_trim(line->text);
    const char delimiters[] = {',', self->sample->delimiter, ' '};
    for (size_t i = 0; i < sizeof delimiters; i++) {
        sample comment;
        if (sample_take(run, self->dialect, (span){text.bytes + 1, text.size - 1}, delimiters[i], &comment) != FITD_OK)
            return;
        if (lists_names(self, &comment)) {
            survey cut = {.sample = &comment, .width = self->width};
            top->first_row--;
            take_names(run, &cut, comment.lines, top);
            return;
        }
    }
}

fitd_status sniff_header(fitd_run *run, const dialect *found, const sample *lines, sample_top *top)
{
    *top = (sample_top){.columns = lines->width};
    if (lines->line_count == 0)
        return FITD_OK;
    dialect_header header = found->given.header;
    survey self;
    if (survey_open(run, found, lines, &self) != FITD_OK)
        return fitd_status_of(run);
    for (; top->first_row < lines->line_count && line_is_title(&self, top->first_row); top->first_row++)
        if (found->given.skip_lines.given && !lines->lines[top->first_row].comment)
            break;
    if (top->first_row == lines->line_count)
        return FITD_OK;

    const sample_line *line = &lines->lines[top->first_row];
    verdict first = line->broken || header == DIALECT_HEADER_NO ? IS_ROW
                    : header == DIALECT_HEADER_YES              ? IS_HEADER
                                                                : line_judge(&self, line);
    if (check_for_prose(run, &self, top->first_row + (first == IS_HEADER)) != FITD_OK)
        return fitd_status_of(run);
    if (first == IS_UNCLEAR)
        return sample_ask(run, found, line, "header",
                          "may be the columns' names or the first row; set header=true or header=false");
    if (first == IS_HEADER && take_names(run, &self, line, top) == FITD_OK)
        pass_units(run, &self, top);
    if (header == DIALECT_HEADER_AUTO && !fitd_failed(run))
        take_comment_names(run, &self, top);
    return fitd_status_of(run);
}
