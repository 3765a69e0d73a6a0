/* Choosing the inputs of a fit, and which of them have levels. */
#include "table/finder.h"
#include "table/levels.h"
#include "table/source.h"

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
                        self->source->has_lines ? ", `delimiter`, `decimal_mark` and `skip_lines`" : "");
}

/* A model could not tell two inputs of one name apart. */
static fitd_status check_names_differ(fitd_run *run, const table_selection *chosen)
{
    span_set seen = {0};
    for (size_t i = 0; chosen->names && i < chosen->count && !fitd_failed(run); i++)
        if (span_set_add(run, &seen, span_of(chosen->names[i])) < i)
            return finder_refuse_repeated(run, span_of(chosen->names[i]), "data");
    return fitd_status_of(run);
}

/* Adds to the allowed columns those that `categorical` names, and marks them as taken. */
static fitd_status add_categorical(finder *find, const table_choice *choice, table_selection *chosen)
{
    const table *self = find->table;
    table_choice unpicked = {
        .exclude = choice->exclude, .claimed = choice->claimed, .claimed_count = choice->claimed_count};
    table_selection named, available;
    if (choice->categorical.count == 0)
        return FITD_OK;
    if (!(choice->rules & TABLE_NAMED_TEXT))
        return fitd_fail_as(
            find->run, FITD_UNUSABLE, "invalid_option", "categorical",
            "the other options ask for a model of numeric columns alone; leave out `categorical`, or them");
    if (finder_resolve_all(find, choice->categorical, "categorical", &named) != FITD_OK ||
        finder_allowed(find, &unpicked, &available) != FITD_OK)
        return fitd_status_of(find->run);
    for (size_t i = 0; i < available.count; i++)
        find->taken[available.indexes[i]] = true;
    for (size_t i = 0; i < chosen->count; i++)
        find->taken[chosen->indexes[i]] = false;
    for (size_t i = 0; i < named.count; i++)
        if (find->taken[named.indexes[i]])
            table_select(self, chosen, named.indexes[i]);
    memset(find->taken, 0, self->columns * sizeof *find->taken);
    for (size_t i = 0; i < named.count; i++)
        find->taken[named.indexes[i]] = true;
    return FITD_OK;
}

static bool is_wordy(table_role role)
{
    return role == TABLE_ROLE_TEXT || role == TABLE_ROLE_BOOLEAN;
}

static table_use use_of(const finder *find, const table_choice *choice, size_t column)
{
    table_role role = find->table->about[column].role;
    if (find->taken[column])
        return TABLE_AS_LEVELS;
    if (role == TABLE_ROLE_BOOLEAN && (choice->rules & TABLE_BOOLEANS_AS_NUMBERS))
        return TABLE_AS_TRUTH;
    if (!is_wordy(role) || !(choice->rules & TABLE_NAMED_TEXT))
        return TABLE_AS_QUANTITY;
    return choice->columns.given ? TABLE_AS_LEVELS : TABLE_AS_LEVELS_IF_SHARED;
}

fitd_status table_choose(fitd_run *run, const table *self, const table_choice *choice, table_selection *chosen)
{
    if (self->one_line)
        return finder_refuse_one_line(run, self);
    finder find;
    if (finder_open(run, self, &find) != FITD_OK || finder_allowed(&find, choice, chosen) != FITD_OK ||
        add_categorical(&find, choice, chosen) != FITD_OK)
        return fitd_status_of(run);
    bool has_numbers = finder_count_roles(self, chosen, 1u << TABLE_ROLE_INPUT) > 0;
    bool with_text = choice->rules & (has_numbers ? TABLE_ALL_TEXT : TABLE_NAMED_TEXT);
    unsigned roles = finder_usable_roles(choice->rules, with_text);
    if (finder_count_roles(self, chosen, roles) == 0)
        roles |= 1u << TABLE_ROLE_COUNTER;
    if (!choice->columns.given)
        finder_keep_roles(&find, roles, chosen);

    table_use *uses = fitd_alloc(run, chosen->count, sizeof *uses);
    for (size_t i = 0; uses && i < chosen->count; i++)
        uses[i] = use_of(&find, choice, chosen->indexes[i]);
    if (!uses || table_find_levels(run, self, uses, chosen) != FITD_OK)
        return fitd_status_of(run);
    return chosen->count ? check_names_differ(run, chosen) : refuse_no_inputs(run, self, choice);
}
