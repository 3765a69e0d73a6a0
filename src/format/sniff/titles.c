/* Telling titles and comments from the header and the rows, by comparing each line with the columns below it.
 *
 * A line is skipped only if it cannot be a row. A line that may be a faulty row is read as one, so that the error names
 * it. */
#include "format/fields.h"
#include "format/sniff/survey.h"

static bool is_sampled_row(const survey *self, const sample_line *line)
{
    return line->votes && line->numbers > 0 && sample_fits(line, self->width);
}

static void count_columns(survey *self)
{
    const sample *all = self->sample;
    for (const sample_line *line = all->lines; line < all->lines + all->line_count; line++) {
        if (!is_sampled_row(self, line))
            continue;
        self->filled = line->filled > self->filled ? line->filled : self->filled;
        for (size_t column = 0; column < self->width; column++) {
            self->columns[column].numbers += is_number(sample_cell_at(all, line, column));
            self->columns[column].words += is_word(sample_cell_at(all, line, column));
        }
    }
    for (size_t column = 0; column < self->width; column++)
        self->word_columns += self->columns[column].words > self->columns[column].numbers;
    self->filled = self->filled ? self->filled : self->width;
}

bool line_has_stray_word(const survey *self, const sample_line *line)
{
    for (size_t column = 0; column < line->count && column < self->width; column++)
        if (is_word(sample_cell_at(self->sample, line, column)) &&
            self->columns[column].words <= self->columns[column].numbers)
            return true;
    return false;
}

bool line_is_clearly_row(const survey *self, const sample_line *line)
{
    return line->numbers > 0 && sample_fits(line, self->width) && !line_has_stray_word(self, line);
}

/* A printed data frame indents its header, so that each name ends where its column does. */
static bool is_aligned_over(const sample_line *line, const sample_line *row)
{
    return line->text.bytes[0] == ' ' &&
           span_end(span_trim(line->text)) - line->text.bytes == span_end(span_trim(row->text)) - row->text.bytes;
}

bool line_lacks_only_row_names(const survey *self, const sample_line *line)
{
    const sample *all = self->sample;
    if (line->count + 1 != self->width || line->filled != line->count)
        return false;
    size_t row = 0, first_number = 1;
    for (const sample_line *each = line + 1; each < all->lines + all->line_count; each++) {
        if (!is_sampled_row(self, each))
            continue;
        const sample_cell *first = sample_cell_at(all, each, 0);
        if (row == 0 && all->delimiter == ' ' && first->value == 0)
            first_number = 0;
        bool counts = first->value == first_number + row++ && line->count > 1;
        bool printed = all->delimiter == ' ' && is_aligned_over(line, each);
        if (!is_word(first) && !counts && !printed && !(first->quoted && sample_cell_at(all, line, 0)->quoted))
            return false;
    }
    return row > 0;
}

bool line_has_header_width(const survey *self, const sample_line *line)
{
    return !line->broken && line->count >= self->filled && line->filled <= self->width;
}

/* A spreadsheet pads its title with delimiters. Over two columns, that is as likely a header with one name missing. */
static bool is_padded_title(const survey *self, const sample_line *line)
{
    return line->filled == 1 && line->words == 1 && self->filled > 2 && line_has_stray_word(self, line);
}

bool line_is_plain_header(const survey *self, const sample_line *line)
{
    if (line->numbers > 0 || line->broken || is_padded_title(self, line))
        return false;
    return line_has_header_width(self, line) ? line_has_stray_word(self, line) : line_lacks_only_row_names(self, line);
}

/* The last plain header above the first clear row. In a table without numbers, the first. */
static size_t find_header(const survey *self)
{
    size_t header = FITD_NONE;
    for (size_t i = 0; i < self->sample->line_count; i++) {
        const sample_line *line = &self->sample->lines[i];
        if (line_is_clearly_row(self, line) && (!line->comment || header != FITD_NONE))
            break;
        if (!line->comment && line_is_plain_header(self, line) && (header == FITD_NONE || self->sample->has_numbers))
            header = i;
    }
    return header;
}

