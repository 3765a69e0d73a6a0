/* A model's `check`: a few rows and what it predicted for them, as text that nothing will round. */
#ifndef RVM_MODEL_PROBES_H
#define RVM_MODEL_PROBES_H

#include "rvm/model/predictor.h"

/* Sets model->check, in memory of `run`. `rows` are those that it was trained on. */
fitd_status probes_write(fitd_run *run, const rvm_rows *rows, fitd_rvm *model);

/* Fails, naming "model", if it no longer predicts what its check says. */
fitd_status probes_verify(fitd_run *run, const fitd_rvm_predictor *predictor);

#endif
