/* The rows of totals, means and deviations that spreadsheets and instruments put under a table.
 *
 * Each footer of 1 to MOST_ROWS rows is held against the statistics of the rows above it. A row matches if each of its
 * numbers is the same statistic of its column, to the digits shown. The footer's score is about the chance that rows of
 * data would match so well, and the lowest score wins. Labels only add to that evidence, which a small table needs. */
#include <ctype.h>

#include "format/sniff/dialect.h"
#include "format/text.h"

enum {
    MOST_ROWS = 12,
    MOST_COLUMNS = 256, /* that are looked at; more would only cost time */
    SMALL_TABLE = 5000, /* rows; summaries without a plain label are made by hand, under tables no larger */
};

/* A labelled footer is left out below SURE, and one without labels is asked about below its square. A row that matches
 * pays for the choice among the statistics, and one that does not pays more. */
static const double SURE = 1e-3, CHOICE = 8, UNEXPLAINED = 100;

/* Those before LEAST can show a footer, and so can LEAST and MOST together. Rows of data often equal any one of the
 * others, so those only explain more of a footer's rows. */
typedef enum statistic {
    SUM,
    MEAN,
    SD,
    POPULATION_SD,
    VARIANCE,
    STANDARD_ERROR,
    PERCENT_CV,
    LEAST,
    MOST,
    COUNT,
    QUARTILE,
    STATISTICS
} statistic;

/* Of some of a column's numbers. The sums are about the first of them, which keeps the variance of large values. */
typedef struct sums {
    double first, count, nonzero, size, sum, squares, least, most;
} sums;

/* A column at the height of one footer. */
typedef struct column_at {
    sums above;
    double values[QUARTILE]; /* the statistics of the numbers above */
    double root;             /* of their count */
    double rounding;         /* of the footer's own first cell */
} column_at;

typedef struct footer_search {
    fitd_run *run;
    const table *table;
    size_t most_rows, width; /* of the footers that are tried */
    column_at **columns;     /* for each column NULL until it is needed, and then for each height */
    table_text *labels;      /* the cells of the rows from `first_label` on; NULL if the last rows have no text */
    size_t first_label;
} footer_search;

/* A cell of a footer. */
typedef struct footer_cell {
    size_t column, height;
    double number, rounding;
    const column_at *at;
} footer_cell;

/* Arithmetic */

static inline void add_number(sums *self, double number)
{
    if (isnan(number))
        return;
    self->first = self->count++ == 0 ? number : self->first;
    self->sum += number - self->first;
    self->squares += (number - self->first) * (number - self->first);
    self->nonzero += number != 0;
    self->size += fabs(number);
    self->least = number < self->least ? number : self->least;
    self->most = number > self->most ? number : self->most;
}

/* Half of the last place that a number needs. Zeros after three digits, as in 70900, may be rounding too. */
static double rounding_of(double number)
{
    const double DOUBLES_ERROR = 1e-13;
    double scale = 1;
    while (fabs(number * scale) >= 1000 && fmod(number, 10 / scale) == 0)
        scale /= 10;
    while (fabs(number * scale - rint(number * scale)) > DOUBLES_ERROR * fabs(number * scale) &&
           scale < 1 / DOUBLES_ERROR)
        scale *= 10;
    return 0.5 / scale;
}

static column_at describe(sums above, double next)
{
    double n = above.count, mean = above.first + above.sum / n, scatter = above.squares - above.sum * above.sum / n;
    double sd = sqrt(fmax(scatter, 0) / (n - 1)), root = sqrt(n);
    return (column_at){above,
                       {[SUM] = n * mean,
                        [MEAN] = mean,
                        [SD] = sd,
                        [POPULATION_SD] = sd * sqrt(n - 1) / root,
                        [VARIANCE] = sd * sd,
                        [STANDARD_ERROR] = sd / root,
                        [PERCENT_CV] = 100 * sd / mean,
                        [LEAST] = above.least,
                        [MOST] = above.most,
                        [COUNT] = n},
                       root,
                       rounding_of(next)};
}

