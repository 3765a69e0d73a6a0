/* A column as classes: its distinct values in order, and for each row the index of its own. */
#include "table/classes.h"

#include <stdio.h>
#include <stdlib.h>
#include <unicase.h>

#include "table/refuse.h"
#include "table/source.h"
#include "table/span_set.h"
#include "table/take.h"

enum { ROWS_BETWEEN_CHECKS = 1 << 16 };

bool table_holds_classes(const table *self, size_t column)
{
    unsigned kinds = self->about[column].kinds;
    if (!(kinds & TABLE_NUMBER))
        return kinds & (TABLE_TEXT | TABLE_BOOLEAN);
    if (kinds & TABLE_NOT_NUMBERS)
        return false;
    for (size_t row = 0; row < self->rows; row++) {
        double cell = table_cell(self, row, column);
        if (cell != 0 && cell != 1 && !isnan(cell))
            return false;
    }
    return true;
}

span table_class_key(const double *cell, const table_text *text)
{
    static const double ZERO = 0, ONE = 1;
    if (text)
        return span_trim(table_text_span(*text));
    if (cell_has_truth(*cell))
        cell = cell_is_true(*cell) ? &ONE : &ZERO;
    return (span){(const char *)(*cell == 0 ? &ZERO : cell), sizeof *cell};
}

static double key_number(span key)
{
    double number;
    memcpy(&number, key.bytes, sizeof number);
    return number;
}

static int compare_numbers(const void *left, const void *right)
{
    double a = key_number(*(const span *)left), b = key_number(*(const span *)right);
    return (a > b) - (a < b);
}

static int compare_texts(const void *left, const void *right)
{
    const span *a = left, *b = right;
    int order = memcmp(a->bytes, b->bytes, a->size < b->size ? a->size : b->size);
    return order ? order : (a->size > b->size) - (a->size < b->size);
}

/* What a message calls the column: the option that asks for it or, for an input, its own name. */
static table_label subject_of(const table *self, size_t column, const char *field)
{
    table_label label = table_column_label(self, column);
    if (strcmp(field, "data") != 0)
        snprintf(label.text, sizeof label.text, "%s", field);
    return label;
}

/* Labels the rows by the order in which their classes first appear. */
static fitd_status gather_classes(fitd_run *scope, const table *self, size_t column, const table_text *texts,
                                  size_t stride, const char *field, table_classes *classes, span_set *seen)
{
    for (size_t row = 0; row < self->rows; row++) {
        const double *cell = &self->cells[row * self->columns + column];
        classes->labels[row] = -1;
        if (row % ROWS_BETWEEN_CHECKS == 0 && fitd_check(scope) != FITD_OK)
            break;
        if (cell_kind(*cell) == TABLE_MISSING)
            continue;
        span key = table_class_key(cell, texts ? &texts[row * stride] : NULL);
        size_t known = seen->count, label = span_set_add(scope, seen, key);
        if (label == FITD_NONE)
            break;
        if (label == TABLE_MAX_CLASSES)
            return fitd_fail_as(scope, FITD_UNUSABLE, "too_many_classes", field,
                                "%s has more than the %d classes allowed; are its values really classes?",
                                subject_of(self, column, field).text, TABLE_MAX_CLASSES);
        if (texts && label == known && (key.size > TABLE_MAX_NAME_SIZE || memchr(key.bytes, '\0', key.size)))
            return table_refuse_cell(scope, self, row, column, "bad_cell", field,
                                     "holds a NUL or is longer than the 4096 bytes allowed for a class");
        classes->labels[row] = (int32_t)label;
    }
    return fitd_status_of(scope);
}

span table_normal_form(fitd_run *run, span text, bool loosely)
{
    size_t size = 0;
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    text.size -= loosely && text.size > 1 && span_end(text)[-1] == '.';
    uint8_t *normal = loosely ? u8_casefold(bytes, text.size, NULL, UNINORM_NFKC, NULL, &size)
                              : u8_normalize(UNINORM_NFC, bytes, text.size, NULL, &size);
    if (!normal)
        table_refuse_memory(run);
    span copy = {normal ? span_copy(run, (span){(const char *)normal, size}) : NULL, size};
    free(normal);
    return copy;
}

/* Numbers the texts by their normal forms. `firsts` gets the first text of each form, in order. */
static fitd_status group_texts(fitd_run *scope, const span_set *texts, bool loosely, size_t *groups, span_set *firsts)
{
    span_set forms = {0};
    for (size_t i = 0; i < texts->count && fitd_check(scope) == FITD_OK; i++) {
        span form = table_normal_form(scope, texts->items[i], loosely);
        groups[i] = form.bytes ? span_set_add(scope, &forms, form) : FITD_NONE;
        if (groups[i] == FITD_NONE ||
            (groups[i] == firsts->count && span_set_add(scope, firsts, texts->items[i]) == FITD_NONE))
            break;
    }
    return fitd_status_of(scope);
}

