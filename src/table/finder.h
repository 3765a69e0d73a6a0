/* What choosing a fit's inputs and matching a model's share: finding columns, and sifting them by role. */
#ifndef TABLE_FINDER_H
#define TABLE_FINDER_H

#include "table/choose.h"
#include "table/span_set.h"

/* A table's names, for finding each in constant time. */
typedef struct finder {
    fitd_run *run;
    const table *table;
    span_set names;
    size_t *columns; /* for each of the names */
    bool *taken;     /* for each column: it is selected, or may not be */
} finder;

fitd_status finder_open(fitd_run *run, const table *self, finder *find);

fitd_status finder_refuse_repeated(fitd_run *run, span name, const char *field);

/* `whose` says who wants the column: "the model needs", "`columns` names". */
fitd_status finder_refuse_unknown(fitd_run *run, const table *self, span name, const char *field, const char *whose);

fitd_status finder_resolve_all(finder *find, table_references references, const char *field, table_selection *found);

/* The columns that the options allow: `columns` or all, less those excluded and claimed. A claimed column that
 * `columns` itself names is an error, since a target among its own inputs would give a perfect, useless fit. */
fitd_status finder_allowed(finder *find, const table_choice *choice, table_selection *allowed);

/* The roles that a model takes unasked, a bit for each. */
unsigned finder_usable_roles(unsigned rules, bool with_text);

size_t finder_count_roles(const table *self, const table_selection *chosen, unsigned roles);

/* Keeps the columns that have one of these roles or are marked as taken. */
void finder_keep_roles(const finder *find, unsigned roles, table_selection *chosen);

fitd_status finder_refuse_one_line(fitd_run *run, const table *self);

#endif
