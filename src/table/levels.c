/* Finding the levels of inputs, and matching cells to levels that are known. */
#include "table/levels.h"

#include "table/cell.h"
#include "table/classes.h"
#include "table/refuse.h"
#include "table/source.h"
#include "table/span_set.h"

enum { ROWS_BETWEEN_CHECKS = 1 << 16 };

/* The cells of all inputs whose levels are text. They are fetched together, since each fetch reads the whole body. */
typedef struct input_texts {
    table_selection columns;
    table_text *cells;
} input_texts;

static bool has_text_levels(const table_selection *inputs, size_t input)
{
    return inputs->levels[input].kind == TABLE_TEXT && inputs->indexes[input] != FITD_NONE;
}

static fitd_status fetch_texts(fitd_run *run, const table *self, const table_selection *inputs, input_texts *texts)
{
    *texts = (input_texts){.columns.indexes = fitd_alloc(run, inputs->count, sizeof(size_t))};
    for (size_t i = 0; texts->columns.indexes && i < inputs->count; i++)
        if (has_text_levels(inputs, i))
            texts->columns.indexes[texts->columns.count++] = inputs->indexes[i];
    return texts->columns.count ? table_texts(run, self, &texts->columns, &texts->cells) : fitd_status_of(run);
}

/* Names and remarks are seldom the same in two rows, and would give a level to nearly every row. */
static bool is_mostly_shared(fitd_run *run, const table *self, const table_text *texts, size_t stride)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    span_set seen = {0};
    bool repeated[TABLE_MAX_CLASSES] = {false}, fit = true;
    size_t filled = 0, repeats = 0;
    for (size_t row = 0; row < self->rows && fit; row++) {
        table_text text = texts[row * stride];
        if (text.kind == TABLE_MISSING)
            continue;
        size_t known = seen.count, level = span_set_add(&scope, &seen, span_trim(table_text_span(text)));
        fit = level < TABLE_MAX_CLASSES && text.size <= TABLE_MAX_NAME_SIZE &&
              (++filled % ROWS_BETWEEN_CHECKS != 0 || fitd_check(&scope) == FITD_OK);
        if (fit && level < known && !repeated[level]) {
            repeated[level] = true;
            repeats++;
        }
    }
    fitd_scope_close(&scope, fitd_status_of(&scope));
    return fit && 2 * (seen.count - repeats) <= filled;
}

static table_kind kind_for(const table_column *about, table_use use)
{
    if (use == TABLE_AS_QUANTITY)
        return TABLE_NUMBER;
    return about->role == TABLE_ROLE_BOOLEAN ? TABLE_BOOLEAN : table_class_kind(about->kinds);
}

fitd_status table_find_levels(fitd_run *run, const table *self, const table_use *uses, table_selection *inputs)
{
    size_t count = inputs->count;
    inputs->levels = fitd_alloc(run, count, sizeof *inputs->levels);
    for (size_t i = 0; inputs->levels && i < count; i++)
        inputs->levels[i] = (table_classes){.kind = kind_for(&self->about[inputs->indexes[i]], uses[i])};
    input_texts texts;
    if (!inputs->levels || fetch_texts(run, self, inputs, &texts) != FITD_OK)
        return fitd_status_of(run);

    inputs->count = 0;
    for (size_t i = 0, text_column = 0; i < count && !fitd_failed(run); i++) {
        size_t column = inputs->indexes[i];
        table_classes levels = inputs->levels[i];
        const table_text *cells = levels.kind == TABLE_TEXT ? texts.cells + text_column++ : NULL;
        if (cells && uses[i] == TABLE_AS_LEVELS_IF_SHARED && !is_mostly_shared(run, self, cells, texts.columns.count)) {
            fitd_warn(run, "ignored_column", FITD_NONE, "%s is text with too many different values, and was left out",
                      table_column_label(self, column).text);
            continue;
        }
        if (uses[i] >= TABLE_AS_LEVELS &&
            (cells || table_check_cells(run, self, &column, 1, TABLE_HUGE, self->field) == FITD_OK))
            table_classify(run, self, column, cells, texts.columns.count, self->field, &levels);
        inputs->levels[inputs->count] = levels;
        table_select(self, inputs, column);
    }
    fitd_free(texts.cells);
    return fitd_status_of(run);
}

/* Every spelling that has been met in a column, each with its level or −1. The levels' own keys come first. */
typedef struct level_finder {
    fitd_run *scope;
    span_set keys;
    int32_t *levels;
    size_t room;
} level_finder;

static void remember(level_finder *self, span key, int32_t level)
{
    size_t known = self->keys.count;
    if (known < self->room && !fitd_failed(self->scope) && span_set_add(self->scope, &self->keys, key) == known)
        self->levels[known] = level;
}

static int32_t look_up(const level_finder *self, span key)
{
    size_t found = span_set_find(&self->keys, key);
    return found == FITD_NONE ? -1 : self->levels[found];
}

