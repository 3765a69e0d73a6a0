/* A mixture as the product of its blocks. */
#include "gmm/families/mixture.h"

#include <math.h>
#include <string.h>

/* The families of a model's blocks, in the order of their columns and sums, and then NULL. */
static const family *const *families_of(const fitd_gmm *model)
{
    static const family *const LISTS[2][2][3] = {{{&GAUSSIAN_FAMILY}, {&GAUSSIAN_FAMILY, &CATEGORICAL_FAMILY}},
                                                 {{&STUDENT_FAMILY}, {&STUDENT_FAMILY, &CATEGORICAL_FAMILY}}};
    return LISTS[model->heavy_tails][model->categories > 0] + (model->columns == 0);
}

#define for_each_family(each, model) for (const family *const *(each) = families_of(model); *(each); (each)++)

fitd_status mixture_make(fitd_run *run, const fitd_gmm *like, fitd_gmm_structure structure, size_t components,
                         bool for_missing, mixture *self)
{
    *self = (mixture){.for_missing = for_missing};
    if (model_make(run, like, structure, components, &self->model) != FITD_OK)
        return fitd_status_of(run);
    size_t doubles = components;
    for_each_family (each, &self->model)
        doubles += (*each)->factors_size(self);
    self->bytes = doubles * sizeof(double) + components * sizeof(bool);
    self->offsets = fitd_alloc_zero(run, self->bytes, 1);
    if (!self->offsets)
        return fitd_status_of(run);
    double *next = self->offsets + components;
    for_each_family (each, &self->model) {
        self->factors[(*each)->kind] = next;
        next += (*each)->factors_size(self);
    }
    self->floored = (bool *)next;
    return FITD_OK;
}

fitd_status mixture_of(fitd_run *run, const fitd_gmm *model, bool for_missing, mixture *self)
{
    fitd_gmm plain = *model;
    plain.pooling = FITD_UNPOOLED;
    if (mixture_make(run, &plain, model->structure, model->components, for_missing, self) != FITD_OK)
        return fitd_status_of(run);
    model_assign(&self->model, model);
    if (!mixture_prepare(run, self))
        return fitd_fail(run, FITD_UNUSABLE, "model", "a covariance of the model is not positive definite");
    return FITD_OK;
}

void mixture_assign(mixture *target, const mixture *source)
{
    model_assign(&target->model, &source->model);

    target->prior = source->prior;
    target->log_prior = source->log_prior;
    memcpy(target->offsets, source->offsets, source->bytes);
}

bool mixture_prepare(fitd_run *run, mixture *self)
{
    self->log_prior = 0;
    for (size_t k = 0; k < self->model.components; k++)
        self->offsets[k] = log(self->model.weights[k]);
    for_each_family (each, &self->model)
        if (!(*each)->prepare(run, self))
            return false;
    return true;
}

bool mixture_any_floored(const mixture *self)
{
    return memchr(self->floored, true, self->model.components) != NULL;
}

size_t mixture_sums_size(const fitd_gmm *model)
{
    size_t size = 0;
    for_each_family (each, model)
        size += (*each)->sums_size(model);
    return size;
}

size_t mixture_work_size(const fitd_gmm *model)
{
    size_t size = 0;
    for_each_family (each, model)
        size += (*each)->work_size(model);
    return size;
}

double mixture_pass_cost(const fitd_gmm *model, size_t rows)
{
    double cycles = 0;
    for_each_family (each, model)
        cycles += (*each)->row_cost(model);
    return (double)rows * (double)model->components * cycles;
}

double mixture_update_cost(const fitd_gmm *model)
{
    double cycles = 0;
    for_each_family (each, model)
        cycles += (*each)->update_cost(model);
    return (double)model->components * cycles;
}

static tile_space carve_space(const mixture *self, scratch *block)
{
    tile_space space = {mixture_kernels_chosen(), scratch_doubles(block, self->model.components * TILE_ROWS), {NULL}};
    for_each_family (each, &self->model)
        space.own[(*each)->kind] = (*each)->carve_space(self, block);
    return space;
}

size_t mixture_space_bytes(const mixture *self)
{
    scratch measure = {0};
    carve_space(self, &measure);
    return measure.used;
}

tile_space mixture_space_in(const mixture *self, void *block)
{
    return carve_space(self, &(scratch){.block = block});
}

