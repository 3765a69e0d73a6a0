/* Drawing rows from a model: a component by its weight, and then x = μ + L z with z standard normal.
 *
 * Each row has a random stream of its own, so any range of rows can be drawn by any thread. */
#include "base/random.h"
#include "gmm/score.h"

enum { CELLS_BETWEEN_CHECKS = 4096 };

static size_t draw_component(const fitd_gmm_scorer *scorer, random_stream *stream)
{
    size_t low = 0, high = scorer->mixture.model.components - 1;
    double mark = random_uniform(stream) * scorer->cumulative[high];
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (scorer->cumulative[middle] > mark)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void draw_row(const mixture *self, size_t k, random_stream *stream, double *row)
{
    size_t d = self->model.columns, stride = model_variance_stride(&self->model);
    const double *root = mixture_root(self, k);
    for (size_t j = 0; j < d; j++)
        row[j] = random_normal(stream);
    /* From the last column back, each z is read before its place is taken. */
    for (size_t i = d; i-- > 0;) {
        double sum = row[i] / root[i * stride];
        for (size_t j = 0; stride > 1 && j < i; j++)
            sum += root[i * d + j] * row[j];
        row[i] = model_mean(&self->model, k)[i] + sum;
    }
}

fitd_status fitd_gmm_sample(fitd_run *run, const fitd_gmm_scorer *scorer, uint64_t seed, size_t begin, size_t end,
                            double *rows, int32_t *labels)
{
    size_t d = scorer->mixture.model.columns, unchecked = 0;
    for (size_t row = begin; row < end; row++) {
        random_stream stream = random_open(seed, row, 0);
        size_t k = draw_component(scorer, &stream);
        draw_row(&scorer->mixture, k, &stream, rows + (row - begin) * d);
        if (labels)
            labels[row - begin] = (int32_t)k;
        unchecked = unchecked > CELLS_BETWEEN_CHECKS ? 0 : unchecked + d;
        if (unchecked == 0 && fitd_check(run) != FITD_OK)
            return fitd_status_of(run);
    }
    return FITD_OK;
}
