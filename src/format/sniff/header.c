/* Telling titles, comments and the header from the first row, by comparing each line with the columns below it.
 *
 * A line is skipped only if it cannot be a row. A line that may be a faulty row is read as one, so that the error names
 * it. */
#include "format/fields.h"
#include "format/sniff/sample.h"

/* What the sample's rows hold in a column. */
typedef struct column_counts {
    size_t numbers, words;
} column_counts;

typedef struct survey {
    const dialect *dialect;
    const sample *sample;
    size_t width;
    column_counts *columns;
    size_t filled;       /* the columns up to the last in which a row has anything */
    size_t word_columns; /* those with more words than numbers */
    size_t header;       /* the line that is plainly a header, or FITD_NONE */
} survey;

static bool is_number(const sample_cell *cell)
{
    return cell_kind(cell->value) & (TABLE_NUMBER | TABLE_HUGE);
}

static bool is_word(const sample_cell *cell)
{
    return cell_kind(cell->value) == TABLE_TEXT;
}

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

/* Whether the line has a word where the rows have none, or mostly numbers. */
static bool has_word_out_of_place(const survey *self, const sample_line *line)
{
    for (size_t column = 0; column < line->count && column < self->width; column++)
        if (is_word(sample_cell_at(self->sample, line, column)) &&
            self->columns[column].words <= self->columns[column].numbers)
            return true;
    return false;
}

static bool is_clearly_row(const survey *self, const sample_line *line)
{
    return line->numbers > 0 && sample_fits(line, self->width) && !has_word_out_of_place(self, line);
}

/* A printed data frame indents its header, so that each name ends where its column does. */
static bool is_aligned_over(const sample_line *line, const sample_line *row)
{
    return line->text.bytes[0] == ' ' &&
           span_end(span_trim(line->text)) - line->text.bytes == span_end(span_trim(row->text)) - row->text.bytes;
}

/* Whether the line is a header that is one name short, because R and pandas give the column of row names no name. Row
 * names are words, quoted numbers or a count. In a printed frame they may be anything, and the alignment shows it. */
static bool lacks_only_row_names(const survey *self, const sample_line *line)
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

/* Rows may end in a delimiter that the header lacks, and the other way round. */
static bool has_header_width(const survey *self, const sample_line *line)
{
    return !line->broken && line->count >= self->filled && line->filled <= self->width;
}

/* A spreadsheet pads its title with delimiters. Over two columns, that is as likely a header with one name missing. */
static bool is_padded_title(const survey *self, const sample_line *line)
{
    return line->filled == 1 && line->words == 1 && self->filled > 2 && has_word_out_of_place(self, line);
}

static bool is_plain_header(const survey *self, const sample_line *line)
{
    if (line->numbers > 0 || line->broken || is_padded_title(self, line))
        return false;
    return has_header_width(self, line) ? has_word_out_of_place(self, line) : lacks_only_row_names(self, line);
}

