/* Whether the first line of a table is its header or a row, which is hard where it holds numbers. */
#include "format/cell_text.h"
#include "format/sniff/survey.h"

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

bool line_has_recurring_word(const survey *self, const sample_line *line)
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
        return (years || outstanding) && !line_has_recurring_word(self, line);
    return outstanding && (years || counting) && line->numbers > 1;
}

/* Whether the line's numbers are written 0, 1, 2, as pandas names the columns of a bare array. Names or an empty cell
 * may stand beside them. */
static bool counts_from_zero(const survey *self, const sample_line *line)
{
    size_t next = 0;
    for (size_t column = 0; column < self->width; column++) {
        const sample_cell *cell = sample_cell_at(self->sample, line, column);
        if (is_number(cell) && (cell->value != next++ || !(cell->clues & CLUE_WHOLE) || !(cell->clues & CLUE_BARE)))
            return false;
    }
    return (next > 1 || line->words == 0) && !line_has_recurring_word(self, line);
}

/* What the rows below a line say of one of its numbers. */
typedef struct evidence {
    double chance;   /* that a row has this number: its share among them, with half a row added */
    bool ascending;  /* the column rises from it in every row, as time does */
    bool has_floats; /* they write whole numbers as 4.0, and so would not write it as it stands */
} evidence;

static evidence weigh_number(const survey *self, const sample_line *line, size_t column)
{
    const sample *all = self->sample;
    double value = sample_cell_at(all, line, column)->value, previous = value, same = 0.5, rows = 1;
    bool ascending = true, has_floats = false, has_integers = false;
    for (const sample_line *below = line + 1; below < all->lines + all->line_count; below++) {
        if (!sample_fits(below, self->width))
            continue;
        const sample_cell *cell = sample_cell_at(all, below, column);
        rows++;
        same += cell->value == value;
        ascending &= cell->value > previous;
        previous = cell->value;
        has_integers |= cell->clues & CLUE_WHOLE;
        has_floats |= cell->value == floor(cell->value) && (cell->clues & (CLUE_POINT | CLUE_COMMA));
    }
    return (evidence){same / rows, ascending, has_floats && !has_integers};
}

/* A line that counts from 0 is a header if the rows below would hardly ever give it. A lone 0 is a likely first row. */
static verdict judge_count(const survey *self, const sample_line *line)
{
    const double HARDLY_EVER = 1e-3, OFTEN = 0.05;
    const sample *all = self->sample;
    if (line + 1 == all->lines + all->line_count)
        return IS_ROW;
    if (sample_cell_at(all, line, 0)->text.size == 0 && sample_cell_at(all, line + 1, 0)->value == 0)
        return IS_HEADER; /* above pandas' own index */
    double chance = 1;
    bool ascending = false;
    for (size_t column = 0; column < self->width; column++) {
        if (!is_number(sample_cell_at(all, line, column)))
            continue;
        evidence found = weigh_number(self, line, column);
        if (found.has_floats)
            return IS_HEADER;
        ascending |= found.ascending && sample_cell_at(all, line, column)->value == 0;
        chance *= found.chance;
    }
    if (line->numbers == 1 && (ascending || chance > OFTEN))
        return IS_ROW;
    return chance < HARDLY_EVER && !ascending ? IS_HEADER : IS_UNCLEAR;
}

verdict line_judge(const survey *self, const sample_line *line)
{
    bool fits = sample_fits(line, self->width);
    if (line->numbers == 0 || !fits)
        return line->numbers == 0 && line->words > 0 && (!fits || line_has_stray_word(self, line)) ? IS_HEADER : IS_ROW;
    if (counts_from_zero(self, line))
        return judge_count(self, line);
    return line_has_stray_word(self, line) || numbers_may_be_names(self, line) ? IS_UNCLEAR : IS_ROW;
}
