/* One plain step of EM: an update from the last pass's sums alone, and then a new pass. */
#include "gmm/em/step.h"

#include <math.h>
#include <string.h>

static const double EMPTY_ROWS = 1e-10; /* a component with less than this of an average row has none */
static const double FAR_SHIFT = 1e6;    /* a mean that moves √this many deviations costs six digits of the variance */
static const double ROUGH_FAR_SHIFT = 1e2; /* and floats can spare two */

double step_cost(const gmm_rows *rows, fitd_gmm_structure structure, size_t components)
{
    bool diagonal = fitd_gmm_axis_aligned(structure);
    structure_letters letters = model_letters(structure);
    double d = (double)rows->columns, update = diagonal ? 200 + 20 * d : 500 * d + d * d * d / 4;
    if (!diagonal && letters.shape != letters.orientation)
        update += 300 * d * d + 6 * d * d * d;
    double holes = rows_have_holes(rows) && !diagonal ? 3 : 1;
    return holes * pass_cost(rows->count, rows->columns, components, diagonal) + (double)components * update;
}

fitd_status step_point_make(fitd_run *run, const gmm_rows *rows, fitd_gmm_structure structure, size_t components,
                            em_point *point)
{
    if (mixture_make(run, structure, components, rows->columns, rows_have_holes(rows), &point->mixture) != FITD_OK)
        return fitd_status_of(run);
    return statistics_make(run, &point->mixture.model, &point->statistics);
}

void step_point_assign(em_point *target, const em_point *source)
{
    mixture_assign(&target->mixture, &source->mixture);
    statistics_assign(&target->statistics, &source->statistics);
}

fitd_status step_space_make(fitd_run *run, const em_rules *rules, const em_point *like, em_space *space)
{
    const gmm_rows *rows = rules->rows;
    const fitd_gmm *model = &like->mixture.model;
    step_point_make(run, rows, model->structure, model->components, &space->step);
    if (rules->method == EM_SQUAREM) {
        step_point_make(run, rows, model->structure, model->components, &space->leap);
        mixture_make(run, model->structure, model->components, model->columns, rows_have_holes(rows), &space->second);
    }
    model_make(run, model_unconstrained(model->structure), model->components, model->columns, &space->moments);
    space->work = fitd_alloc(run, maximise_work_size(model), sizeof(double));
    size_t bytes = expect_bytes(&like->mixture);
    if (rules->rough && rough_make(run, model, &space->rough) == FITD_OK && rough_bytes(&space->rough) > bytes)
        bytes = rough_bytes(&space->rough);
    space->tile = fitd_alloc(run, bytes, 1);
    return fitd_status_of(run);
}

bool step_measure(fitd_run *run, const em_rules *rules, em_space *space, em_point *point)
{
    const mixture *own = &point->mixture;
    if (rules->rough && pass_roughly(run, rules->rows, own, &space->rough, space->tile, &point->statistics))
        return true;
    return pass_over(run, rules->rows, own, own->model.means, space->tile, &point->statistics) == FITD_OK &&
           isfinite(point->statistics.totals.log_likelihood);
}

static bool shifted_far(const fitd_gmm *moments, const double *centres, const double *floor, double far)
{
    for (size_t k = 0; k < moments->components; k++) {
        for (size_t j = 0; j < moments->columns; j++) {
            double shift = model_mean(moments, k)[j] - centres[k * moments->columns + j];
            if (shift * shift > far * model_variance(moments, k, j) && shift * shift > far * floor[j])
                return true;
        }
    }
    return false;
}

em_state step_update(fitd_run *run, const em_rules *rules, em_space *space, const em_point *from, mixture *next,
                     statistics *spare)
{
    fitd_gmm *moments = &space->moments;
    double smallest = statistics_moments(&from->statistics, from->mixture.model.means, moments);
    if (!(smallest * (double)rules->rows->count > EMPTY_ROWS))
        return EM_EMPTIED;
    double far = from->statistics.error > 0 ? ROUGH_FAR_SHIFT : FAR_SHIFT;
    if (shifted_far(moments, from->mixture.model.means, rules->maximise.floor, far)) {
        double *centres = memcpy(space->work, moments->means, moments->components * moments->columns * sizeof(double));
        if (pass_over(run, rules->rows, &from->mixture, centres, space->tile, spare) != FITD_OK)
            return EM_STOPPED;
        statistics_moments(spare, centres, moments);
    }
    return maximise(run, &rules->maximise, moments, &from->mixture, next, space->work) ? EM_MOVING : EM_STOPPED;
}

em_state step_take(fitd_run *run, const em_rules *rules, em_space *space, const em_point *from, em_point *to)
{
    em_state state = step_update(run, rules, space, from, &to->mixture, &to->statistics);
    return state == EM_MOVING && !step_measure(run, rules, space, to) ? EM_STOPPED : state;
}