static size_t spaces_in(span text)
{
    size_t spaces = 0;
    for (size_t i = 0; i < text.size; i++)
        spaces += text.bytes[i] == ' ';
    return spaces;
}

bool line_is_prose(const survey *self, const sample_line *line)
{
    char delimiter = self->sample->delimiter, punctuation[] = {delimiter, ' '};
    size_t spaces = 0;
    for (size_t column = 0; column < line->count; column++)
        spaces += spaces_in(sample_cell_at(self->sample, line, column)->text);
    if (delimiter == FIELDS_NO_DELIMITER)
        return spaces >= 2;
    return delimiter != ' ' && spaces > 0 && memmem(line->text.bytes, line->text.size, punctuation, sizeof punctuation);
}

/* Whether the line has an empty cell where the header has a name, as a padded title has, or a line of names for groups
 * of columns. The first column does not count, since a true header leaves the cell above the row names empty. */
static bool has_gap_over(const survey *self, const sample_line *line, const sample_line *header)
{
    for (size_t column = 1; column < header->filled; column++)
        if (is_word(sample_cell_at(self->sample, header, column)) &&
            (column >= line->count || sample_cell_at(self->sample, line, column)->text.size == 0))
            return true;
    return false;
}

static bool is_above_header(const survey *self, size_t index)
{
    const sample_line *line = &self->sample->lines[index], *header = &self->sample->lines[self->header];
    if (line->comment || line->filled == 0)
        return true;
    bool set_apart = header->after_gap || header[-1].comment || header[-1].filled == 0;
    return line->words > 0 && (set_apart || !line_has_header_width(self, line) || has_gap_over(self, line, header) ||
                               (line_is_prose(self, line) && !line_is_prose(self, header)));
}

/* With no header below it, a line that starts with # may be a row, or a header such as `#,name,size`. */
static bool is_only_a_comment(const survey *self, size_t index)
{
    const sample_line *line = &self->sample->lines[index];
    if (self->sample->delimiter == ' ' || self->width == 1 || line_is_prose(self, line))
        return !line_is_clearly_row(self, line) || span_is(sample_cell_at(self->sample, line, 0)->text, "#");
    bool above_rows = index + 1 < self->sample->line_count && line_is_clearly_row(self, line + 1);
    return !line_is_clearly_row(self, line) && !(above_rows && line->filled > 1 && line_is_plain_header(self, line));
}

/* A note such as `Last updated,2024-01-01`, with an empty line below it. It must be under half as wide as the rows,
 * since a true header is half as wide if the rows have been cut at their decimal commas. */
static bool is_narrow_note(const survey *self, size_t index)
{
    const sample_line *line = &self->sample->lines[index];
    return line->numbers == 0 && 2 * line->filled < self->filled && index + 1 < self->sample->line_count &&
           line[1].after_gap;
}

bool line_is_title(const survey *self, size_t index)
{
    const sample_line *line = &self->sample->lines[index];
    if (self->header != FITD_NONE)
        return index < self->header && is_above_header(self, index);
    if (line->comment)
        return is_only_a_comment(self, index);
    if (line->broken || line_has_header_width(self, line) || line_lacks_only_row_names(self, line))
        return is_padded_title(self, line) && !line->broken;
    if (line->filled == 1)
        return line->words == 1;
    return is_narrow_note(self, index) ||
           (line->words > self->word_columns && (self->sample->delimiter == ' ' || line_is_prose(self, line)));
}

fitd_status survey_open(fitd_run *run, const dialect *found, const sample *lines, survey *self)
{
    *self = (survey){found, lines, lines->width, fitd_alloc_zero(run, lines->width, sizeof(column_counts)),
                     .header = FITD_NONE};
    if (!self->columns)
        return fitd_status_of(run);
    count_columns(self);
    if (found->given.header != DIALECT_HEADER_NO)
        self->header = find_header(self);
    return FITD_OK;
}
