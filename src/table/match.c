/* Finding a model's columns in a table, by name or else by position. */
#include <stdio.h>

#include "table/finder.h"
#include "table/levels.h"
#include "table/nearest.h"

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

/* Whether the table has a column that the model does not know, with a name much like this one. */
static bool may_be_misspelt(const table_selection *allowed, const span_set *model_names, const char *name)
{
    bool close = false;
    for (size_t i = 0; i < allowed->count && !close; i++)
        if (span_set_find(model_names, span_of(allowed->names[i])) == FITD_NONE)
            nearest_name(span_of(name), &allowed->names[i], 1, &close);
    return close;
}

static fitd_status refuse_absent(fitd_run *run, const table *self, const char *name)
{
    size_t nearest = nearest_name(span_of(name), self->names, self->columns, NULL);
    if (strcmp(self->names[nearest], name) != 0)
        return finder_refuse_unknown(run, self, span_of(name), self->field, "the model needs");
    return fitd_fail(run, FITD_UNUSABLE, "columns", "the model needs %s, which the options leave out",
                     table_column_label(self, nearest).text);
}

/* `chosen` holds the allowed columns on entry, and the model's on return. */
static fitd_status match_names(fitd_run *run, const table *self, const table_choice *choice, const char *const *names,
                               size_t count, table_selection *chosen)
{
    span_set wanted = {0};
    size_t *columns = fitd_alloc(run, count, sizeof *columns);
    for (size_t i = 0; i < count && !fitd_failed(run); i++) {
        columns[i] = FITD_NONE;
        if (span_set_add(run, &wanted, span_of(names[i])) < i)
            return finder_refuse_repeated(run, span_of(names[i]), "model");
    }
    if (fitd_failed(run) || (choice->columns.given && stands_in(chosen, &wanted, count)))
        return fitd_status_of(run);
    for (size_t i = 0; i < chosen->count; i++) {
        size_t place = span_set_find(&wanted, span_of(chosen->names[i]));
        if (place != FITD_NONE && columns[place] != FITD_NONE)
            return finder_refuse_repeated(run, span_of(names[place]), self->field);
        if (place != FITD_NONE)
            columns[place] = chosen->indexes[i];
    }
    size_t present = 0;
    for (size_t i = 0; i < count; i++)
        present += columns[i] != FITD_NONE;
    bool may_lack = (choice->rules & TABLE_ALLOW_ABSENT) && present > 0;
    for (size_t i = 0; i < count && fitd_check(run) == FITD_OK; i++) {
        if (columns[i] != FITD_NONE)
            continue;
        if (may_lack && !may_be_misspelt(chosen, &wanted, names[i]))
            fitd_warn(run, "absent_column", FITD_NONE,
                      "the table has no column \"%s\", so all its cells count as missing",
                      span_show(span_of(names[i])).text);
        else
            refuse_absent(run, self, names[i]);
    }
    *chosen =
        (table_selection){.count = count, .indexes = columns, .names = fitd_copy(run, names, count, sizeof *names)};
    return fitd_status_of(run);
}

/* Whether the names are only 0, 1, 2, as pandas gives the columns of a bare array, and the model has others. */
static bool has_only_places(const table *self, const char *first_name)
{
    size_t first = !self->names[0][0]; /* after pandas' index */
    for (size_t column = first; column < self->columns; column++) {
        char digits[FITD_NAME_SIZE];
        snprintf(digits, sizeof digits, "%zu", column - first);
        if (strcmp(self->names[column], digits) != 0 || strcmp(first_name, digits) == 0)
            return false;
    }
    return true;
}

/* Without names to go by, takes the measurements, and then each further role that does not make too many columns. */
static void keep_likely(const finder *find, unsigned rules, bool with_text, size_t wanted, table_selection *chosen)
{
    const unsigned further[] = {finder_usable_roles(rules, false), finder_usable_roles(rules, with_text),
                                1u << TABLE_ROLE_COUNTER, 1u << TABLE_ROLE_EMPTY};
    unsigned roles = finder_usable_roles(0, false);
    for (size_t i = 0; i < sizeof further / sizeof *further; i++)
        if (finder_count_roles(find->table, chosen, roles | further[i]) <= wanted)
            roles |= further[i];
    finder_keep_roles(find, roles, chosen);
}

static fitd_status match_places(const finder *find, const table_choice *choice, bool with_text, size_t count,
                                table_selection *chosen)
{
    fitd_run *run = find->run;
    const table *self = find->table;
    bool picked = choice->columns.given;
    if (!picked)
        keep_likely(find, choice->rules, with_text, count, chosen);
    if (!picked && self->from_records && count > 1)
        return fitd_fail(run, FITD_UNUSABLE, "columns",
                         "the model's columns have no names and records have no order; list the %zu keys in the "
                         "model's order in `columns`",
                         count);
    if (chosen->count == count)
        return FITD_OK;
    if (self->one_line && !picked && chosen->count > 2 * count)
        return finder_refuse_one_line(run, self);
    return fitd_fail_as(
        run, FITD_UNUSABLE, "wrong_width", picked ? "columns" : self->field,
        "the model has %zu column%s and the data has %zu to use; send %zu for each row, as in [[…], …], "
        "or pick them with `columns`",
        count, count == 1 ? "" : "s", chosen->count, count);
}

fitd_status table_match(fitd_run *run, const table *self, const table_choice *choice, const char *const *names,
                        const table_classes *levels, size_t count, table_selection *chosen)
{
    finder find;
    if (finder_open(run, self, &find) != FITD_OK || finder_allowed(&find, choice, chosen) != FITD_OK)
        return fitd_status_of(run);
    fitd_status status = names && self->names && !has_only_places(self, names[0])
                             ? match_names(run, self, choice, names, count, chosen)
                             : match_places(&find, choice, table_has_levels(levels, count), count, chosen);
    return status == FITD_OK ? table_match_levels(run, self, levels, choice->rules & TABLE_BOOLEANS_AS_NUMBERS, chosen)
                             : status;
}