static column_at *describe_column(const footer_search *self, size_t column)
{
    column_at *heights =
        fitd_check(self->run) == FITD_OK ? fitd_alloc(self->run, self->most_rows + 1, sizeof *heights) : NULL;
    sums above = {.least = INFINITY, .most = -INFINITY};
    size_t row = 0;
    for (; heights && row < self->table->rows - self->most_rows; row++)
        add_number(&above, table_cell(self->table, row, column));
    for (size_t height = self->most_rows; heights && height > 0; height--, row++) {
        heights[height] = describe(above, table_cell(self->table, row, column));
        add_number(&above, table_cell(self->table, row, column));
    }
    return heights;
}

/* False if the cell has no number to judge. That goes for a column of labels too, where 25% would be read as a number,
 * and for one that goes on numbering the rows. */
static inline bool find_cell(const footer_search *self, size_t row, size_t column, size_t height, footer_cell *found)
{
    double number = table_cell(self->table, row, column);
    column_at **heights = &self->columns[column];
    if (isnan(number) || (!*heights && !(*heights = describe_column(self, column))))
        return false;
    *found = (footer_cell){column, height, number, (*heights)[self->table->rows - row].rounding, &(*heights)[height]};
    const sums *above = &found->at->above;
    bool counts_on = above->most - above->least + 1 == above->count && number == above->least + (double)row;
    return above->count > 0 && !counts_on;
}

/* A sheet works on its cells before it rounds them for show, so the statistics of what is shown differ a little. */
static inline double tolerance_of(const footer_cell *cell, statistic which)
{
    const double DOUBLES_ERROR = 1e-9, LARGEST_SHARE = 0.005;
    const column_at *at = cell->at;
    if (which == SUM)
        return DOUBLES_ERROR * at->above.size +
               fmin(cell->rounding * (1 + 2 * at->root), LARGEST_SHARE * at->above.size);
    if (which >= LEAST)
        return which == QUARTILE ? cell->rounding : 0;
    double gain = which == VARIANCE ? 2 * at->values[SD] : which == PERCENT_CV ? 100 / fabs(at->values[MEAN]) : 1;
    return DOUBLES_ERROR * fabs(cell->number) + cell->rounding * (1 + 2 * gain / at->root);
}

/* How many of the rows above a footer lie below a number, and how many are within the tolerance of it. */
typedef struct rank {
    double below, near;
} rank;

static rank rank_of(const footer_search *self, const footer_cell *cell, double tolerance)
{
    rank found = {0};
    size_t rows = fitd_check(self->run) == FITD_OK ? self->table->rows - cell->height : 0;
    for (size_t row = 0; row < rows; row++) {
        double other = table_cell(self->table, row, cell->column);
        found.below += other < cell->number - tolerance;
        found.near += fabs(other - cell->number) <= tolerance;
    }
    return found;
}

/* `share` is 1/2 for the median. Programs differ by a row in how they interpolate. */
static bool is_quantile(rank found, double count, double share)
{
    return found.below <= share * count + 1 && found.below + found.near >= share * count - 1;
}

static bool cell_matches(const footer_search *self, const footer_cell *cell, statistic which)
{
    const sums *above = &cell->at->above;
    if (which != QUARTILE)
        return above->count > 1 && fabs(cell->at->values[which] - cell->number) <= tolerance_of(cell, which);
    if (cell->number < above->least || cell->number > above->most)
        return false;
    rank found = rank_of(self, cell, tolerance_of(cell, which));
    return is_quantile(found, above->count, 0.25) || is_quantile(found, above->count, 0.5) ||
           is_quantile(found, above->count, 0.75);
}

/* That a row of data lands within the tolerance: by Student's t fitted to the column, or by the share of rows that do
 * if that is more. A value that many rows have says nothing, since columns may well take it together. */
