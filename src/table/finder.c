/* Finding columns by name or index, and sifting them by the options and by role. */
#include "table/finder.h"

#include <stdio.h>

#include "table/nearest.h"

/* The column of a name that several have. */
#define REPEATED (FITD_NONE - 1)

fitd_status finder_open(fitd_run *run, const table *self, finder *find)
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

fitd_status finder_refuse_repeated(fitd_run *run, span name, const char *field)
{
    return fitd_fail_as(run, FITD_UNUSABLE, "repeated_column", field,
                        "more than one column is named \"%s\"; give each its own name, or pick one by its index from 0 "
                        "with `columns` or `exclude`",
                        span_show(name).text);
}

fitd_status finder_refuse_unknown(fitd_run *run, const table *self, span name, const char *field, const char *whose)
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

/* Whether a column can be picked only by its index. */
static bool shares_its_name(const finder *find, size_t column)
{
    return column != FITD_NONE && find->table->names &&
           column_named(find, span_of(find->table->names[column])) == REPEATED;
}

/* FITD_NONE after a failure. */
static size_t resolve(const finder *find, span reference, table_sent_as sent_as, const char *field)
{
    size_t column = column_named(find, reference);
    if (column == FITD_NONE)
        column = column_named(find, span_trim(reference));
    size_t numbered = column_numbered(find->table, reference);
    bool is_both = column != FITD_NONE && shares_its_name(find, numbered);
    if (is_both && sent_as == TABLE_SENT_AS_TEXT) {
        fitd_fail_as(find->run, FITD_UNUSABLE, "repeated_column", field,
                     "%zu in `%s` is one column's name and the index of another, whose name is repeated; in JSON, "
                     "write %zu for the index or \"%zu\" for the name",
                     numbered, field, numbered, numbered);
        return FITD_NONE;
    }
    if (column == FITD_NONE || (is_both && sent_as == TABLE_SENT_AS_NUMBER))
        column = numbered;
    if (column < find->table->columns)
        return column;
    char whose[FITD_NAME_SIZE];
    snprintf(whose, sizeof whose, "`%s` names", field);
    if (column == REPEATED)
        finder_refuse_repeated(find->run, reference, field);
    else
        finder_refuse_unknown(find->run, find->table, reference, field, whose);
    return FITD_NONE;
}

static fitd_status open_selection(fitd_run *run, const table *self, table_selection *chosen)
{
    *chosen = (table_selection){.indexes = fitd_alloc(run, self->columns, sizeof(size_t))};
    if (self->names)
        chosen->names = fitd_alloc(run, self->columns, sizeof *chosen->names);
    return fitd_status_of(run);
}

fitd_status finder_resolve_all(finder *find, table_references references, const char *field, table_selection *found)
{
    const table *self = find->table;
    bool all = references.count == 1 && span_is(references.items[0], "*");
    if (open_selection(find->run, self, found) != FITD_OK)
        return fitd_status_of(find->run);
    for (size_t i = 0; i < (all ? self->columns : references.count); i++) {
        size_t column = all ? i
                            : resolve(find, references.items[i],
                                      references.sent_as ? references.sent_as[i] : TABLE_SENT_AS_TEXT, field);
        if (column == FITD_NONE)
            return fitd_status_of(find->run);
        if (find->taken[column])
            return fitd_fail_as(find->run, FITD_UNUSABLE, "repeated_column", field, "`%s` names %s twice; name it once",
                                field, table_column_label(self, column).text);
        find->taken[column] = true;
        table_select(self, found, column);
    }
    memset(find->taken, 0, self->columns * sizeof *find->taken);
    return FITD_OK;
}

fitd_status table_find(fitd_run *run, const table *self, span reference, table_sent_as sent_as, const char *field,
                       size_t *column)
{
    finder find;
    if (finder_open(run, self, &find) == FITD_OK)
        *column = resolve(&find, reference, sent_as, field);
    return fitd_status_of(run);
}

fitd_status table_find_all(fitd_run *run, const table *self, table_references references, const char *field,
                           table_selection *found)
{
    finder find;
    if (finder_open(run, self, &find) != FITD_OK)
        return fitd_status_of(run);
    return finder_resolve_all(&find, references, field, found);
}

fitd_status finder_allowed(finder *find, const table_choice *choice, table_selection *allowed)
{
    static const span ALL = {"*", 1};
    table_references wanted = choice->columns.given ? choice->columns : (table_references){.count = 1, .items = &ALL};
    bool named = wanted.count != 1 || !span_equal(wanted.items[0], ALL);
    table_selection excluded;
    if (finder_resolve_all(find, wanted, "columns", allowed) != FITD_OK ||
        finder_resolve_all(find, choice->exclude, "exclude", &excluded) != FITD_OK)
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
            table_select(find->table, allowed, column);
    }
    memset(find->taken, 0, find->table->columns * sizeof *find->taken);
    return FITD_OK;
}

static void warn_ignored(fitd_run *run, const table *self, size_t column)
{
    static const char *const REASONS[] = {
        [TABLE_ROLE_EMPTY] = "is empty and was left out",
        [TABLE_ROLE_BOOLEAN] = "holds no number and was left out",
        [TABLE_ROLE_TEXT] = "holds no number and was left out",
        [TABLE_ROLE_ROW_NAMES] =
            "has no name of its own, and was left out as row names; to use it, name it in `columns`",
        [TABLE_ROLE_COUNTER] = "numbers the rows, and was left out; to use it, name it in `columns`",
        [TABLE_ROLE_ID] = "looks like an id and was left out; to use it, name it in `columns`",
    };
    bool only_a_separator = self->about[column].kinds == TABLE_MISSING && self->names && !self->names[column][0];
    bool has_numbers = self->about[column].role == TABLE_ROLE_TEXT && (self->about[column].kinds & TABLE_NUMBER);
    if (!only_a_separator)
        fitd_warn(run, "ignored_column", FITD_NONE, "%s %s", table_column_label(self, column).text,
                  has_numbers ? "is mostly text and was left out" : REASONS[self->about[column].role]);
}

unsigned finder_usable_roles(unsigned rules, bool with_text)
{
    unsigned roles = 1u << TABLE_ROLE_INPUT;
    roles |= with_text ? 1u << TABLE_ROLE_TEXT | 1u << TABLE_ROLE_BOOLEAN : 0;
    roles |= rules & TABLE_COUNTERS ? 1u << TABLE_ROLE_COUNTER : 0;
    return roles | (rules & TABLE_BOOLEANS_AS_NUMBERS ? 1u << TABLE_ROLE_BOOLEAN : 0);
}

size_t finder_count_roles(const table *self, const table_selection *chosen, unsigned roles)
{
    size_t count = 0;
    for (size_t i = 0; i < chosen->count; i++)
        count += roles >> self->about[chosen->indexes[i]].role & 1;
    return count;
}

void finder_keep_roles(const finder *find, unsigned roles, table_selection *chosen)
{
    size_t count = chosen->count;
    chosen->count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t column = chosen->indexes[i];
        if (find->taken[column] || (roles >> find->table->about[column].role & 1))
            table_select(find->table, chosen, column);
        else
            warn_ignored(find->run, find->table, column);
    }
}

fitd_status finder_refuse_one_line(fitd_run *run, const table *self)
{
    return fitd_fail_as(
        run, FITD_UNUSABLE, "one_line", self->field,
        "the table is one line of %zu cells, and each row needs its own; send a file with curl --data-binary, "
        "since -d drops line ends",
        self->columns);
}
