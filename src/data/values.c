/* Reading a column's tally.
 *
 * A value that several rows share stands for an interval, which reaches halfway to its neighbours. */
#include "data/values.h"

#include <float.h>

#include <math.h>
#include <string.h>

#include <gsl/gsl_statistics_double.h>

/* Values closer than this, relative to their size, differ only by the rounding of some arithmetic. */
static const double SAME_VALUE = 4 * DBL_EPSILON;

/* A column is coarse if this share of its rows hold a value that at least this many rows do. Two may be chance. */
static const double MOSTLY = 0.75, REPEATED = 3;
/* A ratio of two neighbouring gaps that no choice of bins gives. */
static const double ABRUPT = 5;
static const double HEAP = 15, HEAP_AT_EXTREME = 2.5; /* times the neighbours' rows */
static const double HEAP_SHARE = 0.1;                 /* of the rows */
static const double UNEVEN =
    0.05; /* the mean of |log(width / step)|. A lattice with a few gaps in its tails has less */

/* The central 95% of a log-normal column span a factor of 10 if σ is 0.59, and the logarithm then gains 0.26 a row. */
static const double LOG_SPAN = 10, LOG_TAIL = 0.025, LOG_GAIN = 0.1;

/* Lists the values that at least `least` rows hold, with the gaps between them, and returns their count. */
static size_t list_values(const value_tally *tally, double least, double *values, double *gaps)
{
    size_t count = 0;
    for (size_t i = 0; i < tally->count; i++) {
        if (tally->rows[i] < least ||
            (count && tally->values[i] - values[count - 1] <= SAME_VALUE * fabs(values[count - 1])))
            continue;
        if (count)
            gaps[count - 1] = tally->values[i] - values[count - 1];
        values[count++] = tally->values[i];
    }
    return count;
}

static double median_of(double *values, size_t count)
{
    return gsl_stats_select(values, 1, count, (count - 1) / 2);
}

double values_width(const value_facts *self, double value)
{
    size_t low = 0, high = self->lattice_count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (self->lattice[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return self->lattice[self->lattice_count + low];
}

/* Rare values are not neighbours, or one cell that was filled in with a mean would make the column seem finer. */
static fitd_status measure_lattice(fitd_run *run, const value_tally *tally, double total, value_facts *self)
{
    double *gaps = tally->work + tally->count, spread = 0;
    size_t count = list_values(tally, self->distinct <= FEW_VALUES ? 0 : REPEATED, tally->work, gaps);
    if (count <= REPEATED && count < self->distinct) /* point masses beside a continuous rest */
        return FITD_OK;
    self->lattice = fitd_alloc(run, 2 * count, sizeof(double));
    if (!self->lattice)
        return fitd_status_of(run);
    self->lattice_count = count;
    memcpy(self->lattice, tally->work, count * sizeof(double));
    for (size_t i = 0; i < count; i++) {
        double left = gaps[i ? i - 1 : 0], right = gaps[i + 1 < count ? i : i - 1], nearer = fmin(left, right);
        self->lattice[count + i] = fmax(left, right) > ABRUPT * nearer ? nearer : (left + right) / 2;
    }
    self->step = median_of(memcpy(gaps, self->lattice + count, count * sizeof *gaps), count);
    self->mean_log_width = 0;
    for (size_t i = 0; i < tally->count; i++) {
        double log_width = log(values_width(self, tally->values[i]));
        self->mean_log_width += tally->rows[i] / total * log_width;
        spread += tally->rows[i] / total * fabs(log_width - log(self->step));
    }
    self->is_uneven = spread > UNEVEN;
    return FITD_OK;
}

/* Instruments clip at the extremes, where a smooth density has its fewest rows. Elsewhere a heap must be far higher and large, since
 * people round to favourite values, and a sharp peak is still part of its group. The neighbours' count may be low by
 * chance, so it is raised by its standard deviation and 1. */
static bool is_point_mass(const value_tally *tally, size_t i, double total)
{
    double neighbours = fmax(i ? tally->rows[i - 1] : 0, i + 1 < tally->count ? tally->rows[i + 1] : 0);
    bool is_extreme = i == 0 || i + 1 == tally->count;
    return tally->rows[i] >= (is_extreme ? HEAP_AT_EXTREME : HEAP) * (neighbours + sqrt(neighbours) + 1) &&
           (is_extreme || tally->rows[i] >= HEAP_SHARE * total);
}

/* Twice a Gaussian's log-likelihood for each row, but for a constant, over the positive values or their logarithms. */
static double gaussian_fit(const value_tally *tally, size_t first, double total, bool logged)
{
    double *x = tally->work, mean = 0, variance = 0;
    for (size_t i = first; i < tally->count; i++) {
        x[i] = logged ? log(tally->values[i]) : tally->values[i];
        mean += tally->rows[i] / total * x[i];
    }
    for (size_t i = first; i < tally->count; i++)
        variance += tally->rows[i] / total * (x[i] - mean) * (x[i] - mean);
    return -log(variance) - (logged ? 2 * mean : 0);
}

static bool wants_log(const value_tally *tally, double total)
{
    if (tally->values[0] < 0)
        return false;
    size_t first = tally->values[0] == 0, low = first, high = tally->count - 1;
    total -= first ? tally->rows[0] : 0;
    for (double below = tally->rows[low]; below < LOG_TAIL * total;)
        below += tally->rows[++low];
    for (double above = tally->rows[high]; above < LOG_TAIL * total;)
        above += tally->rows[--high];
    return tally->values[high] >= LOG_SPAN * tally->values[low] &&
           gaussian_fit(tally, first, total, true) - gaussian_fit(tally, first, total, false) > 2 * LOG_GAIN;
}

fitd_status values_study(fitd_run *run, const value_tally *tally, value_facts *self)
{
    double *gaps = tally->work + tally->count, total = 0, repeated = 0, most = 0;
    *self = (value_facts){.distinct = list_values(tally, 0, tally->work, gaps)};
    if (self->distinct == 1)
        return FITD_OK;
    self->step = gsl_stats_min(gaps, 1, self->distinct - 1);
    self->mean_log_width = log(self->step);
    self->extent = (double)(self->distinct - 1) * median_of(gaps, self->distinct - 1);
    for (size_t i = 0; i < tally->count; i++) {
        total += tally->rows[i];
        repeated += tally->rows[i] >= REPEATED ? tally->rows[i] : 0;

        most = fmax(most, tally->rows[i]);
        self->has_ties |= tally->rows[i] >= 2;
    }
    for (size_t i = 0; i < tally->count && self->distinct > FEW_VALUES && self->point_mass_count < MAX_POINT_MASSES;
         i++)

    {
        if (!is_point_mass(tally, i, total))
            continue;
        self->point_masses[self->point_mass_count++] = tally->values[i];
        self->point_mass_share += tally->rows[i] / total;
    }

    self->commonest_share = most / total;
    self->wants_log = self->distinct > MANY_VALUES && wants_log(tally, total);
    return repeated >= MOSTLY * total ? measure_lattice(run, tally, total, self) : FITD_OK;
}
