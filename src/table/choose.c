/* Finding columns by name or index, choosing the inputs of a fit, and matching those of a model. */
#include "table/choose.h"

#include <stdio.h>

#include "table/nearest.h"
#include "table/source.h"
#include "table/span_set.h"

/* The column of a name that several have. */
#define REPEATED (FITD_NONE - 1)

/* A table's names, for finding each in constant time. */
typedef struct finder {
    fitd_run *run;
    const table *table;
    span_set names;
    size_t *columns; /* for each of the names */
    bool *taken;     /* for each column: it is selected, or may not be */
} finder;

static fitd_status open_finder(fitd_run *run, const table *self, finder *find)
{
    *find = (finder){.run = run, .table = self};
    find->columns = fitd_alloc(run, self->columns, sizeof *find->columns);
    find->taken = fitd_alloc_zero(run, self->columns, sizeof *find->taken);
    for (size_t column = 0; self->names && column < self->columns && !fitd_failed(run); column++) {
        size_t known = find->names.count, name = span_set_add(run, &find->names, span_of(self->names[column]));
        if (name != FITD_NONE)
            find->columns[name] = name == known ? column : REPEATED;
    }
    return fitd_status_of(run);
}

static size_t column_named(const finder *find, span name)
{
    size_t found = span_set_find(&find->names, name);
    return found == FITD_NONE ? FITD_NONE : find->columns[found];
}

static size_t column_numbered(const table *self, span digits)
{
    size_t index = 0;
    for (size_t i = 0; i < digits.size && index < self->columns; i++) {
        if (digits.bytes[i] < '0' || digits.bytes[i] > '9')
            return FITD_NONE;
        index = 10 * index + (size_t)(digits.bytes[i] - '0');
    }
    return digits.size > 0 && index < self->columns ? index : FITD_NONE;
}

static fitd_status refuse_repeated(fitd_run *run, span name, const char *field)
{
    return fitd_fail_as(run, FITD_UNUSABLE, "repeated_column", field,
                        "more than one column is named \"%s\"; give each its own name, or pick one by its index from 0 "
                        "with `columns` or `exclude`",
                        span_show(name).text);
}

/* `whose` says who wants the column: "the model needs", "`columns` names". */
static fitd_status refuse_unknown(fitd_run *run, const table *self, span name, const char *field, const char *whose)
{
    if (!self->names)
        return fitd_fail_as(run, FITD_UNUSABLE, "unknown_column", field,
                            "%s the column \"%s\", but the table has no names; give an index from 0 to %zu", whose,
                            span_show(name).text, self->columns - 1);
    bool close;
    size_t nearest = nearest_name(name, self->names, self->columns, &close);
    return fitd_fail_as(run, FITD_UNUSABLE, "unknown_column", field,
                        close ? "%s the column \"%s\", which the table lacks; did you mean \"%s\"?"
                              : "%s the column \"%s\", which the table lacks; the nearest name it has is \"%s\"",
                        whose, span_show(name).text, span_show(span_of(self->names[nearest])).text);
}

/* FITD_NONE after a failure. */
static size_t resolve(const finder *find, span reference, const char *field)
{
    size_t column = column_named(find, reference);
    if (column == FITD_NONE)
        column = column_named(find, span_trim(reference));
    if (column == FITD_NONE)
        column = column_numbered(find->table, reference);
    if (column < find->table->columns)
        return column;
    char whose[FITD_NAME_SIZE];
    snprintf(whose, sizeof whose, "`%s` names", field);
    if (column == REPEATED)
        refuse_repeated(find->run, reference, field);
    else
        refuse_unknown(find->run, find->table, reference, field, whose);
    return FITD_NONE;
}

static fitd_status open_selection(fitd_run *run, const table *self, table_selection *chosen)
{
    *chosen = (table_selection){.indexes = fitd_alloc(run, self->columns, sizeof(size_t))};
    if (self->names)
        chosen->names = fitd_alloc(run, self->columns, sizeof *chosen->names);
    return fitd_status_of(run);
}

static void select_column(const table *self, table_selection *chosen, size_t column)
{
    if (self->names)
        chosen->names[chosen->count] = self->names[column];
    chosen->indexes[chosen->count++] = column;
}

static fitd_status resolve_all(finder *find, table_references references, const char *field, table_selection *found)
{
    const table *self = find->table;
    bool all = references.count == 1 && span_is(references.items[0], "*");
    if (open_selection(find->run, self, found) != FITD_OK)
        return fitd_status_of(find->run);
    for (size_t i = 0; i < (all ? self->columns : references.count); i++) {
        size_t column = all ? i : resolve(find, references.items[i], field);
        if (column == FITD_NONE)
            return fitd_status_of(find->run);
        if (find->taken[column])
            return fitd_fail_as(find->run, FITD_UNUSABLE, "repeated_column", field, "`%s` names %s twice; name it once",
                                field, table_column_label(self, column).text);
        find->taken[column] = true;
        select_column(self, found, column);
    }
    memset(find->taken, 0, self->columns * sizeof *find->taken);
    return FITD_OK;
}

