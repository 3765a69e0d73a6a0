/* About how much memory a fit takes. */
#include "rvm/solver/solve.h"

enum { USUAL_SET = 400, USUAL_ACTIVE = 64, MATRICES_HELD = 6 };

size_t fitd_rvm_fit_memory(const fitd_table *data, const fitd_rvm_options *options)
{
    bool radial = RVM_KERNELS[options->kernel].on_rows, automatic = !fitd_rvm_is_textbook(options);
    size_t outputs = options->labels ? fitd_rvm_outputs(options->classes) : 1;
    outputs = outputs < FITD_RVM_MAX_CLASSES ? outputs : FITD_RVM_MAX_CLASSES;
    size_t most = options->solver == FITD_REESTIMATE ? solve_most_functions(outputs) : USUAL_SET;
    size_t candidates = radial ? data->rows : data->columns, size = 2 + (candidates < most ? candidates : most);
    /* The landmarks lay the rows out again, and an automatic fit also deals a copy to its folds. */
    size_t inputs = automatic ? 3 * data->columns + 8 : (radial && !options->labels ? 2 : 1) * data->columns;
    size_t design = !options->labels ? 0 : size < USUAL_ACTIVE ? size : USUAL_ACTIVE;
    size_t doubles = fitd_plus(fitd_times(data->rows, inputs + design + 3 * outputs + 6),
                               size * (MATRICES_HELD * outputs * size + (radial ? 2 * data->columns : 0)));
    return fitd_times(doubles, sizeof(double));
}
