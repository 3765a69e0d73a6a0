/* Drawing rows from a model: a component by its weight, and then a row from that.
 *
 * Each row has a random stream of its own, so any range of rows can be drawn by any thread. */

#include "gmm/use/predict.h"

enum { CELLS_BETWEEN_CHECKS = 4096 };

fitd_status fitd_gmm_sample(fitd_run *run, const fitd_gmm_scorer *scorer, uint64_t seed, size_t begin, size_t end,
                            double *rows, int32_t *labels)
{
    const fitd_gmm *model = &scorer->mixture.model;
    size_t d = fitd_gmm_table_columns(model), between_checks = CELLS_BETWEEN_CHECKS / d + 1;
    double *cells = fitd_alloc(run, model->columns + model->categories + encode_work_size(model), sizeof *cells);
    for (size_t i = 0; cells && i < end - begin && (i % between_checks || fitd_check(run) == FITD_OK); i++) {
        random_stream stream = random_open(seed, begin + i, 0);
        size_t k = random_choice(&stream, model->components, scorer->cumulative);
        mixture_draw(&scorer->mixture, k, &stream, model->about ? cells : rows + i * d);
        if (model->about)
            decode_row(model, cells, &stream, rows + i * d, cells + model->columns + model->categories);
        if (labels)
            labels[i] = (int32_t)k;
    }
    fitd_free(cells);
    return fitd_status_of(run);
}