fitd_status table_find(fitd_run *run, const table *self, span reference, const char *field, size_t *column)
{
    finder find;
    if (open_finder(run, self, &find) == FITD_OK)
        *column = resolve(&find, reference, field);
    return fitd_status_of(run);
}

fitd_status table_find_all(fitd_run *run, const table *self, table_references references, const char *field,
                           table_selection *found)
{
    finder find;
    if (open_finder(run, self, &find) != FITD_OK)
        return fitd_status_of(run);
    return resolve_all(&find, references, field, found);
}

/* The columns that the options allow: `columns` or all, less those excluded and claimed. A claimed column that
 * `columns` itself names is an error, since a target among its own inputs would give a perfect, useless fit. */
static fitd_status allowed_columns(finder *find, const table_choice *choice, table_selection *allowed)
{
    static const span ALL = {"*", 1};
    table_references wanted = choice->columns.given ? choice->columns : (table_references){true, 1, &ALL};
    bool named = wanted.count != 1 || !span_equal(wanted.items[0], ALL);
    table_selection excluded;
    if (resolve_all(find, wanted, "columns", allowed) != FITD_OK ||
        resolve_all(find, choice->exclude, "exclude", &excluded) != FITD_OK)
        return fitd_status_of(find->run);
    for (size_t i = 0; i < excluded.count; i++)
        find->taken[excluded.indexes[i]] = true;
    size_t count = allowed->count;
    allowed->count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t column = allowed->indexes[i];
        bool claimed = false;
        for (size_t j = 0; j < choice->claimed_count; j++)
            claimed |= choice->claimed[j] == column;
        if (claimed && named && !find->taken[column])
            return fitd_fail(find->run, FITD_UNUSABLE, "columns",
                             "%s is the target, the weights or the labels, so it cannot be an input too; take it out "
                             "of `columns`",
                             table_column_label(find->table, column).text);
        if (!claimed && !find->taken[column])
            select_column(find->table, allowed, column);
    }
    memset(find->taken, 0, find->table->columns * sizeof *find->taken);
    return FITD_OK;
}

static void warn_ignored(fitd_run *run, const table *self, size_t column)
{
    static const char *const REASONS[] = {
        [TABLE_ROLE_EMPTY] = "is empty and was left out",
        [TABLE_ROLE_TEXT] = "holds no number and was left out",
        [TABLE_ROLE_ROW_NAMES] =
            "has no name of its own, and was left out as row names; to use it, name it in `columns`",
        [TABLE_ROLE_ID] = "looks like an id and was left out; to use it, name it in `columns`",
    };
    bool only_a_separator = self->about[column].kinds == TABLE_MISSING && self->names && !self->names[column][0];
    if (!only_a_separator)
        fitd_warn(run, "ignored_column", FITD_NONE, "%s %s", table_column_label(self, column).text,
                  REASONS[self->about[column].role]);
}

/* Keeps the measurements. Empty columns are kept too, unless that would make more than `wanted` columns. */
static void keep_inputs(fitd_run *run, const table *self, size_t wanted, table_selection *chosen)
{
    size_t count = chosen->count, possible = 0;
    for (size_t i = 0; i < count; i++) {
        table_role role = self->about[chosen->indexes[i]].role;
        possible += role == TABLE_ROLE_INPUT || role == TABLE_ROLE_EMPTY;
    }
    chosen->count = 0;
    for (size_t i = 0; i < count; i++) {
        table_role role = self->about[chosen->indexes[i]].role;
        if (role == TABLE_ROLE_INPUT || (role == TABLE_ROLE_EMPTY && possible <= wanted))
            select_column(self, chosen, chosen->indexes[i]);
        else
            warn_ignored(run, self, chosen->indexes[i]);
    }
}

static fitd_status refuse_no_inputs(fitd_run *run, const table *self, const table_choice *choice)
{
    if (choice->columns.given)
        return fitd_fail_as(run, FITD_UNUSABLE, "no_columns", "columns", "`columns` leaves no column to use");
    table_text *first;
    if (table_row_texts(run, self, 0, &first) != FITD_OK)
        return fitd_status_of(run);
    return fitd_fail_as(run, FITD_UNUSABLE, "no_columns", self->field,
                        "no column of numbers is left to use among the table's %zu, whose first cell is \"%s\"; text, "
                        "ids, row names and columns that other options name are left out. See `columns`%s",
                        self->columns, span_show(table_text_span(first[0])).text,
                        self->source->has_lines ? ", `delimiter` and `decimal_mark`" : "");
}

