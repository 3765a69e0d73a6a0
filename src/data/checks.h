/* Checking what both models take beside a table: a weight and a label for each row. Errors name the row. */
#ifndef DATA_CHECKS_H
#define DATA_CHECKS_H

#include "base/run.h"

/* Fails, naming `field`, unless every weight is finite and not negative. NULL stands for weights of 1. Sets `*total`. */
fitd_status check_row_weights(fitd_run *run, const double *weights, size_t rows, const char *field, double *total);

/* Fails, naming `field`, unless every label is a class from 0, or −1 for none. NULL is allowed. */
fitd_status check_row_labels(fitd_run *run, const int32_t *labels, size_t rows, size_t classes, const char *field);

#endif