/* An é may be one character in the model and two in the table. */
static int32_t find_text(level_finder *self, span text)
{
    size_t found = span_set_find(&self->keys, text);
    if (found != FITD_NONE)
        return self->levels[found];
    span composed = table_normal_form(self->scope, text, false);
    int32_t level = composed.bytes ? look_up(self, composed) : -1;
    fitd_free((char *)composed.bytes);
    remember(self, text, level);
    return level;
}

static fitd_status open_finder(fitd_run *scope, const table_classes *levels, level_finder *self)
{
    size_t room = levels->count + TABLE_MAX_CLASSES;
    *self = (level_finder){.scope = scope, .levels = fitd_alloc(scope, room, sizeof(int32_t)), .room = room};
    for (size_t i = 0; i < levels->count; i++)
        remember(self,
                 levels->kind == TABLE_TEXT ? table_normal_form(scope, span_of(levels->texts[i]), false)
                                            : table_class_key(&levels->numbers[i], NULL),
                 (int32_t)i);
    return fitd_status_of(scope);
}

/* Sets `levels->labels`. `texts` is NULL unless the levels are text. */
static fitd_status label_rows(fitd_run *scope, const table *self, size_t column, const table_text *texts, size_t stride,
                              const table_classes *levels)
{
    level_finder finder;
    size_t unknown = 0, first = 0;
    open_finder(scope, levels, &finder);
    for (size_t row = 0; row < self->rows && !fitd_failed(scope); row++) {
        const double *cell = &self->cells[row * self->columns + column];
        levels->labels[row] = -1;
        if ((row % ROWS_BETWEEN_CHECKS == 0 && fitd_check(scope) != FITD_OK) || cell_kind(*cell) == TABLE_MISSING)
            continue;
        span key = table_class_key(cell, texts ? &texts[row * stride] : NULL);
        levels->labels[row] = texts ? find_text(&finder, key) : look_up(&finder, key);
        if (levels->labels[row] < 0 && unknown++ == 0)
            first = row;
    }
    table_text *example;
    if (unknown > 0 && !fitd_failed(scope) && table_row_texts(scope, self, first, &example) == FITD_OK)
        fitd_warn(scope, "unknown_level", column,
                  "has %zu cell%s of a level that the model has not seen, such as \"%s\" in row %zu, which count%s as "
                  "missing",
                  unknown, unknown == 1 ? "" : "s", span_show(table_text_span(example[column])).text, first,
                  unknown == 1 ? "s" : "");
    return fitd_status_of(scope);
}

fitd_status table_match_levels(fitd_run *run, const table *self, const table_classes *levels, bool truths,
                               table_selection *inputs)
{
    inputs->levels = fitd_alloc(run, inputs->count, sizeof *inputs->levels);
    for (size_t i = 0; inputs->levels && i < inputs->count; i++) {
        size_t column = inputs->indexes[i];
        bool as_truth = truths && column != FITD_NONE && self->about[column].role == TABLE_ROLE_BOOLEAN;
        inputs->levels[i] =
            levels && levels[i].count ? levels[i] : (table_classes){.kind = as_truth ? TABLE_BOOLEAN : TABLE_NUMBER};
    }
    input_texts texts;
    if (!inputs->levels || fetch_texts(run, self, inputs, &texts) != FITD_OK)
        return fitd_status_of(run);

    for (size_t i = 0, text_column = 0; i < inputs->count && !fitd_failed(run); i++) {
        size_t column = inputs->indexes[i];
        if (inputs->levels[i].count == 0 || column == FITD_NONE)
            continue;
        const table_text *cells = has_text_levels(inputs, i) ? texts.cells + text_column++ : NULL;
        inputs->levels[i].labels = fitd_alloc(run, self->rows, sizeof(int32_t));
        if (fitd_failed(run) || (!cells && table_check_cells(run, self, &column, 1, 0, self->field) != FITD_OK))
            break;
        fitd_run scope;
        fitd_scope_open(&scope, run);
        fitd_scope_close(&scope, label_rows(&scope, self, column, cells, texts.columns.count, &inputs->levels[i]));
    }
    fitd_free(texts.cells);
    return fitd_status_of(run);
}

const size_t *table_level_counts(fitd_run *run, const table_classes *levels, size_t columns)
{
    if (!table_has_levels(levels, columns))
        return NULL;
    size_t *counts = fitd_alloc(run, columns, sizeof *counts);
    for (size_t i = 0; counts && i < columns; i++)
        counts[i] = levels[i].count;
    return counts;
}

fitd_status table_adopt_levels(fitd_run *run, table_classes *levels, const double *numbers, size_t count)
{
    levels->numbers = fitd_copy(run, numbers, count, sizeof *numbers);
    levels->count = levels->numbers ? count : 0;
    return fitd_status_of(run);
}
