/* The kinds of candidate, their obstacles, and their scores.
 *
 * By maximum likelihood the score is the chosen criterion, plus twice what the fit is charged for degeneracy. In an
 * automatic fit it is −2 times the log evidence, less two charges that favour groups over mere density: one for each
 * component, and one for the rows' ambiguity, since components that only patch a group's shape overlap it widely. */
#include "gmm/select/criteria.h"

#include "gmm/families/gaussian/degeneracy.h"
#include "gmm/families/tails.h"
#include "gmm/prepare/options.h"
#include "gmm/tuning.h"

/* Whether a structure was asked for, and differs on these columns from all others that are tried. */
static bool is_tried(const gmm_setup *setup, fitd_gmm_structure structure)
{
    static const fitd_gmm_structure PLAIN[] = {FITD_VVV, FITD_EEE, FITD_VVI, FITD_VII};
    unsigned wanted = setup->options->structures;
    if (setup->dropped.columns > 1 || !(wanted >> structure & 1))
        return wanted >> structure & 1;
    /* In one column only the volume is left. Of the structures with the same one, a plainly named one stands for
     * all. */
    for (size_t i = 0; i < sizeof PLAIN / sizeof *PLAIN + FITD_GMM_STRUCTURES; i++) {
        size_t plain = sizeof PLAIN / sizeof *PLAIN;
        fitd_gmm_structure other = i < plain ? PLAIN[i] : (fitd_gmm_structure)(i - plain);
        if (wanted >> other & 1 && model_letters(other).volume == model_letters(structure).volume)
            return other == structure;
    }
    return false;
}

static fitd_gmm kind_of(const gmm_setup *setup, fitd_gmm_structure structure, fitd_gmm_pooling pooling)
{
    fitd_gmm kind = model_over(NULL, &setup->overall, structure, 1);
    kind.pooling = pooling;
    return kind;
}

size_t criteria_list_kinds(const gmm_setup *setup, fitd_gmm kinds[FITD_GMM_STRUCTURES])
{
    size_t count = 0;
    if (!setup_is_automatic(setup)) {
        for (fitd_gmm_structure each = 0; each < FITD_GMM_STRUCTURES; each++)
            if (is_tried(setup, each) && (count == 0 || setup->overall.columns > 0))
                kinds[count++] = kind_of(setup, each, FITD_UNPOOLED);
        return count;
    }
    bool correlated = model_has_correlations(&setup->overall);
    bool may_be_full = correlated && setup->source.count > 2 * setup->overall.columns;
    if (!may_be_full || !setup_is_large(setup)) /* on a large table it hardly matters which */
        kinds[count++] = kind_of(setup, setup->overall.structure, FITD_TOWARD_DIAGONAL);
    if (may_be_full)
        kinds[count++] = kind_of(setup, FITD_VVV, FITD_TOWARD_FULL);
    return count;
}

const char *criteria_obstacle(const gmm_setup *setup, const fitd_gmm *kind)
{
    const fitd_gmm_options *options = setup->options;
    if (kind->components > setup->distinct)
        return "the data has fewer distinct rows than components";
    if (kind->components < options->classes)
        return "known_labels has more classes than there are components";
    if (setup->has_collinear && !(AFFINE >> kind->structure & 1))
        return "this structure cannot hold a column that follows from others";
    bool open_count = options->count_length == 0 && options->classes == 0 && kind->components > 1;
    bool has_others = open_count || options->structures & AXIS_ALIGNED || kind->pooling;
    if (!options->init && has_others && criteria_is_underdetermined(setup, kind))
        return "the data has too few rows to determine these covariances";
    return NULL;
}

/* A component with no more rows than columns is flat in some direction. Its likelihood has no bound if it may take its own
 * shape, since even shared axes can turn to that direction. */
bool criteria_is_underdetermined(const gmm_setup *setup, const fitd_gmm *kind)
{
    size_t d = kind->columns, components = kind->components;
    structure_letters letters = model_letters(kind->structure);
    bool needs_own_rows = (letters.orientation == 'V' || letters.shape == 'V') && !kind->pooling;
    size_t needed = needs_own_rows ? components * d : components + d - 1;
    return model_has_correlations(kind) && kind->pooling != FITD_TOWARD_DIAGONAL && setup->source.count <= needed;
}

