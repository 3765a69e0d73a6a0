/* What the linear and the polynomial kernel need to know of the features. */
#include "rvm/basis/basis.h"

#include "rvm/inputs/encoding.h"

/* A linear function whose column's mean is over this many standard deviations, as a timestamp's is, could not be told
 * from the bias. It is measured from that mean instead. */
static const double FAR_FROM_ZERO = 100;

static size_t add_quantity(const rvm_rows *rows, size_t feature, size_t column, rvm_term *term)
{
    double mean = rows->means[feature], sd = rows->sds[feature];
    *term = (rvm_term){feature, column, NAN, mean, fabs(mean) > FAR_FROM_ZERO * sd ? mean : 0, sd};
    return sd > 0;
}

/* Of two levels only the second is taken, since the first says the same. */
static size_t add_levels(const rvm_rows *rows, size_t column, rvm_term *terms)
{
    size_t levels = rows->levels[column], count = 0;
    double total = 0;
    for (size_t level = 0; level < levels; level++)
        terms[level].mean = 0;
    for (size_t i = 0; i < rows->count; i++) {
        terms[(size_t)rows_input(rows, i)[column]].mean += rows->weights[i];
        total += rows->weights[i];
    }
    for (size_t level = levels == 2 ? 1 : 0; level < levels; level++) {
        double share = terms[level].mean / total;
        if (share > 0 && share < 1)
            terms[count++] = (rvm_term){column, column, (double)level, share, 0, sqrt(share * (1 - share))};
    }
    return count;
}

static fitd_status find_terms(fitd_run *run, const rvm_rows *rows, const fitd_rvm_encoding *encoding,
                              rvm_dictionary *dictionary)
{
    size_t columns = rows->columns - encoding->flag_count, most = rows->columns, count = 0, flag = 0;
    for (size_t j = 0; j < columns; j++)
        most += fitd_levels(&dictionary->centres, j);
    rvm_term *terms = fitd_alloc(run, most, sizeof *terms);
    for (size_t j = 0; terms && j < columns && fitd_check(run) == FITD_OK; j++) {
        count += fitd_levels(&dictionary->centres, j) ? add_levels(rows, j, terms + count)
                                                      : add_quantity(rows, j, j, terms + count);
        if (flag < encoding->flag_count && encoding->flagged[flag] == j)
            count += add_quantity(rows, columns + flag++, j, terms + count);
    }
    dictionary->terms = terms;
    dictionary->term_count = count;
    return fitd_status_of(run);
}

/* An encoding's fills, and a level that no row has; or 0 in the textbook's machine. */
static fitd_status find_origin(fitd_run *run, const fitd_rvm_encoding *encoding, rvm_dictionary *dictionary)
{
    size_t features = dictionary->centres.columns;
    double *origin = fitd_alloc_zero(run, features, sizeof *origin);
    for (size_t j = 0; origin && encoding->fills && j < features - encoding->flag_count; j++)
        origin[j] =
            fitd_levels(&dictionary->centres, j) ? -1 : encode_quantity(encoding->fills[j], encoding->log_floors[j]);
    dictionary->origin = origin;
    return fitd_status_of(run);
}

fitd_status dictionary_complete(fitd_run *run, const rvm_rows *rows, const fitd_rvm_encoding *encoding,
                                rvm_dictionary *dictionary)
{
    if (!dictionary->kernel->on_rows)
        return find_terms(run, rows, encoding, dictionary);
    return dictionary->kernel->is_local ? FITD_OK : find_origin(run, encoding, dictionary);
}