static double cell_chance(const footer_search *self, const footer_cell *cell, statistic which)
{
    const double PEAK = 0.4, COMMON = 0.1;
    const double QUARTILE_ROWS = 9; /* the ranks that is_quantile takes, for three quartiles */
    double tolerance = fmax(tolerance_of(cell, which), cell->rounding), count = cell->at->above.count;
    double sd = cell->at->values[SD], z = (cell->number - cell->at->values[MEAN]) / sd, freedom = fmin(count - 1, 3);
    double fitted = 2 * tolerance / sd * PEAK * pow(1 + z * z / freedom, -(freedom + 1) / 2);
    if (!(fitted < 1) || cell->number == 0) /* sparse tables have rows of zeros */
        return 1;
    double share = (rank_of(self, cell, tolerance).near + (which == QUARTILE ? QUARTILE_ROWS : 0)) / count;
    return share > COMMON ? 1 : fmax(fitted, share);
}

/* Infinite unless the row has numbers, and they all match. */
static double row_chance(const footer_search *self, size_t row, size_t height, statistic which)
{
    footer_cell cell;
    double chance = INFINITY;
    for (size_t column = 0; column < self->width; column++) {
        if (!find_cell(self, row, column, height, &cell))
            continue;
        if (!cell_matches(self, &cell, which))
            return INFINITY;
        chance = 1;
    }
    for (size_t column = 0; column < self->width && chance > SURE * SURE * SURE; column++)
        if (find_cell(self, row, column, height, &cell))
            chance *= cell_chance(self, &cell, which);
    return chance;
}

/* Labels */

static bool opens_with_total(span text)
{
    /* clang-format off */
    static const char *const WORDS[] = {
        "total", "totals", "sum", "sums", "all", "overall", "summe", "gesamt", "gesamtsumme", "gesamtergebnis",
        "insgesamt", "somme", "totaux", "totale", "totaal", "eindtotaal", "totalt", "i alt", "yhteensä", "suma", "summa",
        "soma", "razem", "ogółem", "celkem", "összesen", "toplam", "jumlah", "Итого", "ИТОГО", "итого", "Всего", "ВСЕГО",
        "Общий итог", "Σύνολο", "المجموع", "合計", "合计", "总计", "総計", "總計", "합계", "총계", "Σ"};
    /* clang-format on */
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        if ((text.bytes[0] | ' ') != (WORDS[i][0] | ' '))
            continue;
        size_t size = strlen(WORDS[i]);
        if (span_starts_like(text, WORDS[i]) && (text.size == size || !isalnum((unsigned char)text.bytes[size])))
            return true;
    }
    return false;
}

/* Total, Grand total, Column sums, **Total**; but not Summer. */
static bool is_total_label(span text)
{
    enum { LATEST_START = 32 };
    for (size_t at = 0; at < text.size && at < LATEST_START; at++)
        if ((at == 0 || text.bytes[at - 1] == ' ' || ispunct((unsigned char)text.bytes[at - 1])) &&
            opens_with_total(span_between(text.bytes + at, span_end(text))))
            return true;
    return false;
}

static table_text label_at(const footer_search *self, size_t row, size_t column)
{
    return self->labels ? self->labels[(row - self->first_label) * self->table->columns + column] : (table_text){0};
}

/* The column of a row's first text, or FITD_NONE. */
static size_t label_column(const table *self, size_t row)
{
    for (size_t column = 0; column < self->columns; column++)
        if (cell_kind(table_cell(self, row, column)) == TABLE_TEXT)
            return column;
    return FITD_NONE;
}

static bool has_total_label(const footer_search *self, size_t row)
{
    bool found = false;
    for (size_t column = 0; column < self->width; column++) {
        table_text text = label_at(self, row, column);
        found |= text.kind == TABLE_TEXT && is_total_label(table_text_span(text));
    }
    return found;
}

