/* Finding a model's columns in a table, by name or else by position. */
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

/* `chosen` holds the allowed columns on entry, and the model's on return. */
static fitd_status match_names(fitd_run *run, const table *self, bool picked, const char *const *names, size_t count,
                               table_selection *chosen)
{
    span_set wanted = {0};
    size_t *columns = fitd_alloc(run, count, sizeof *columns);
    for (size_t i = 0; i < count && !fitd_failed(run); i++) {
        columns[i] = FITD_NONE;
        if (span_set_add(run, &wanted, span_of(names[i])) < i)
            return finder_refuse_repeated(run, span_of(names[i]), "model");
    }
    if (fitd_failed(run) || (picked && stands_in(chosen, &wanted, count)))
        return fitd_status_of(run);
    for (size_t i = 0; i < chosen->count; i++) {
        size_t place = span_set_find(&wanted, span_of(chosen->names[i]));
        if (place != FITD_NONE && columns[place] != FITD_NONE)
            return finder_refuse_repeated(run, span_of(names[place]), self->field);
        if (place != FITD_NONE)
            columns[place] = chosen->indexes[i];
    }
    chosen->count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t nearest =
            columns[i] == FITD_NONE ? nearest_name(span_of(names[i]), self->names, self->columns, NULL) : 0;
        if (columns[i] != FITD_NONE)
            table_select(self, chosen, columns[i]);
        else if (strcmp(self->names[nearest], names[i]) == 0)
            return fitd_fail(run, FITD_UNUSABLE, "columns", "the model needs %s, which the options leave out",
                             table_column_label(self, nearest).text);
        else
            return finder_refuse_unknown(run, self, span_of(names[i]), self->field, "the model needs");
    }
    return FITD_OK;
}

/* Without names to go by, takes the measurements, and then each further role that does not make too many columns. */
static void keep_likely(const finder *find, unsigned rules, bool with_text, size_t wanted, table_selection *chosen)
{
    const unsigned further[] = {finder_usable_roles(rules, false), finder_usable_roles(rules, with_text),
                                1u << TABLE_ROLE_EMPTY};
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
    fitd_status status = names && self->names
                             ? match_names(run, self, choice->columns.given, names, count, chosen)
                             : match_places(&find, choice, table_has_levels(levels, count), count, chosen);
    return status == FITD_OK ? table_match_levels(run, self, levels, choice->rules & TABLE_BOOLEANS_AS_NUMBERS, chosen)
                             : status;
}
