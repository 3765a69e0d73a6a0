/* Encoding and decoding rows.
 *
 * A cell on a point mass is a level of its column's category, and is missing among the continuous cells. */
#include "gmm/families/encode.h"

#include <math.h>

size_t encode_place(const fitd_gmm_column *about, bool is_index, double cell)
{
    if (is_index)
        return cell >= 0 && cell < (double)about->count ? (size_t)cell : about->count;
    size_t place = 0;
    while (place < about->count && !(about->values && about->values[place] == cell))
        place++;
    return place;
}

static double encode_cells(const fitd_gmm *model, const fitd_table *data, size_t row, double *cells, size_t cell_stride,
                           double *levels, size_t stride)
{
    double log_jacobian = 0;
    const size_t *first_level = model->first_levels;
    for (size_t j = 0; j < model->table_columns; j++) {
        const fitd_gmm_column *about = &model->about[j];
        if (about->continuous && about->count == 0 && !about->logged) {
            *cells = fitd_row(data, row)[j];
            cells += cell_stride;
            continue;
        }
        double cell = encode_is_outside(about, fitd_row(data, row)[j]) ? NAN : fitd_row(data, row)[j];
        size_t place = encode_place(about, !about->continuous && fitd_levels(data, j) > 0, cell);
        if (about->count > 0) {
            bool known = place < about->count || (about->continuous && !isnan(cell));
            *levels = (double)(known ? *first_level + place : fitd_gmm_levels(model));
            levels += stride;
            first_level++;
        }
        if (about->continuous) {
            *cells = place < about->count ? NAN : about->logged ? log(cell) : cell;
            log_jacobian -= about->logged && !isnan(*cells) ? *cells : 0;
            cells += cell_stride;
        }
    }
    return log_jacobian;
}

row_residual encode_mixture_row(const fitd_gmm *model, const fitd_table *data, size_t row, double *cells, size_t stride,
                                double *work)
{
    size_t wide = model->projection.columns;
    double log_jacobian =
        encode_cells(model, data, row, wide ? work : cells, wide ? 1 : stride, cells + model->columns * stride, stride);
    row_residual rest = wide ? projection_apply(model, work, work + 2 * wide, work + wide) : (row_residual){0};
    for (size_t i = 0; wide && i < model->columns; i++)
        cells[i * stride] = work[2 * wide + i];
    rest.log_density += log_jacobian;
    return rest;
}

void decode_row(const fitd_gmm *model, const double *cells, random_stream *stream, double *row, double *work)
{
    const double *levels = cells + model->columns;
    if (model->projection.columns) {
        projection_draw(model, cells, stream, work);
        cells = work;
    }
    const size_t *first_level = model->first_levels;
    for (size_t j = 0; j < model->table_columns; j++) {
        const fitd_gmm_column *about = &model->about[j];
        size_t place = about->count > 0 ? (size_t)*levels++ - *first_level++ : 0;
        if (!about->continuous)
            row[j] = (double)place;
        else if (place < about->count)
            row[j] = about->values[place];
        else
            row[j] = about->logged ? fmin(exp(*cells), FITD_MAX_MAGNITUDE) : *cells;
        cells += about->continuous;
    }
}
