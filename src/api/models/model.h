/* What the JSON documents of all models have in common.
 *
 * A member is read only when it is asked for, and null counts as absent. Once the run has failed the readers do
 * nothing, so several may be called before one check of the last one's status. Results belong to the run. */
#ifndef API_MODELS_MODEL_H
#define API_MODELS_MODEL_H

#include "api/options/option.h"
#include "format/write/json_writer.h"
#include "table/levels.h"
#include "table/take.h"

enum { MODEL_MAX_MEMBERS = 256 };

/* In the order of fitd_transform. */
extern const option_word TRANSFORM_WORDS[];

typedef struct model_document {
    fitd_run *run;
    const char *field; /* the option that holds it */
    size_t member_count;
    json_member *members;
} model_document;

/* `object` is a model, or a fit's whole reply. */
fitd_status model_open(fitd_run *run, span object, const char *field, model_document *document);

/* Fails unless the model is of this type, and of a version from 1 to `newest`. */
fitd_status model_check_type(const model_document *document, const char *type, size_t newest);

/* Fails if the document has a member that is not among `names`. */
fitd_status model_check_members(const model_document *document, const char *const *names, size_t count);

bool model_has(const model_document *document, const char *name);

/* Records that the model is unusable. The detail opens with the option's name: "model" and then ".means has no
 * rows". */
fitd_status model_fail(const model_document *document, const char *format, ...) FITD_PRINTF(2);

/* Reads finite numbers of the given rank, from 0 to JSON_MAX_RANK; their absence is an error. A length of FITD_NONE in
 * `shape` takes any, and is filled in. */
fitd_status model_read_numbers(const model_document *document, const char *name, size_t rank, size_t *shape,
                               double **values);
fitd_status model_read_number(const model_document *document, const char *name, double *number);
fitd_status model_read_text(const model_document *document, const char *name, const char **text);
fitd_status model_read_word(const model_document *document, const char *name, const option_word *words,
                            unsigned *value);

/* The length of a list, which must be from 1 to `most`. */
fitd_status model_count(const model_document *document, const char *name, size_t most, size_t *count);

/* The `count` elements of a list, each as a document whose one member has the list's name. An element that is null has
 * none, nor has any if the list is absent. */
fitd_status model_read_list(const model_document *document, const char *name, size_t count, model_document **items);

/* The member `columns`: `count` names, or NULL if it is absent. */
fitd_status model_read_columns(const model_document *document, size_t count, const char ***names);

/* The member `classes`, without labels. Their count is 0 if it is absent. */
fitd_status model_read_classes(const model_document *document, table_classes *classes);

/* The member `levels`: an entry for each of `count` columns, or NULL if it is absent. */
fitd_status model_read_levels(const model_document *document, size_t count, table_classes **levels);

/* Opens an object with its type and version. Close it with json_end_object. */
void model_begin(output *out, const char *key, const char *type, size_t version);
void model_put_columns(output *out, const char *const *names, size_t count);
void model_put_classes(output *out, const table_classes *classes);

/* For each column null or its levels. Writes nothing if no column has any. */
void model_put_levels(output *out, const table_classes *levels, size_t count);

#endif
