/* The rows of a fit, in the tiles that the inner loops read. */
#ifndef GMM_CORE_ROWS_H
#define GMM_CORE_ROWS_H

#include "base/run.h"
#include "fitd/table.h"
#include "simd/mixture.h"

typedef struct gmm_rows {
    size_t count, columns;
    size_t complete; /* rows without a missing cell */
    double total_weight;
    double *cells;
    bool *tile_has_holes;
    double *weights; /* NULL if all are 1; else padded with zeros to whole tiles */
    int32_t *labels; /* NULL, or each row's known class or −1 */
} gmm_rows;

/* A table as the caller gave it. `weights` and `labels` may be NULL. */
typedef struct gmm_table {
    const fitd_table *data;
    const double *weights;
    const int32_t *labels;
} gmm_table;

static inline double rows_table_weight(const gmm_table *table, size_t row)
{
    return table->weights ? table->weights[row] : 1;
}

/* Copies the given columns of the rows that have weight. Complete rows come first, and the rest are grouped by which
 * cells they lack, since rows that lack the same cells share most of their work. */
fitd_status rows_build(fitd_run *run, const gmm_table *table, bool has_holes, const size_t *columns,
                       size_t column_count, gmm_rows *rows);

/* Copies some rows, in the order given, or all if `indexes` is NULL. `weights`, unless NULL, replaces their weights. */
fitd_status rows_pick(fitd_run *run, const gmm_rows *source, const size_t *indexes, size_t count, const double *weights,
                      gmm_rows *rows);

void rows_free(gmm_rows *rows);
void rows_keep(fitd_run *owner, gmm_rows *rows); /* as fitd_keep */

/* Copies up to TILE_ROWS neighbouring rows of a matrix into `cells`. */
tile rows_load_tile(const fitd_table *data, size_t begin, size_t count, double *cells);

static inline size_t rows_tile_count(const gmm_rows *rows)
{
    return (rows->count + TILE_ROWS - 1) / TILE_ROWS;
}

static inline tile rows_tile(const gmm_rows *rows, size_t index)
{
    size_t left = rows->count - index * TILE_ROWS;
    const double *cells = rows->cells + index * TILE_ROWS * rows->columns;
    return (tile){.cells = cells,
                  .next = left > TILE_ROWS ? cells + TILE_ROWS * rows->columns : NULL,
                  .rows = left < TILE_ROWS ? left : TILE_ROWS,
                  .columns = rows->columns,
                  .has_holes = rows->tile_has_holes[index]};
}

static inline const double *rows_tile_weights(const gmm_rows *rows, size_t index)
{
    return rows->weights ? rows->weights + index * TILE_ROWS : NULL;
}

/* A row's first cell. The next is TILE_ROWS further on. */
static inline double *rows_at(const gmm_rows *rows, size_t row)
{
    return rows->cells + row / TILE_ROWS * TILE_ROWS * rows->columns + row % TILE_ROWS;
}

static inline double rows_weight(const gmm_rows *rows, size_t row)
{
    return rows->weights ? rows->weights[row] : 1;
}

static inline bool rows_have_holes(const gmm_rows *rows)
{
    return rows->complete < rows->count;
}

#endif
