/* A mixture as a JSON document. */
#ifndef API_MODELS_GMM_MODEL_H
#define API_MODELS_GMM_MODEL_H

#include "api/models/model.h"
#include "base/run.h"
#include "fitd/gmm.h"

typedef struct gmm_model {
    fitd_gmm mixture;
    const char **names;          /* of its columns, or NULL */
    const table_classes *levels; /* of each of those, or NULL */
    table_classes classes;       /* of its first components; their count may be 0 */
    bool names_structure;        /* the document had the member `covariance` */
} gmm_model;

/* The names of the structures, and "auto" for all. A value is a set, as in fitd_gmm_options, and GMM_ONE_COLUMN. */
enum { GMM_ALL_STRUCTURES = (1u << FITD_GMM_STRUCTURES) - 1, GMM_ONE_COLUMN = 1u << FITD_GMM_STRUCTURES };
extern const option_word GMM_STRUCTURE_WORDS[];

/* Fails, naming `field`, if the set holds E or V and there are several columns. */
fitd_status gmm_check_structures(fitd_run *run, unsigned structures, size_t columns, const char *field);

/* Reads the option `model`, and has the library check and prepare it. */
fitd_status gmm_model_read(fitd_run *run, span text, gmm_model *model, const fitd_gmm_scorer **scorer);

/* Reads the option `init`, which needs only `means`. */
fitd_status gmm_model_read_start(fitd_run *run, span text, gmm_model *model);

/* The mixture with its document's means and covariances, which have a place for every column of the table. */
fitd_status gmm_model_show(fitd_run *run, const gmm_model *model, fitd_gmm *shown);

void gmm_model_put(output *out, const char *key, const gmm_model *model);

#endif