static bool is_plain_word(table_text text)
{
    for (size_t i = 0; i < text.size; i++)
        if (isdigit((unsigned char)text.bytes[i]))
            return false;
    return text.kind == TABLE_TEXT;
}

/* That a row of data has a label such as Mean: a new word without digits, where the others may be numbers, s1, s2, or
 * long runs of one word. A label that other rows have too counts against the footer. */
static double label_chance(const footer_search *self, size_t row)
{
    size_t column = label_column(self->table, row), alike = 1;
    if (column == FITD_NONE)
        return 1;
    span label = table_text_span(label_at(self, row, column)), previous = {0};
    for (size_t i = self->first_label; i < self->table->rows; i++) {
        table_text other = label_at(self, i, column);
        if (i != row && span_equal(table_text_span(other), label))
            return UNEXPLAINED;
        alike += i < row && is_plain_word(other) && !span_equal(table_text_span(other), previous);
        previous = table_text_span(other);
    }
    return is_plain_word(label_at(self, row, column)) ? (double)alike / (double)(row - self->first_label + 1) : 1;
}

/* Footers */

typedef struct footer {
    size_t height;
    double score;
    bool labelled; /* its first row has a label */
    bool clear;    /* every row matches, and the first is unlike a row of data */
} footer;

/* The best match of a row to the statistics from `first` up to `end`. A footer has each only once, but for the
 * quartiles, and `used` has a bit for those that it has had. */
static double best_chance(const footer_search *self, size_t row, size_t height, statistic first, statistic end,
                          unsigned *used)
{
    double best = INFINITY;
    unsigned taken = 0;
    for (statistic which = first; which < end; which++) {
        double chance = *used >> which & 1 ? INFINITY : row_chance(self, row, height, which);
        if (which == SUM && isfinite(chance) && has_total_label(self, row))
            chance *= SURE * SURE;
        if (chance < best) {
            best = chance;
            taken = which == QUARTILE ? 0 : 1u << which;
        }
    }
    *used |= taken;
    return best;
}

static footer weigh_footer(const footer_search *self, size_t height)
{
    footer found = {.height = height, .score = 1, .clear = true};
    size_t first = self->table->rows - height;
    double chances[MOST_ROWS], best = INFINITY, least = INFINITY, most = INFINITY;
    unsigned used = 0;
    for (size_t i = 0; i < height; i++) {
        chances[i] = best_chance(self, first + i, height, SUM, LEAST, &used);
        best = fmin(best, chances[i]);
        least = fmin(least, row_chance(self, first + i, height, LEAST));
        most = fmin(most, row_chance(self, first + i, height, MOST));
    }
    if (fmin(best, fmax(least, most)) * CHOICE >= 1)
        return (footer){.score = INFINITY};
    for (size_t i = 0; i < height; i++) {
        bool by_moments = isfinite(chances[i]);
        if (!by_moments)
            chances[i] = best_chance(self, first + i, height, LEAST, STATISTICS, &used);
        found.score *= isfinite(chances[i]) ? chances[i] * CHOICE : UNEXPLAINED;
        found.clear &= isfinite(chances[i]) && (i > 0 || by_moments || chances[i] * UNEXPLAINED < 1);
    }
    found.labelled = label_column(self->table, first) != FITD_NONE;
    if (found.labelled && found.score < 1)
        found.score *= label_chance(self, first);
    return found;
}

/* A row labelled as a total may hold sums in only some columns, or half the sums where subtotals stand above it. */
static bool is_partial_total(const footer_search *self, size_t height)
{
    size_t row = self->table->rows - height, numbers = 0, totals = 0, halves = 0;
    if (!has_total_label(self, row))
        return false;
    for (size_t column = 0; column < self->width; column++) {
        footer_cell cell;
        if (!find_cell(self, row, column, height, &cell))
            continue;
        const sums *above = &cell.at->above;
        double sum = cell.at->values[SUM], tolerance = tolerance_of(&cell, SUM);
        numbers++;
        totals += fabs(sum - cell.number) <= tolerance && above->nonzero > 1 && fabs(sum) > above->size / 2;
        halves += fabs(sum - 2 * cell.number) <= tolerance && above->nonzero > 2;
    }
    return totals > 0 || (halves > 0 && halves == numbers);
}