void mixture_log_joint(fitd_run *run, const mixture *self, tile rows, const int32_t *labels, tile_space *space)
{
    for_each_family (each, &self->model)
        (*each)->log_joint(run, self, rows, space);
    for (size_t row = 0; labels && row < rows.rows; row++)
        for (size_t k = 0; labels[row] >= 0 && k < self->model.components; k++)
            if (k != (size_t)labels[row])
                space->log_joint[k * TILE_ROWS + row] = -INFINITY;
}

void mixture_add_sums(fitd_run *run, const mixture *self, tile rows, const fitd_gmm *centres, tile_space *space,
                      double *sums)
{
    for_each_family (each, &self->model) {
        (*each)->add_sums(run, self, rows, centres, space, sums);
        sums += (*each)->sums_size(&self->model);
    }
}

void mixture_moments(const double *sums, const fitd_gmm *centres, fitd_gmm *moments)
{
    for_each_family (each, moments) {
        (*each)->moments(sums, centres, moments);
        sums += (*each)->sums_size(moments);
    }
}

fitd_status mixture_partition_moments(fitd_run *run, const tiles *rows, const int32_t *labels, const fitd_gmm *whole,
                                      fitd_gmm *moments)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    for_each_family (each, moments)
        if ((*each)->partition_moments(&scope, rows, labels, whole, moments) != FITD_OK)
            break;
    return fitd_scope_close(&scope, fitd_status_of(&scope));
}

bool mixture_is_far_from_centres(const m_step_rules *rules, const fitd_gmm *moments, const fitd_gmm *centres,
                                 double ratio)
{
    for_each_family (each, moments)
        if ((*each)->is_far_from_centres && (*each)->is_far_from_centres(rules, moments, centres, ratio))
            return true;
    return false;
}

bool mixture_maximise(fitd_run *run, const m_step_rules *rules, const fitd_gmm *moments, const mixture *previous,
                      mixture *next, double *work)
{

    model_assign(&next->model, moments);
    next->prior = next->model.pooling ? &rules->prior : NULL;
    for_each_family (each, &next->model)
        if (!(*each)->maximise(run, rules, moments, previous, next, work))
            return false;
    return mixture_prepare(run, next);
}

void mixture_measure_path(em_path *path, double *work)
{
    for (size_t k = 0; k < path->first->components; k++) {
        double weight = path->first->weights[k];
        em_path_add(path, path->zeroth->weights[k], weight, path->second->weights[k], 1 / sqrt(weight));
        for_each_family (each, path->first)
            (*each)->measure_path(path, k, work);
    }
}

void mixture_gradient(fitd_run *run, const fitd_gmm *at, const fitd_gmm *change, double rows, fitd_gmm *gradient,
                      double *work)
{
    for (size_t k = 0; k < at->components && fitd_check(run) == FITD_OK; k++) {
        gradient->weights[k] = rows * change->weights[k] / at->weights[k];
        for_each_family (each, at)
            (*each)->gradient(at, change, k, rows, gradient, work);
    }
}

double mixture_log_volume(const m_step_rules *rules, const fitd_gmm *whole, const fitd_gmm *parts, size_t component,
                          double rows, double *work)
{
    double sum = 0;
    for_each_family (each, whole)
        sum += (*each)->log_volume(rules, whole, parts, component, rows, work);
    return sum;
}

/* The weights are integrated out under a flat prior. Each of the K! orders of the components is as good as this one. */
double mixture_log_evidence(const mixture *self, const double *sums)
{
    double components = (double)self->model.components, rows = self->prior->rows;
    double sum = log_gamma(components) + log_gamma(components + 1) - log_gamma(rows + components);
    for (const double *weight = self->model.weights; weight < self->model.weights + self->model.components; weight++)
        sum += log_gamma(*weight * rows + 1) - *weight * rows * log(*weight);
    for_each_family (each, &self->model) {
        sum += (*each)->log_evidence(self, sums);
        sums += (*each)->sums_size(&self->model);
    }
    return self->prior->unit * sum;
}

void mixture_draw(const mixture *self, size_t component, random_stream *stream, double *row)
{
    for_each_family (each, &self->model)
        (*each)->draw(self, component, stream, row);
}

void mixture_distances(fitd_run *run, const mixture *self, tile rows, tile_space *space, double *halves)
{
    if (self->model.columns > 0)
        families_of(&self->model)[0]->distances(run, self, rows, space, halves);
    else
        memset(halves, 0, self->model.components * TILE_ROWS * sizeof *halves);
}

void mixture_impute(fitd_run *run, const mixture *self, size_t component, tile rows, tile_space *space, double *means,
                    double *variances)
{
    for_each_family (each, &self->model)
        if ((*each)->impute)
            (*each)->impute(run, self, component, rows, space, means, variances);
}
