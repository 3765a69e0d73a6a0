// armadillo_em full|diag COLUMNS STEPS CELLS MEANS
//
// Runs EM from the given means, equal weights and unit covariances. Prints the seconds that it took and the
// log-likelihood for each row. The files hold raw doubles, row after row.
#include <armadillo>
#include <cstdio>
#include <string>

static arma::mat load(const char *path, arma::uword columns)
{
    arma::mat cells;
    if (!cells.load(path, arma::raw_binary))
        throw std::runtime_error(std::string("cannot read ") + path);
    cells.reshape(columns, cells.n_elem / columns);
    return cells;
}

template <typename Mixture> static int run(const arma::mat &cells, const arma::mat &means, arma::uword steps)
{
    Mixture mixture(means.n_rows, means.n_cols);
    mixture.set_means(means);
    arma::wall_clock clock;
    clock.tic();
    if (!mixture.learn(cells, means.n_cols, arma::eucl_dist, arma::keep_existing, 0, steps, 1e-10, false))
        return 1;
    double seconds = clock.toc();
    std::printf("%.9f %.17g\n", seconds, mixture.avg_log_p(cells));
    return 0;
}

int main(int count, char **words)
{
    if (count != 6)
        return 2;
    arma::uword columns = std::stoul(words[2]), steps = std::stoul(words[3]);
    arma::mat cells = load(words[4], columns), means = load(words[5], columns);
    return std::string(words[1]) == "full" ? run<arma::gmm_full>(cells, means, steps)
                                           : run<arma::gmm_diag>(cells, means, steps);
}
