/* Checking that the options of a fit go together, and with the table. */
#ifndef GMM_OPTIONS_H
#define GMM_OPTIONS_H

#include "fitd/gmm.h"

fitd_status options_check_gmm(fitd_run *run, const fitd_matrix *data, const fitd_gmm_options *options);

#endif