/* A model could not tell two inputs of one name apart. */
static fitd_status check_names_differ(fitd_run *run, const table_selection *chosen)
{
    span_set seen = {0};
    for (size_t i = 0; chosen->names && i < chosen->count && !fitd_failed(run); i++)
        if (span_set_add(run, &seen, span_of(chosen->names[i])) < i)
            return refuse_repeated(run, span_of(chosen->names[i]), "data");
    return fitd_status_of(run);
}

static fitd_status refuse_one_line(fitd_run *run, const table *self)
{
    return fitd_fail_as(
        run, FITD_UNUSABLE, "one_line", self->field,
        "the table is one line of %zu cells, and each row needs its own; send a file with curl --data-binary, "
        "since -d drops line ends",
        self->columns);
}

fitd_status table_choose(fitd_run *run, const table *self, const table_choice *choice, table_selection *chosen)
{
    if (self->one_line)
        return refuse_one_line(run, self);
    finder find;
    if (open_finder(run, self, &find) != FITD_OK || allowed_columns(&find, choice, chosen) != FITD_OK)
        return fitd_status_of(run);
    if (!choice->columns.given)
        keep_inputs(run, self, 0, chosen);
    return chosen->count ? check_names_differ(run, chosen) : refuse_no_inputs(run, self, choice);
}

/* Whether `columns` lists a substitute for each of the model's columns. A name that the model has too must be
 * in the model's place for it. */
static bool stands_in(const table_selection *picked, const span_set *model_names, size_t count)
{
    for (size_t i = 0; i < picked->count; i++) {
        size_t place = span_set_find(model_names, span_of(picked->names[i]));
        if (place != FITD_NONE && place != i)
            return false;
    }
    return picked->count == count;
}

/* `chosen` holds the allowed columns on entry, and the model's on return. */
static fitd_status match_names(fitd_run *run, const table *self, bool picked, const char *const *names, size_t count,
                               table_selection *chosen)
{
    span_set wanted = {0};
    size_t *columns = fitd_alloc(run, count, sizeof *columns);
    for (size_t i = 0; i < count && !fitd_failed(run); i++) {
        columns[i] = FITD_NONE;
        if (span_set_add(run, &wanted, span_of(names[i])) < i)
            return refuse_repeated(run, span_of(names[i]), "model");
    }
    if (fitd_failed(run) || (picked && stands_in(chosen, &wanted, count)))
        return fitd_status_of(run);
    for (size_t i = 0; i < chosen->count; i++) {
        size_t place = span_set_find(&wanted, span_of(chosen->names[i]));
        if (place != FITD_NONE && columns[place] != FITD_NONE)
            return refuse_repeated(run, span_of(names[place]), self->field);
        if (place != FITD_NONE)
            columns[place] = chosen->indexes[i];
    }
    chosen->count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t nearest =
            columns[i] == FITD_NONE ? nearest_name(span_of(names[i]), self->names, self->columns, NULL) : 0;
        if (columns[i] != FITD_NONE)
            select_column(self, chosen, columns[i]);
        else if (strcmp(self->names[nearest], names[i]) == 0)
            return fitd_fail(run, FITD_UNUSABLE, "columns", "the model needs %s, which the options leave out",
                             table_column_label(self, nearest).text);
        else
            return refuse_unknown(run, self, span_of(names[i]), self->field, "the model needs");
    }
    return FITD_OK;
}

fitd_status table_match(fitd_run *run, const table *self, const table_choice *choice, const char *const *names,
                        size_t count, table_selection *chosen)
{
    bool picked = choice->columns.given;
    finder find;
    if (open_finder(run, self, &find) != FITD_OK || allowed_columns(&find, choice, chosen) != FITD_OK)
        return fitd_status_of(run);
    if (names && self->names)
        return match_names(run, self, picked, names, count, chosen);
    if (!picked)
        keep_inputs(run, self, count, chosen);
    if (!picked && self->from_records && count > 1)
        return fitd_fail(run, FITD_UNUSABLE, "columns",
                         "the model's columns have no names and records have no order; list the %zu keys in the "
                         "model's order in `columns`",
                         count);
    if (chosen->count == count)
        return FITD_OK;
    if (self->one_line && !picked && chosen->count > 2 * count)
        return refuse_one_line(run, self);
    return fitd_fail_as(
        run, FITD_UNUSABLE, "wrong_width", picked ? "columns" : self->field,
        "the model has %zu column%s and the data has %zu to use; send %zu for each row, as in [[…], …], "
        "or pick them with `columns`",
        count, count == 1 ? "" : "s", chosen->count, count);
}
