/* Making the files of one table agree. Each file reports, rank 0 merges the reports, and each file applies the result.
 *
 * There are two rounds. Before the inputs are chosen, all files get the same view of what each column is for. After
 * they are taken, all get the first file's order of columns, and the levels and classes of all. A failure to merge sets
 * `*culprit`. */
#ifndef MPI_AGREEMENT_H
#define MPI_AGREEMENT_H

#include "api/routes/gmm_fit.h"
#include "base/packet.h"
#include "fitd/gmm_parts.h"

void agreement_report_columns(const table *own, packet *report);
fitd_status agreement_merge_columns(const fitd_message *reports, size_t files, packet *merged, size_t *culprit);
fitd_status agreement_apply_columns(fitd_run *run, fitd_message merged, table *own);

void agreement_report_inputs(const gmm_fitting *own, packet *report);
fitd_status agreement_merge_inputs(const fitd_message *reports, size_t files, packet *merged, size_t *culprit);
fitd_status agreement_apply_inputs(api_call *call, fitd_message merged, gmm_fitting *own);

#endif
