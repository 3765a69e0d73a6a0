/* A relevance vector machine as a JSON document. */
#ifndef API_MODELS_RVM_MODEL_H
#define API_MODELS_RVM_MODEL_H

#include "api/models/model.h"
#include "base/run.h"
#include "fitd/rvm.h"

typedef struct rvm_model {
    fitd_rvm machine;
    const char **names;          /* of its columns, or NULL */
    const table_classes *levels; /* of its columns, or NULL */
    table_classes classes;       /* their count is 0 for regression */
} rvm_model;

typedef enum rvm_task { RVM_REGRESSION, RVM_CLASSIFICATION } rvm_task;

/* Each is in the order of its enum, so that a value also finds its word. */
extern const option_word RVM_TASK_WORDS[], RVM_KERNEL_WORDS[];

/* Reads the option `model`, and has the library check and prepare it. */
fitd_status rvm_model_read(fitd_run *run, span text, rvm_model *model, const fitd_rvm_predictor **predictor);

void rvm_model_put(output *out, const char *key, const rvm_model *model);

#endif
