/* One plain step of EM: an update from the last pass's sums alone, and then a new pass. */
#include "gmm/em/step.h"

#include <math.h>

static const double EMPTY_ROWS = 1e-10; /* a component with less than this of an average row has none */
static const double FAR_SHIFT = 1e6;    /* a mean that moves √this many deviations costs six digits of the variance */
static const double FLOAT32_FAR_SHIFT = 1e2; /* and floats can spare two */

double step_cost(const row_source *source, const fitd_gmm *model)
{
    double completing = source_has_missing(source) && !fitd_gmm_axis_aligned(model->structure) ? 3 : 1;
    return completing * mixture_pass_cost(model, source->count) + mixture_update_cost(model);
}

fitd_status step_point_make(fitd_run *run, const em_rules *rules, const fitd_gmm *like, em_point *point)
{
    mixture_make(run, like, like->structure, like->components, source_has_missing(rules->source), &point->mixture);
    return statistics_make(run, like, &point->statistics);
}

void step_point_assign(em_point *target, const em_point *source)
{
    mixture_assign(&target->mixture, &source->mixture);
    statistics_assign(&target->statistics, &source->statistics);
}

fitd_status step_pass_space_make(fitd_run *run, const em_rules *rules, const mixture *like, em_space *space)
{
    *space = (em_space){0};
    if (rules->float32)
        float32_make(run, &like->model, rules->is_sorted ? rules->source->count : 0, &space->float32);
    space->tile = fitd_alloc(run, pass_space_bytes(like, rules->float32 ? &space->float32 : NULL), 1);
    return fitd_status_of(run);
}

fitd_status step_space_make(fitd_run *run, const em_rules *rules, const em_point *like, em_space *space)
{
    const fitd_gmm *model = &like->mixture.model;
    step_pass_space_make(run, rules, &like->mixture, space);
    space->work = fitd_alloc(run, mixture_work_size(model), sizeof(double));
    step_point_make(run, rules, model, &space->step);
    model_make(run, model, model_unconstrained(model->structure), model->components, &space->moments);
    return model_make(run, model, FITD_VVI, model->components, &space->centres);
}

bool e_step(fitd_run *run, const em_rules *rules, em_space *space, em_point *point)
{
    pass_request request = {&point->mixture, &point->mixture.model, rules->float32 ? &space->float32 : NULL,
                            .space = space->tile};
    return source_reduce(run, rules->source, &request, &point->statistics) == FITD_OK &&
           isfinite(step_objective(point));
}

em_stop m_step(fitd_run *run, const em_rules *rules, em_space *space, const em_point *from, mixture *next,
               statistics *spare)
{
    fitd_gmm *moments = &space->moments;
    mixture_moments(from->statistics.sums, &from->mixture.model, moments);
    for (size_t k = 0; k < moments->components; k++)
        if (!(moments->weights[k] * (double)rules->source->count > EMPTY_ROWS))
            return EM_EMPTIED;
    double far = from->statistics.error > 0 ? FLOAT32_FAR_SHIFT : FAR_SHIFT;
    if (mixture_is_far_from_centres(&rules->m_step, moments, &from->mixture.model, far)) {
        model_assign(&space->centres, moments);
        if (source_reduce(run, rules->source,
                          &(pass_request){&from->mixture, &space->centres, NULL, .space = space->tile},
                          spare) != FITD_OK)
            return EM_FAILED;
        mixture_moments(spare->sums, &space->centres, moments);
    }
    return mixture_maximise(run, &rules->m_step, moments, &from->mixture, next, space->work) ? EM_RUNNING : EM_FAILED;
}

em_stop step_take(fitd_run *run, const em_rules *rules, em_space *space, const em_point *from, em_point *to)
{
    em_stop stop = m_step(run, rules, space, from, &to->mixture, &to->statistics);
    return stop == EM_RUNNING && !e_step(run, rules, space, to) ? EM_FAILED : stop;
}
