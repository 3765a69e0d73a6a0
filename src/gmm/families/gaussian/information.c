/* The Fisher information of a mixture, with and without the rows' labels.
 *
 * Let a component have the directions B, with Bᵀ Σ⁻¹ B = I, and a point the coordinates z = Bᵀ Σ⁻¹ (x − μ). The scores
 * for the component's log weight, for moving its mean by B a, and for changing its covariance by B A Bᵀ, are
 *
 *     φ = (1,  zᵢ,  zᵢ zⱼ for j < i,  ½ (zᵢ² − 1)).
 *
 * With responsibilities r, labelled rows have the information C, a block E[r φ φᵀ] for each component. Unlabelled ones
 * have F = E[s sᵀ], where s is all the r φ in a row. EM moves by C⁻¹ g and Fisher scoring by F⁻¹ g, which is hundreds
 * of times as far where components overlap. The damped difference is
 *
 *     (1 + λ) (F + λ C)⁻¹ g − C⁻¹ g.
 *
 * Both means are taken over the same points, drawn from the model, so their noise cancels where nothing overlaps. A wide
 * model is covered only in the directions in which each component faces its neighbours, since those are the slow ones. */
#include "gmm/families/gaussian/information.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_cdf.h>

#include "base/linalg.h"
#include "base/random.h"
#include "base/reduce.h"
#include "gmm/families/gaussian/gaussian.h"

enum {
    POINTS_PER_FEATURE = 10,
    MIN_TILES = 3,
    MAX_SIZE = 400, /* features in all */
    PARTS = 2,      /* of the points, each with sums of its own */
    NEGLIGIBLE_BITS = 40,
};
/* The estimate serves until a weight has changed by this share, or a mean has moved by this many deviations. */
static const double STALE = 0.1;

static size_t size_of(const information *self)
{
    return self->at.model.components * self->features;
}

static size_t sums_size_of(const information *self)
{
    return size_of(self) * (size_of(self) + self->features);
}

static double *block_of(const information *self, double *sums, size_t k)
{
    return sums + size_of(self) * size_of(self) + k * self->features * self->features;
}

/* Sets the sizes for a number of directions, and says whether an estimate then takes at most `cycles`. */
static bool afford(information *self, const fitd_gmm *model, size_t directions, double cycles)
{
    self->directions = directions;
    self->features = 1 + directions + (self->diagonal ? directions : directions * (directions + 1) / 2);
    self->tiles = (size_t)fmax(MIN_TILES, ceil((double)(POINTS_PER_FEATURE * self->features) / TILE_ROWS));
    double k = (double)model->components, d = (double)model->columns, size = k * (double)self->features;
    double for_a_point = size * (size / 12 + 6) + k * d * d / 4 + 50 * d;
    return size <= MAX_SIZE && k * ((double)(self->tiles * TILE_ROWS) * for_a_point + 30 * d * d * d) <= cycles;
}

fitd_status information_make(fitd_run *run, const fitd_gmm *model, double cycles, information *self)
{
    size_t d = model->columns, components = model->components;
    *self = (information){.diagonal = fitd_gmm_axis_aligned(model->structure)};
    size_t fewer = self->diagonal ? 0 : components - 1 < d ? components - 1 : d;
    if (components == 1 || !afford(self, model, d, cycles))
        while (!afford(self, model, fewer, cycles) && fewer > 0)
            fewer--;
    if (self->directions == 0 ||
        mixture_make(run, &(fitd_gmm){.columns = d}, FITD_VVV, components, false, &self->at) != FITD_OK)
        return fitd_status_of(run);
    size_t size = size_of(self);
    self->bases = fitd_alloc(run, 2 * components * d * self->directions, sizeof(double));
    self->sums = fitd_alloc(run, sums_size_of(self), sizeof(double));
    self->factors = fitd_alloc(run, sums_size_of(self), sizeof(double));
    self->normals = fitd_alloc(run, d * self->tiles * TILE_ROWS, sizeof(double));
    self->work = fitd_alloc(run, 2 * size + 3 * d * d + 5 * d, sizeof(double));
    if (model_make(run, &self->at.model, FITD_VVV, components, &self->change) != FITD_OK)
        return fitd_status_of(run);
    self->duals = self->bases + components * d * self->directions;
    return FITD_OK;
}