static footer find_footer(const footer_search *self)
{
    footer best = {.score = INFINITY};
    for (size_t height = 1; height <= self->most_rows && !fitd_failed(self->run); height++) {
        footer next = weigh_footer(self, height);
        best = next.score < best.score ? next : best;
    }
    if (best.score < (best.labelled ? SURE : SURE * SURE))
        return best;
    for (size_t height = 1; height <= self->most_rows && !fitd_failed(self->run); height++)
        if (is_partial_total(self, height))
            return (footer){.height = height};
    return (footer){0};
}

static fitd_status report(fitd_run *run, const dialect *self, const table *result, footer found)
{
    size_t row = result->rows - found.height, line = table_line(run, result, row);
    span text = span_trim(self->document);
    size_t lines = table_line_at(self->document, span_end(text)) - line + 1;
    const char *begin = text_after_lines(self->document, line - 1);
    span_shown shown = span_show(span_between(begin, text_line_end(begin, span_end(self->document))));
    if (found.labelled && found.clear) {
        fitd_warn(run, "ignored_row", FITD_NONE,
                  "line %zu, \"%s\", and any below it hold totals or statistics of the columns, and were left out; to "
                  "keep them, set skip_footer=0",
                  line, shown.text);
        return FITD_OK;
    }
    fitd_fail_as(run, FITD_UNUSABLE, "ambiguous_table", "skip_footer",
                 "line %zu, \"%s\", seems to open totals or statistics of the rows above it; set skip_footer=%zu to "
                 "leave out the lines from there on, and remove any subtotals, or set skip_footer=0 if they are data",
                 line, shown.text, lines);
    return fitd_locate(run, row, line, FITD_NONE);
}

/* The search costs a pass over a column or two, which a large table is spared unless its last row's label stands
 * out. */
static footer search_table(fitd_run *run, const table *cells)
{
    enum { FEWEST_ABOVE = 2, LABEL_CELLS = 1024 };
    size_t rows = cells->rows, label_rows = 2 * MOST_ROWS + LABEL_CELLS / cells->columns;
    footer_search self = {.run = run, .table = cells, .first_label = rows > label_rows ? rows - label_rows : 0};
    self.most_rows = rows < FEWEST_ABOVE ? 0 : rows - FEWEST_ABOVE < MOST_ROWS ? rows - FEWEST_ABOVE : MOST_ROWS;
    self.width = cells->columns < MOST_COLUMNS ? cells->columns : MOST_COLUMNS;
    bool has_labels = false;
    for (size_t height = 1; height <= self.most_rows; height++)
        has_labels |= label_column(cells, rows - height) != FITD_NONE;
    if (has_labels && table_rows_texts(run, cells, self.first_label, rows - self.first_label, &self.labels) != FITD_OK)
        return (footer){0};
    if (rows > SMALL_TABLE && label_chance(&self, rows - 1) >= 1)
        return (footer){0};
    self.columns = fitd_alloc_zero(run, self.width, sizeof(column_at *));
    return self.columns ? find_footer(&self) : (footer){0};
}

fitd_status dialect_drop_summaries(fitd_run *run, const dialect *self, table *result)
{
    if (self->given.skip_footer.given)
        return FITD_OK;
    fitd_run scope;
    fitd_scope_open(&scope, run);
    footer found = search_table(&scope, result);
    if (fitd_scope_close(&scope, fitd_status_of(&scope)) != FITD_OK || found.height == 0 ||
        report(run, self, result, found) != FITD_OK)
        return fitd_status_of(run);
    for (size_t i = 0; i < found.height; i++)
        table_drop_last_row(result);
    return FITD_OK;
}