/* Whether some column is clipped, or is a count or score that starts at its least, so that no group is Gaussian in it. */
static bool is_cut_off(const gmm_setup *setup)
{
    for (const column_summary *each = setup->summary; each < setup->summary + setup->overall.columns; each++)
        if (each->values.lattice && each->values.distinct <= MANY_VALUES && each->values.step == 1 &&
            (each->low == 0 || each->low == 1))
            return true;
    return setup->table->point_mass_cells > 0;
}

static double overlap_charge(const gmm_setup *setup)
{
    return is_cut_off(setup) ? OVERLAP_CHARGE_IF_CUT_OFF : OVERLAP_CHARGE;
}

/* The charge for overlap settles the count. With one count it would only steer starts to lopsided fits, so it is left
 * until the score, which stays comparable with those of other counts. */
static bool overlap_steers(const gmm_setup *setup)
{
    return setup->options->count_length != 1;
}

fitd_status criteria_charge(fitd_run *run, const gmm_setup *setup, const em_run *em, fit_charges *result)
{
    const mixture *fit = &em->at.mixture;
    double total = setup->source.total_weight, rows = fmax((double)setup->source.count, total);
    *result = (fit_charges){0};
    for (size_t k = 0; k < fit->model.components; k++)
        result->doubtful |= fit->model.weights[k] * rows < 0.5;
    if (fit->prior) {
        result->penalty = fit->prior->unit * 0.5 * log(fit->prior->rows) * (double)fit->model.components +
                          (overlap_steers(setup) ? overlap_charge(setup) : 0) * em->at.statistics.totals.ambiguity -
                          mixture_log_evidence(fit, em->at.statistics.sums);
        /* The evidence would gladly leave a component empty, or give one to rows that the tails are there for. */
        result->doubtful |= fit->model.heavy_tails && tails_has_strays(&fit->model, setup->rules.m_step.prior.rows);
        result->penalty += result->doubtful ? total * (double)(fit->model.columns + fit->model.categories) : 0;
        return FITD_OK;
    }
    degeneracy_context context = {setup->summary, &setup->overall, total,
                                  rows * ((double)em->rules->source->count / (double)setup->source.count)};
    return fit->model.columns > 0 ? degeneracy_judge(run, &context, fit, result) : FITD_OK;
}

void criteria_fill(const gmm_setup *setup, const fitd_gmm *kind, row_totals totals, fitd_gmm_candidate *candidate)
{
    candidate->components = kind->components;
    candidate->structure = kind->structure;
    candidate->pooling = kind->pooling;
    candidate->free_parameters = model_free_parameters(kind, kind->structure, kind->components);

    size_t wide = kind->projection.columns, d = kind->columns;
    candidate->free_parameters +=
        wide ? (wide - d) * (d + 1) + wide : 0; /* a subspace, a centre across it, and the scales */
    candidate->log_likelihood = totals.log_likelihood + setup->constant;
    double parameters = (double)candidate->free_parameters, deviance = -2 * candidate->log_likelihood;
    candidate->criteria[FITD_BIC] = deviance + parameters * log(setup->source.total_weight);
    candidate->criteria[FITD_AIC] = deviance + 2 * parameters;
    candidate->criteria[FITD_ICL] = candidate->criteria[FITD_BIC] + 2 * totals.ambiguity;
}

double criteria_score(const gmm_setup *setup, const fitd_gmm *kind, double net, double ambiguity)
{
    fitd_gmm_candidate figures;
    criteria_fill(setup, kind, (row_totals){.log_likelihood = net, .ambiguity = ambiguity}, &figures);
    if (!kind->pooling)
        return figures.criteria[setup->options->criterion];
    return -2 * (figures.log_likelihood - (overlap_steers(setup) ? 0 : overlap_charge(setup) * ambiguity));
}