static matrix_view directions_of(const information *self, const double *all, size_t k)
{
    size_t d = self->at.model.columns;
    return view_dense(all + k * d * self->directions, d, self->directions);
}

bool information_serves(const information *self, const fitd_gmm *model)
{
    for (size_t k = 0; self->known && k < model->components; k++)
        if (fabs(model->weights[k] / self->at.model.weights[k] - 1) > STALE ||
            gaussian_distance(&self->at, k, model_mean(model, k), self->work) > STALE * STALE)
            return false;
    return self->known;
}

/* Sets `lower` to a component's Cholesky factor. */
static void take_factor(const mixture *at, size_t k, double *lower)
{
    size_t d = at->model.columns;
    memcpy(lower, gaussian_cholesky(at, k), d * d * sizeof *lower);
    for (size_t j = 0; j < d; j++)
        lower[j * d + j] = 1 / lower[j * d + j];
}

/* The leading axes of the whitened ways to the other means, of which the nearest count most. */
static bool find_directions(information *self, size_t k)
{
    const fitd_gmm *model = &self->at.model;
    size_t d = model->columns;
    double *ways = self->work, *axes = ways + d * d, *lower = axes + d * d, *way = lower + d * d;
    memset(ways, 0, 2 * d * d * sizeof *ways);
    for (size_t other = 0; self->directions < d && other < model->components; other++) {
        double distance = 1 + gaussian_distance(&self->at, k, model_mean(model, other), way);
        linalg_add_square(1 / (distance * distance), view_dense(way, 1, d), view_dense(ways, d, d));
    }
    for (size_t j = 0; j < d; j++)
        axes[j * d + j] = 1;
    linalg_mirror(d, ways);
    if (self->directions < d && !linalg_eigen(d, ways, way, axes, way + d))
        return false;
    matrix_view leading = view_of(axes, d, self->directions, d);
    take_factor(&self->at, k, lower);
    linalg_product(view_dense(lower, d, d), false, leading, 0, directions_of(self, self->bases, k));
    linalg_invert_lower(d, lower);
    linalg_product(view_dense(lower, d, d), true, leading, 0, directions_of(self, self->duals, k));
    return true;
}

/* One thread's tile of points. */
typedef struct points {
    tile_space space;
    tile rows;
    double *cells, *spare; /* each a tile */
    double *lower, *coordinates, *scores;
} points;

static void place_points(const information *self, size_t index, points *own)
{
    size_t d = own->rows.columns, k = index / self->tiles;
    for (size_t i = 0; i < d * TILE_ROWS; i++)
        own->cells[i] = model_mean(&self->at.model, k)[i / TILE_ROWS];
    take_factor(&self->at, k, own->lower);
    linalg_product(view_dense(own->lower, d, d), false,
                   view_of(self->normals + index % self->tiles * TILE_ROWS, d, TILE_ROWS, self->tiles * TILE_ROWS), 1,
                   view_dense(own->cells, d, TILE_ROWS));
}

static void write_features(const information *self, const double *z, double scale, double *features)
{
    *features++ = scale;
    for (size_t i = 0; i < self->directions; i++) {
        double scaled = *features++ = scale * z[i];
        for (size_t j = 0; !self->diagonal && j < i; j++)
            *features++ = scaled * z[j];
        *features++ = (scaled * z[i] - scale) / 2;
    }
}

