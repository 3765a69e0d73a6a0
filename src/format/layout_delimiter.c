/* Choosing the delimiter: the first, in order of preference, that cuts most lines alike and leaves some numbers. A later
 * one wins only if it leaves nothing but numbers where that one does not, as spaces do in `3,6 79`. */
#include "format/fields.h"
#include "format/layout.h"

/* Looking for a delimiter is quicker than trying it, unless the text is long. */
static bool is_worth_trying(span text, char delimiter)
{
    enum { LONG_TEXT = 1 << 20 };
    return text.size > LONG_TEXT || memchr(text.bytes, delimiter, text.size) ||
           (delimiter == ' ' && memchr(text.bytes, '\t', text.size));
}

static bool is_better(const sample *next, const sample *best)
{
    if (next->width == 1)
        return false;
    if (!next->has_numbers) /* a table of words has a delimiter too, but a line of words has spaces anyway */
        return best->width == 1 && next->delimiter != ' ';
    return !best->has_numbers || (next->clean && !best->clean);
}

static fitd_status try_delimiters(fitd_run *run, span text, sample *best)
{
    *best = (sample){.width = 1};
    for (const char *delimiter = DELIMITED_DELIMITERS; *delimiter && !(best->has_numbers && best->clean); delimiter++) {
        sample next;
        if (!is_worth_trying(text, *delimiter))
            continue;
        if (sample_take(run, text, *delimiter, &next) != FITD_OK)
            break;
        sample loser = next;
        if (is_better(&next, best)) {
            loser = *best;
            *best = next;
        }
        fitd_free(loser.cells);
        fitd_free(loser.lines);
    }
    return run->error.status;
}

/* The last line above the numbers, if it is not a comment and has not been cut as they have. */
static const sample_line *narrow_heading(const sample *cut)
{
    const sample_line *above = NULL;
    for (size_t i = 0; i < cut->line_count && (cut->lines[i].comment || cut->lines[i].numbers == 0); i++)
        above = cut->lines[i].comment ? above : &cut->lines[i];
    return above && !above->broken && above->count < cut->width ? above : NULL;
}

static bool has_uncut_number(const sample *cut)
{
    for (size_t i = 0; i < cut->line_count; i++)
        if (cut->lines[i].votes && cut->lines[i].numbers > 0 && cut->lines[i].count != cut->width)
            return true;
    return false;
}

/* Commas and spaces stand within numbers too, so lines such as `3,6` or `1 200 €` may be a table of one column. */
static fitd_status consider_one_column(fitd_run *run, span document, span text, char decimal_mark, sample *cut)
{
    const sample_line *heading = narrow_heading(cut);
    bool told = cut->delimiter == decimal_mark;
    if (!heading && !told && (cut->delimiter == ',' || cut->clean))
        return FITD_OK;
    sample whole;
    if (sample_take(run, text, FIELDS_NO_DELIMITER, &whole) != FITD_OK || !whole.has_numbers || !whole.clean)
        return run->error.status;
    if (told || !heading || !cut->clean || has_uncut_number(cut)) {
        *cut = whole;
        return FITD_OK;
    }
    size_t line = table_line_at(document, heading->text.bytes);
    fitd_fail_as(run, FITD_UNUSABLE, "ambiguous_table", "delimiter",
                 "line %zu, \"%s\", may be the name of one column with numbers such as \"%s\", or a title above %zu "
                 "columns; for one column set %s, and otherwise set delimiter=%s",
                 line, sample_show(heading).text, sample_show(&cut->lines[cut->line_count - 1]).text, cut->width,
                 cut->delimiter == ',' ? "delimiter=tab and the decimal_mark" : "delimiter=tab",
                 cut->delimiter == ',' ? "comma" : "space");
    return fitd_locate(run, FITD_NONE, line, FITD_NONE);
}

fitd_status layout_find_delimiter(fitd_run *run, span document, span text, const delimited_options *options,
                                  sample *result)
{
    if (options->delimiter)
        return sample_take(run, text, options->delimiter, result);
    if (try_delimiters(run, text, result) != FITD_OK)
        return run->error.status;
    if (result->width == 1)
        return sample_take(run, text, FIELDS_NO_DELIMITER, result);
    if (result->delimiter == ',' || result->delimiter == ' ')
        return consider_one_column(run, document, text, options->decimal_mark, result);
    return FITD_OK;
}