/* The last plain header above the first clear row. In a table without numbers, the first. */
static size_t find_header(const survey *self)
{
    size_t header = FITD_NONE;
    for (size_t i = 0; i < self->sample->line_count; i++) {
        const sample_line *line = &self->sample->lines[i];
        if (is_clearly_row(self, line) && (!line->comment || header != FITD_NONE))
            break;
        if (!line->comment && is_plain_header(self, line) && (header == FITD_NONE || self->sample->has_numbers))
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

/* A sentence that happens to hold the delimiter: "Old Faithful, August 1985". */
static bool is_prose(const survey *self, const sample_line *line)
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
    return line->words > 0 && (set_apart || !has_header_width(self, line) || has_gap_over(self, line, header) ||
                               (is_prose(self, line) && !is_prose(self, header)));
}

/* With no header below it, a line that starts with # may be a row, or a header such as `#,name,size`. */
static bool is_only_a_comment(const survey *self, size_t index)
{
    const sample_line *line = &self->sample->lines[index];
    if (self->sample->delimiter == ' ' || self->width == 1 || is_prose(self, line))
        return !is_clearly_row(self, line) || span_is(sample_cell_at(self->sample, line, 0)->text, "#");
    bool above_rows = index + 1 < self->sample->line_count && is_clearly_row(self, line + 1);
    return !is_clearly_row(self, line) && !(above_rows && line->filled > 1 && is_plain_header(self, line));
}

/* A note such as `Last updated,2024-01-01`, with an empty line below it. It must be under half as wide as the rows,
 * since a true header is half as wide if the rows have been cut at their decimal commas. */
static bool is_narrow_note(const survey *self, size_t index)
{
    const sample_line *line = &self->sample->lines[index];
    return line->numbers == 0 && 2 * line->filled < self->filled && index + 1 < self->sample->line_count &&
           line[1].after_gap;
}

static bool is_passed_over(const survey *self, size_t index)
{
    const sample_line *line = &self->sample->lines[index];
    if (self->header != FITD_NONE)
        return index < self->header && is_above_header(self, index);
    if (line->comment)
        return is_only_a_comment(self, index);
    if (line->broken || has_header_width(self, line) || lacks_only_row_names(self, line))
        return is_padded_title(self, line) && !line->broken;
    if (line->filled == 1)
        return line->words == 1;
    return is_narrow_note(self, index) ||
           (line->words > self->word_columns && (self->sample->delimiter == ' ' || is_prose(self, line)));
}

/* Whether a number would stand out in its column: far from the rest, or whole where none of them is. */
static bool stands_out(const survey *self, const sample_line *line, size_t column)
{
    enum { TELLING_ROWS = 3 };
    const sample *all = self->sample;
    double value = sample_cell_at(all, line, column)->value, least = INFINITY, most = -INFINITY;
    size_t rows = 0, fractions = 0;
    for (const sample_line *below = line + 1; below < all->lines + all->line_count; below++) {
        double other = sample_fits(below, self->width) ? sample_cell_at(all, below, column)->value : NAN;
        rows += !isnan(other);
        fractions += other > floor(other);
        least = fmin(least, other);
        most = fmax(most, other);
    }
    double margin = (most - least) * (rows < TELLING_ROWS ? 10 : 2) + 10;
    return rows > 0 && (value < least - margin || value > most + margin || (rows >= TELLING_ROWS && fractions == rows));
}

static bool has_word_that_recurs(const survey *self, const sample_line *line)
{
    const sample *all = self->sample;
    for (size_t column = 0; column < self->width; column++) {
        const sample_cell *cell = sample_cell_at(all, line, column);
        for (const sample_line *below = line + 1; is_word(cell) && below < all->lines + all->line_count; below++)
            if (column < below->count && span_equal(cell->text, sample_cell_at(all, below, column)->text))
                return true;
    }
    return false;
}

/* Whether the numbers of a line that fits could as well be names: years, a count such as 0, 1, 2, or doses. */
static bool numbers_may_be_names(const survey *self, const sample_line *line)
{
    enum { FIRST_YEAR = 1800, LAST_YEAR = 2200 };
    bool years = true, counting = true, outstanding = true;
    double previous = NAN;
    for (size_t column = 0; column < self->width; column++) {
        double value = sample_cell_at(self->sample, line, column)->value;
        if (isnan(value))
            continue;
        if (value != floor(value) || value == previous)
            return false;
        years &= value >= FIRST_YEAR && value <= LAST_YEAR;
        counting &= isnan(previous) ? value == 0 || value == 1 : value == previous + 1;
        outstanding = outstanding && stands_out(self, line, column);
        previous = value;
    }
    if (line->words > 0)
        return (years || outstanding) && !has_word_that_recurs(self, line);
    return outstanding && (years || counting) && line->numbers > 1;
}

/* pandas writes `,0,1` above the rows `0,…` and `1,…` of a frame without names. */
static bool heads_an_index(const survey *self, const sample_line *line)
{
    const sample *all = self->sample;
    bool counting = line->count > 1 && sample_cell_at(all, line, 0)->text.size == 0;
    for (size_t column = 1; counting && column < line->count; column++)
        counting = sample_cell_at(all, line, column)->value == column - 1;
    return counting && line + 1 < all->lines + all->line_count && sample_cell_at(all, line + 1, 0)->value == 0;
}

static fitd_status decide_header(fitd_run *run, const survey *self, const sample_line *line, bool *is_header)
{
    bool fits = sample_fits(line, self->width);
    if (line->numbers == 0 || !fits) {
        *is_header = line->numbers == 0 && line->words > 0 && (!fits || has_word_out_of_place(self, line));
        return FITD_OK;
    }
    *is_header = heads_an_index(self, line);
    if (*is_header || (!has_word_out_of_place(self, line) && !numbers_may_be_names(self, line)))
        return FITD_OK;
    return sample_ask(run, self->dialect, line, "header",
                      "may be the columns' names or the first row; set header=true or header=false");
}

static fitd_status take_names(fitd_run *run, const survey *self, const sample_line *line, sample_top *top)
{
    size_t unnamed = !has_header_width(self, line) && lacks_only_row_names(self, line);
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

fitd_status sniff_header(fitd_run *run, const dialect *found, const sample *lines, sample_top *top)
{
    *top = (sample_top){.columns = lines->width};
    if (lines->line_count == 0)
        return FITD_OK;
    dialect_header header = found->given.header;
    survey self = {found, lines, lines->width, fitd_alloc_zero(run, lines->width, sizeof(column_counts)),
                   .header = FITD_NONE};
    if (!self.columns)
        return fitd_status_of(run);
    count_columns(&self);
    if (header != DIALECT_HEADER_NO)
        self.header = find_header(&self);
    while (top->first_row < lines->line_count && is_passed_over(&self, top->first_row))
        top->first_row++;
    if (top->first_row == lines->line_count || lines->lines[top->first_row].broken)
        return FITD_OK;

    const sample_line *line = &lines->lines[top->first_row];
    bool is_header = header == DIALECT_HEADER_YES;
    if (header == DIALECT_HEADER_AUTO && decide_header(run, &self, line, &is_header) != FITD_OK)
        return fitd_status_of(run);
    return is_header ? take_names(run, &self, line, top) : FITD_OK;
}