/* Every component gives as many points, so each point counts in proportion to 1 / Σ (r / π). */
static void add_points(const information *self, points *own, double *sums)
{
    const fitd_gmm *model = &self->at.model;
    size_t size = size_of(self), m = self->features, q = self->directions;
    double crowding[TILE_ROWS] = {0};
    for (size_t at = 0; at < model->components * TILE_ROWS; at++)
        crowding[at % TILE_ROWS] += own->space.log_joint[at] / model->weights[at / TILE_ROWS];
    for (size_t k = 0; k < model->components; k++) {
        const double *responsibilities = own->space.log_joint + k * TILE_ROWS;
        double *scores = own->scores + k * m;
        own->space.kernels->centre(own->rows, model_mean(model, k), own->spare);
        linalg_product(view_dense(own->spare, model->columns, TILE_ROWS), true, directions_of(self, self->duals, k), 0,
                       view_dense(own->coordinates, TILE_ROWS, q));
        for (size_t row = 0; row < TILE_ROWS; row++)
            write_features(self, own->coordinates + row * q, sqrt(responsibilities[row] / crowding[row]),
                           scores + row * size);
        linalg_add_square(1 / (double)(self->tiles * TILE_ROWS), view_of(scores, TILE_ROWS, m, size),
                          view_dense(block_of(self, sums, k), m, m));
        for (size_t row = 0; row < TILE_ROWS; row++) {
            double root = sqrt(responsibilities[row]);
            for (size_t i = 0; i < m; i++)
                scores[row * size + i] *= root;
        }
    }
    linalg_add_square(1 / (double)(self->tiles * TILE_ROWS), view_dense(own->scores, TILE_ROWS, size),
                      view_dense(sums, size, size));
}

static fitd_status sum_part(fitd_run *run, void *context, size_t part, void *space, double *sums)
{
    const information *self = context;
    size_t d = self->at.model.columns, components = self->at.model.components;
    points own = {.space = mixture_space_in(&self->at, space)};
    for (scratch block = {0}; scratch_next(run, &block);) {
        own.cells = scratch_doubles(&block, d * TILE_ROWS);
        own.spare = scratch_doubles(&block, d * TILE_ROWS);
        own.coordinates = scratch_doubles(&block, d * TILE_ROWS);
        own.scores = scratch_doubles(&block, size_of(self) * TILE_ROWS);
        own.lower = scratch_doubles(&block, d * d);
    }
    own.rows = (tile){.cells = own.cells, .rows = TILE_ROWS, .columns = d};
    for (size_t index = part; index < components * self->tiles && !fitd_failed(run); index += PARTS) {
        place_points(self, index, &own);
        mixture_log_joint(run, &self->at, own.rows, NULL, &own.space);
        own.space.kernels->normalise(own.space.log_joint, TILE_ROWS, components, NULL, NEGLIGIBLE_BITS, NULL,
                                     &(row_totals){0});
        add_points(self, &own, sums);
    }
    return fitd_status_of(run);
}

/* A Latin hypercube: each column holds evenly spaced quantiles, in an order of its own. */
static void draw_normals(fitd_run *run, const information *self)
{
    size_t count = self->tiles * TILE_ROWS, *order = fitd_alloc(run, count, sizeof *order);
    random_stream stream = random_open(0, 0, 0);
    for (size_t i = 0; i < count; i++)
        self->normals[i] = gsl_cdf_ugaussian_Pinv(((double)i + 0.5) / (double)count);
    for (size_t j = 1; order && j < self->at.model.columns; j++) {
        random_permutation(&stream, count, order);
        for (size_t i = 0; i < count; i++)
            self->normals[j * count + i] = self->normals[order[i]];
    }
    fitd_free(order);
}

void information_estimate(fitd_run *run, const fitd_gmm *model, information *self)
{
    if (!self->known)
        draw_normals(run, self);
    model_assign(&self->at.model, model);
    self->damping = NAN;
    self->known = !fitd_failed(run) && mixture_prepare(run, &self->at);
    for (size_t k = 0; self->known && k < model->components; k++)
        self->known = fitd_check(run) == FITD_OK && find_directions(self, k);
    reduction parts = {PARTS, sums_size_of(self), mixture_space_bytes(&self->at), sum_part, .context = self};
    self->known = self->known && reduce(run, &parts, self->sums) == FITD_OK;
}

