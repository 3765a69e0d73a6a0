/* From a table's cells to a model's, and back: logarithms, levels and point masses. */
#ifndef GMM_FAMILIES_ENCODE_H
#define GMM_FAMILIES_ENCODE_H

#include "gmm/families/projection.h"

/* The doubles that `work` must hold, below. */
static inline size_t encode_work_size(const fitd_gmm *model)
{
    return 2 * model->projection.columns + model->columns;
}

/* Sets `cells`, which lie `stride` apart, to a row's continuous cells and then its categories'. A cell that the model
 * cannot hold becomes a missing one. The residual's log density includes the Jacobian of any logarithms, so it is what
 * puts a density of these cells back in the table's terms. */
row_residual encode_mixture_row(const fitd_gmm *model, const fitd_table *data, size_t row, double *cells, size_t stride,
                                double *work);

/* Sets a table's row from a model's. A level is given by its index in its column. A projection draws what it left out. */
void decode_row(const fitd_gmm *model, const double *cells, random_stream *stream, double *row, double *work);

/* The place of a cell among a column's levels or point masses, or their count if it is none of them. */
size_t encode_place(const fitd_gmm_column *about, bool is_index, double cell);

/* Whether a cell is a number that a logged column cannot hold. */
static inline bool encode_is_outside(const fitd_gmm_column *about, double cell)
{
    return about->logged && cell <= 0 && encode_place(about, false, cell) == about->count;
}

#endif
