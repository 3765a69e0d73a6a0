/* Choosing the delimiter: the first, in order of preference, that cuts most lines alike and leaves some numbers. A
 * later one wins if it leaves nothing but numbers where that one does not, as spaces do in `3,6 79`. Commas get a
 * closer look than the others, since they stand within numbers too. */
#include "format/cell_text.h"
#include "format/fields.h"
#include "format/sniff/sample.h"

/* Looking for a delimiter is quicker than trying it, unless the text is long. */
static bool is_worth_trying(span text, char delimiter)
{
    enum { LONG_TEXT = 1 << 20 };
    return text.size > LONG_TEXT || memchr(text.bytes, delimiter, text.size) ||
           (delimiter == ' ' && memchr(text.bytes, '\t', text.size));
}

static bool has_header(const sample *cut)
{
    return cut->header && cut->header->count == cut->width;
}

/* Whether the commas of lines such as `Oslo 3,6 1,200` belong to their cells, and `other` is the true cut. */
static bool beats_commas(const sample *other, const sample *commas)
{
    bool splits_prose = other->delimiter == ' ' && other->loose_commas;
    return other->even && !splits_prose && !(commas->even && has_header(commas)) &&
           (!commas->even || has_header(other) || other->numbers > commas->numbers);
}

static bool is_better(const sample *next, const sample *best)
{
    if (next->width == 1)
        return false;
    if (!next->has_numbers) /* a table of words has a delimiter too, but a line of words has spaces anyway */
        return best->width == 1 && next->delimiter != ' ';
    if (!best->has_numbers || (next->clean && !best->clean))
        return true;
    return best->delimiter == ',' && beats_commas(next, best);
}

static fitd_status try_delimiters(fitd_run *run, const dialect *self, span text, sample *best)
{
    *best = (sample){.width = 1};
    for (const char *delimiter = DIALECT_DELIMITERS; *delimiter && !(best->has_numbers && best->clean); delimiter++) {
        sample next;
        if (!is_worth_trying(text, *delimiter))
            continue;
        if (sample_take(run, self, text, *delimiter, &next) != FITD_OK)
            break;
        sample loser = next;
        if (is_better(&next, best)) {
            loser = *best;
            *best = next;
        }
        fitd_free(loser.cells);
        fitd_free(loser.lines);
    }
    return fitd_status_of(run);
}

/* Whether a number stands alone on its line, where the delimiter should have cut it. */
static bool has_uncut_number(const sample *cut)
{
    for (size_t i = 0; i < cut->line_count; i++)
        if (cut->lines[i].votes && cut->lines[i].numbers > 0 && cut->lines[i].count != cut->width)
            return true;
    return false;
}

/* Whether some cells look like the parts of one number: the -0 of -0,5, the 05 of 3,05, or the 50 € of 1,50 €. */
static bool has_number_parts(const sample *cut)
{
    for (const sample_line *line = cut->lines; line < cut->lines + cut->line_count; line++) {
        if (!line->votes || line->numbers < 2)
            continue;
        const sample_cell *first = sample_cell_at(cut, line, 0), *last = sample_cell_at(cut, line, line->count - 1);
        bool padded = last->text.size > 1 && last->text.bytes[0] == '0' && last->clues & CLUE_WHOLE;
        if (span_is(first->text, "-0") || padded || !(last->clues & CLUE_BARE))
            return true;
    }
    return false;
}

/* How much lines such as `53,404.53` look like one number with its thousands set off. */
typedef enum certainty { UNLIKELY, POSSIBLE, CERTAIN } certainty;

/* The last three digits of amounts run from 000 to 999. So they start with 0 in a tenth of the lines, which is all but
 * sure to show in MANY_LINES, and they spread more widely than a column of heights or the like. If they hardly
 * spread, the thousands are the same in every line. */
static certainty has_grouped_digits(const sample *cut)
{
    enum { GROUP = 3, FEW_LINES = 5, MANY_LINES = 64, WIDE_SPREAD = 300 };
    double least = INFINITY, most = -INFINITY;
    size_t lines = 0;
    const sample_cell *previous = NULL;
    bool constant = true, certain = has_uncut_number(cut);
    for (const sample_line *line = cut->lines; line < cut->lines + cut->line_count; line++) {
        if (!line->votes || line->numbers < 2)
            continue;
        const sample_cell *first = sample_cell_at(cut, line, 0), *last = sample_cell_at(cut, line, line->count - 1);
        bool has_point = last->text.size > GROUP && last->text.bytes[GROUP] == '.';
        if (last->text.size != GROUP && !has_point)
            return UNLIKELY;
        certain |= (has_point && last->text.bytes[0] == '0') || (first->clues & CLUE_CURRENCIES);
        constant &= !previous || span_equal(previous->text, first->text);
        previous = first;
        least = fmin(least, last->value);
        most = fmax(most, last->value);
        lines++;
    }
    if (lines == 0 || cut->delimiter != ',')
        return UNLIKELY;
    return certain                                                                                   ? CERTAIN
           : (lines < MANY_LINES && most - least >= WIDE_SPREAD) || (constant && lines >= FEW_LINES) ? POSSIBLE
                                                                                                     : UNLIKELY;
}

static fitd_status ask_for_delimiter(fitd_run *run, const dialect *self, const sample *cut)
{
    const sample_line *example = cut->lines;
    while (example + 1 < cut->lines + cut->line_count && !(example->votes && example->numbers > 1))
        example++;
    return sample_ask(run, self, example, "delimiter",
                      "may be one number or %zu; for one column set %s, and otherwise set delimiter=%s", cut->width,
                      cut->delimiter == ',' ? "delimiter=tab or, for decimal commas, decimal_mark=comma"
                                            : "delimiter=tab",
                      cut->delimiter == ',' ? "comma" : "space");
}

/* Commas and spaces stand within numbers too, so lines such as `3,6` or `1 200 €` may be a table of one column. A
 * single name above them is one sign of that, and cells that look like parts of numbers are another. With both signs
 * the text is one column, and with one the client is asked. */
static fitd_status consider_one_column(fitd_run *run, const dialect *self, span text, sample *cut)
{
    bool named = cut->header && !cut->header->broken && cut->header->count < cut->width;
    certainty grouped = has_header(cut) ? UNLIKELY : has_grouped_digits(cut);
    bool parted = grouped != UNLIKELY || has_number_parts(cut), told = cut->delimiter == self->given.decimal_mark;
    bool lone_units = cut->delimiter == ' ' && !cut->clean;
    if (!told && !named && !lone_units && (!parted || has_header(cut)))
        return FITD_OK;
    sample whole;
    if (sample_take(run, self, text, FIELDS_NO_DELIMITER, &whole) != FITD_OK || !whole.has_numbers || !whole.clean)
        return fitd_status_of(run);
    if (!told && !lone_units && grouped != CERTAIN && !(named && (parted || !cut->clean || has_uncut_number(cut))))
        return ask_for_delimiter(run, self, cut);
    *cut = whole;
    return FITD_OK;
}

fitd_status sniff_delimiter(fitd_run *run, const dialect *self, span text, sample *result)
{
    if (self->given.delimiter)
        return sample_take(run, self, text, self->given.delimiter, result);
    if (try_delimiters(run, self, text, result) != FITD_OK)
        return fitd_status_of(run);
    if (result->width == 1)
        return sample_take(run, self, text, FIELDS_NO_DELIMITER, result);
    if (result->delimiter == ',' || result->delimiter == ' ')
        return consider_one_column(run, self, text, result);
    return FITD_OK;
}