/* The gradient by one component's features, from self->change. */
static void to_features(const information *self, size_t k, double *features)
{
    const fitd_gmm *gradient = &self->change;
    size_t d = gradient->columns, q = self->directions;
    double *half = self->work + 2 * size_of(self), *by_covariance = half + d * q, *by_mean = by_covariance + q * q;
    matrix_view basis = directions_of(self, self->bases, k);
    linalg_product(view_dense(model_covariance(gradient, k), d, d), false, basis, 0, view_dense(half, d, q));
    linalg_product(basis, true, view_dense(half, d, q), 0, view_dense(by_covariance, q, q));
    linalg_product(basis, true, view_dense(model_mean(gradient, k), d, 1), 0, view_dense(by_mean, q, 1));
    *features++ = gradient->weights[k] * self->at.model.weights[k];
    for (size_t i = 0; i < q; i++) {
        *features++ = by_mean[i];
        for (size_t j = 0; !self->diagonal && j < i; j++)
            *features++ = 2 * by_covariance[i * q + j];
        *features++ = by_covariance[i * q + i];
    }
}

/* The change of one component's parameters, into self->change. */
static void from_features(const information *self, size_t k, const double *features)
{
    const fitd_gmm *change = &self->change;
    size_t d = change->columns, q = self->directions;
    double *half = self->work + 2 * size_of(self), *of_covariance = half + d * q, *of_mean = of_covariance + q * q;
    matrix_view basis = directions_of(self, self->bases, k);
    change->weights[k] = *features++ * self->at.model.weights[k];
    for (size_t i = 0; i < q; i++) {
        of_mean[i] = *features++;
        for (size_t j = 0; j <= i; j++)
            of_covariance[i * q + j] = of_covariance[j * q + i] = j == i || !self->diagonal ? *features++ : 0;
    }
    linalg_product(basis, false, view_dense(of_mean, q, 1), 0, view_dense(model_mean(change, k), d, 1));
    double *turned = of_mean + q;
    for (size_t i = 0; i < d * q; i++)
        turned[i % q * d + i / q] = basis.values[i];
    linalg_product(view_dense(of_covariance, q, q), false, view_dense(turned, q, d), 0, view_dense(half, q, d));
    linalg_product(basis, false, view_dense(half, q, d), 0, view_dense(model_covariance(change, k), d, d));
    linalg_mirror(d, model_covariance(change, k));
}

/* Factorises F + λ C and the blocks of C, unless that is done. */
static bool factorise(information *self, double damping)
{
    if (damping == self->damping)
        return true;
    size_t size = size_of(self), m = self->features;
    bool valid = true;
    memcpy(self->factors, self->sums, sums_size_of(self) * sizeof(double));
    for (size_t k = 0; k < self->at.model.components; k++) {
        double *block = block_of(self, self->factors, k);
        for (size_t i = 0; i < m; i++)
            linalg_add_scaled(i + 1, damping, block + i * m, self->factors + (k * m + i) * size + k * m);
        valid = valid && linalg_cholesky(m, block);
    }
    valid = valid && linalg_cholesky(size, self->factors);
    self->damping = valid ? damping : NAN;
    return valid;
}

bool information_extra_step(information *self, double damping, fitd_gmm *gradient)
{
    if (!factorise(self, damping))
        return false;
    size_t size = size_of(self), m = self->features;
    double *scoring = self->work, *plain = scoring + size;
    model_assign(&self->change, gradient);
    for (size_t k = 0; k < gradient->components; k++) {
        to_features(self, k, scoring + k * m);
        linalg_solve_factored(m, block_of(self, self->factors, k),
                              memcpy(plain + k * m, scoring + k * m, m * sizeof *plain));
    }
    linalg_solve_factored(size, self->factors, scoring);
    for (size_t i = 0; i < size; i++)
        scoring[i] = (1 + damping) * scoring[i] - plain[i];
    for (size_t k = 0; k < gradient->components; k++)
        from_features(self, k, scoring + k * m);
    model_assign(gradient, &self->change);
    return true;
}
