/* Finding equal rows, and putting them in a random order. */
#include "rvm/inputs/groups.h"

#include <math.h>

#include "base/hash_set.h"
#include "base/random.h"
#include "rvm/tuning.h"

typedef struct lookup {
    const fitd_table *table;
    const size_t *first;
    const double *row;
} lookup;

static bool is_group_of_row(const void *context, size_t group)
{
    const lookup *self = context;
    const double *other = fitd_row(self->table, self->first[group]);
    for (size_t j = 0; j < self->table->columns; j++)
        if (self->row[j] != other[j] && !(isnan(self->row[j]) && isnan(other[j])))
            return false;
    return true;
}

fitd_status groups_find(fitd_run *run, const fitd_table *table, const double *weights, row_groups *groups)
{
    hash_set seen;
    *groups = (row_groups){.of_row = fitd_alloc(run, table->rows, sizeof(size_t)),
                           .first = fitd_alloc(run, table->rows, sizeof(size_t))};
    if (hash_set_make(run, table->rows, &seen) != FITD_OK)
        return fitd_status_of(run);
    for (size_t i = 0; i < table->rows && check_sometimes(run, i, table->columns) == FITD_OK; i++) {
        groups->of_row[i] = FITD_NONE;
        if (weight_of(weights, i) == 0)
            continue;
        lookup wanted = {table, groups->first, fitd_row(table, i)};
        uint32_t *slot =
            hash_set_slot(&seen, hash_doubles(&seen, wanted.row, table->columns, 1), is_group_of_row, &wanted);
        if (!*slot) {
            groups->first[groups->count++] = i;
            *slot = (uint32_t)groups->count;
        }
        groups->of_row[i] = *slot - 1;
    }
    fitd_free(seen.slots);
    return fitd_status_of(run);
}

fitd_status groups_shuffle(fitd_run *run, size_t rows, const fitd_rvm_options *options, row_groups *groups)
{
    size_t *order = fitd_alloc(run, groups->count, sizeof *order),
           *place = fitd_alloc(run, groups->count, sizeof *place);
    if (fitd_failed(run))
        return fitd_status_of(run);
    random_stream stream = random_open(options->seed, 0, 0);
    random_permutation(&stream, groups->count, order);

    size_t seen[FITD_RVM_MAX_CLASSES] = {0}, front = 0;
    size_t quota = options->labels ? (BALANCED_ROWS + options->classes - 1) / options->classes : 0;
    for (size_t i = 0; quota && i < groups->count; i++) {
        size_t group = order[i];
        if (seen[options->labels[groups->first[group]]]++ < quota) {
            order[i] = order[front];
            order[front++] = group;
        }
    }
    for (size_t i = 0; i < groups->count && check_sometimes(run, i, 0) == FITD_OK; i++) {
        place[order[i]] = i;
        order[i] = groups->first[order[i]];
    }
    for (size_t i = 0; i < rows && !fitd_failed(run) && check_sometimes(run, i, 0) == FITD_OK; i++)
        if (groups->of_row[i] != FITD_NONE)
            groups->of_row[i] = place[groups->of_row[i]];
    fitd_free(place);
    fitd_free(groups->first);
    groups->first = order;
    return fitd_status_of(run);
}
