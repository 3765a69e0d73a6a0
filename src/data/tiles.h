/* The rows of a fit, in the tiles that the inner loops read. */
#ifndef DATA_TILES_H
#define DATA_TILES_H

#include "base/run.h"
#include "fitd/table.h"
#include "simd/mixture.h"

typedef struct tiles {
    size_t count, columns;
    size_t stored;   /* columns that a tile has room for. Lower `columns` to see only the first of them */
    size_t complete; /* rows without a missing cell */
    double total_weight;
    double *cells;
    bool *tile_has_missing;
    double *weights; /* NULL if all are 1; else padded with zeros to whole tiles */
    int32_t *labels; /* NULL, or each row's known class or −1 */
} tiles;

/* A table as the caller gave it. `weights` and `labels` may be NULL. */
typedef struct weighted_table {
    const fitd_table *data;
    const double *weights;
    const int32_t *labels;
    /* NULL, unless the rows lie in parts elsewhere, which hold them as this view. `data` then has no values. */
    const struct fitd_gmm_parts *parts;
    size_t view;
} weighted_table;

static inline double table_row_weight(const weighted_table *table, size_t row)
{
    return table->weights ? table->weights[row] : 1;
}

/* Copies the given columns of the rows that have weight. Complete rows come first, and the rest are grouped by which
 * cells they lack, since rows that lack the same cells share most of their work. */
fitd_status tiles_build(fitd_run *run, const weighted_table *table, bool has_missing, const size_t *columns,
                        size_t column_count, tiles *rows);

/* Copies some rows, in the order given, or all if `indexes` is NULL. `weights`, unless NULL, replaces their weights. */
fitd_status tiles_pick(fitd_run *run, const tiles *source, const size_t *indexes, size_t count, const double *weights,
                       tiles *rows);

/* Sets `means`, parts × columns, over the known cells, and `known` to those cells' weights. Where that is 0 the mean is
 * left as it was. Rows with a negative label are left out. `sums` is work space of the same size. */
void tiles_part_means(const tiles *rows, const int32_t *labels, size_t parts, double *means, double *known,
                      double *sums);

/* Counts distinct rows that have a known cell, and stops at `enough`. Their indexes go to `firsts`, unless NULL. */
fitd_status tiles_count_distinct(fitd_run *run, const tiles *rows, size_t enough, size_t *distinct, size_t *firsts);

/* Room for as many rows as `like` has, with cells of 0. It refers to the weights and labels of `like`. */
fitd_status tiles_make_like(fitd_run *run, const tiles *like, size_t columns, tiles *rows);

void tiles_free(tiles *rows);

/* Copies up to TILE_ROWS neighbouring rows of a matrix into `cells`. */
tile tiles_load_one(const fitd_table *data, size_t begin, size_t count, double *cells);

static inline tiles tiles_narrowed(const tiles *rows, size_t columns)
{
    tiles narrow = *rows;
    narrow.columns = columns;
    return narrow;
}

static inline size_t tiles_count(const tiles *rows)
{
    return (rows->count + TILE_ROWS - 1) / TILE_ROWS;
}

static inline tile tiles_get(const tiles *rows, size_t index)
{
    size_t left = rows->count - index * TILE_ROWS;
    const double *cells = rows->cells + index * TILE_ROWS * rows->stored;
    return (tile){.cells = cells,
                  .next = left > TILE_ROWS ? cells + TILE_ROWS * rows->stored : NULL,
                  .rows = left < TILE_ROWS ? left : TILE_ROWS,
                  .columns = rows->columns,
                  .has_missing = rows->tile_has_missing[index]};
}

static inline const double *tiles_weights_of(const tiles *rows, size_t index)
{
    return rows->weights ? rows->weights + index * TILE_ROWS : NULL;
}

/* A row's first cell. The next is TILE_ROWS further on. */
static inline double *tiles_row(const tiles *rows, size_t row)
{
    return rows->cells + row / TILE_ROWS * TILE_ROWS * rows->stored + row % TILE_ROWS;
}

static inline double tiles_row_weight(const tiles *rows, size_t row)
{
    return rows->weights ? rows->weights[row] : 1;
}

static inline bool tiles_have_missing(const tiles *rows)
{
    return rows->complete < rows->count;
}

#endif
