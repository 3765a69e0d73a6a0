/* Drawing rows from a model: a component by its weight, and then a row from that.
 *
 * Each row has a random stream of its own, so any range of rows can be drawn by any thread. */
#include "base/random.h"
#include "gmm/predict.h"

enum { CELLS_BETWEEN_CHECKS = 4096 };

fitd_status fitd_gmm_sample(fitd_run *run, const fitd_gmm_scorer *scorer, uint64_t seed, size_t begin, size_t end,
                            double *rows, int32_t *labels)
{
    size_t d = scorer->mixture.model.columns, unchecked = 0;
    for (size_t row = begin; row < end; row++) {
        random_stream stream = random_open(seed, row, 0);
        size_t k = random_choice(&stream, scorer->mixture.model.components, scorer->cumulative);
        mixture_draw(&scorer->mixture, k, &stream, rows + (row - begin) * d);
        if (labels)
            labels[row - begin] = (int32_t)k;
        unchecked = unchecked > CELLS_BETWEEN_CHECKS ? 0 : unchecked + d;
        if (unchecked == 0 && fitd_check(run) != FITD_OK)
            return fitd_status_of(run);
    }
    return FITD_OK;
}
