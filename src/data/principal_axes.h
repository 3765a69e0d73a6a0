/* The few directions in which a wide table varies most. */
#ifndef DATA_PRINCIPAL_AXES_H
#define DATA_PRINCIPAL_AXES_H

#include "base/linalg.h"
#include "base/run.h"

/* About the leading principal axes of centred rows, as the orthonormal rows of `axes`, and the rows' sum of squares along
 * each, largest first. There must be fewer axes than columns. One beyond the rows' rank is 0. */
fitd_status principal_axes(fitd_run *run, matrix_view rows, matrix_view axes, double *squares);

#endif