/* An é as one character or as two is the same text. "a" and "A" may well be two classes, so those get a warning. */
static fitd_status reconcile_spellings(fitd_run *scope, const char *subject, size_t rows, int32_t *labels,
                                       span_set *seen)
{
    span_set distinct = {0}, unlike = {0};
    size_t *groups = fitd_alloc(scope, seen->count, sizeof *groups);
    if (!groups || group_texts(scope, seen, false, groups, &distinct) != FITD_OK)
        return fitd_status_of(scope);
    for (size_t row = 0; row < rows; row++)
        labels[row] = labels[row] < 0 ? -1 : (int32_t)groups[labels[row]];
    *seen = distinct;
    if (group_texts(scope, seen, true, groups, &unlike) != FITD_OK)
        return fitd_status_of(scope);
    for (size_t i = 0; unlike.items && i < seen->count; i++)
        if (!span_equal(seen->items[i], unlike.items[groups[i]]))
            fitd_warn(scope, "similar_classes", FITD_NONE, "%s has both \"%s\" and \"%s\", which count as two classes",
                      subject, span_show(unlike.items[groups[i]]).text, span_show(seen->items[i]).text);
    return FITD_OK;
}

/* The classes' values go to the scope's parent. */
static fitd_status sort_classes(fitd_run *scope, const span_set *seen, size_t rows, table_classes *classes)
{
    fitd_run *run = fitd_parent_of(scope);
    bool is_text = classes->kind == TABLE_TEXT;
    classes->count = seen->count;
    classes->texts = is_text ? fitd_alloc(run, seen->count, sizeof *classes->texts) : NULL;
    classes->numbers = is_text ? NULL : fitd_alloc(run, seen->count, sizeof *classes->numbers);
    span *sorted = fitd_copy(scope, seen->items, seen->count, sizeof *sorted);
    int32_t *ranks = fitd_alloc(scope, seen->count, sizeof *ranks);
    if (fitd_failed(run) || fitd_failed(scope))
        return fitd_failed(run) ? fitd_status_of(run) : fitd_status_of(scope);
    qsort(sorted, seen->count, sizeof *sorted, is_text ? compare_texts : compare_numbers);
    for (size_t i = 0; i < seen->count; i++) {
        ranks[span_set_find(seen, sorted[i])] = (int32_t)i;
        if (is_text)
            classes->texts[i] = span_copy(run, sorted[i]);
        else
            classes->numbers[i] = key_number(sorted[i]);
    }
    for (size_t row = 0; row < rows; row++)
        if (classes->labels[row] >= 0)
            classes->labels[row] = ranks[classes->labels[row]];
    return fitd_status_of(run);
}

table_kind table_class_kind(unsigned kinds)
{
    if (!(kinds & (TABLE_TEXT | TABLE_BOOLEAN)))
        return TABLE_NUMBER;
    return kinds & (TABLE_TEXT | TABLE_NUMBER | TABLE_HUGE) ? TABLE_TEXT : TABLE_BOOLEAN;
}

fitd_status table_classify(fitd_run *run, const table *self, size_t column, const table_text *texts, size_t stride,
                           const char *field, table_classes *classes)
{
    bool is_text = classes->kind == TABLE_TEXT;
    classes->labels = fitd_alloc(run, self->rows, sizeof *classes->labels);
    if (!classes->labels)
        return fitd_status_of(run);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    span_set seen = {0};
    fitd_status status = gather_classes(&scope, self, column, is_text ? texts : NULL, stride, field, classes, &seen);
    if (status == FITD_OK && is_text)
        status = reconcile_spellings(&scope, subject_of(self, column, field).text, self->rows, classes->labels, &seen);
    if (status == FITD_OK)
        status = sort_classes(&scope, &seen, self->rows, classes);
    return fitd_scope_close(&scope, status);
}

fitd_status table_take_classes(fitd_run *run, const table *self, size_t column, const char *field,
                               table_missing missing, table_classes *classes)
{
    *classes = (table_classes){.kind = table_class_kind(self->about[column].kinds)};
    unsigned refused =
        (missing == TABLE_REFUSE_MISSING ? TABLE_MISSING : 0) | (classes->kind == TABLE_NUMBER ? TABLE_HUGE : 0);
    table_text *texts = NULL;
    if (table_check_cells(run, self, &column, 1, refused, field) == FITD_OK &&
        (classes->kind != TABLE_TEXT || table_column_texts(run, self, column, &texts) == FITD_OK))
        table_classify(run, self, column, texts, 1, field, classes);
    fitd_free(texts);
    return fitd_status_of(run);
}
