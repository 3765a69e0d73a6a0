// dlib_rvm GAMMA COLUMNS TRAINING TEST
//
// Fits dlib's RVM. Prints the seconds that it took, its number of vectors, and its RMS error on the test rows. The
// files hold raw doubles: each row's inputs and then its target.
#include <chrono>
#include <cstdio>
#include <dlib/svm.h>
#include <fstream>

using sample = dlib::matrix<double, 0, 1>;
using kernel = dlib::radial_basis_kernel<sample>;

struct table {
    std::vector<sample> inputs;
    std::vector<double> targets;
};

static table load(const char *path, long columns)
{
    table rows;
    std::ifstream file(path, std::ios::binary);
    sample row(columns + 1);
    while (file.read(reinterpret_cast<char *>(&row(0)), row.size() * sizeof(double))) {
        rows.inputs.push_back(dlib::rowm(row, dlib::range(0, columns - 1)));
        rows.targets.push_back(row(columns));
    }
    return rows;
}

int main(int count, char **words)
{
    if (count != 5)
        return 2;
    table training = load(words[3], std::stol(words[2])), test = load(words[4], std::stol(words[2]));
    dlib::rvm_regression_trainer<kernel> trainer;
    trainer.set_kernel(kernel(std::stod(words[1])));

    auto began = std::chrono::steady_clock::now();
    auto machine = trainer.train(training.inputs, training.targets);
    std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;

    double squares = 0;
    for (size_t row = 0; row < test.inputs.size(); row++)
        squares += std::pow(machine(test.inputs[row]) - test.targets[row], 2);
    std::printf("%.6f %ld %.9g\n", taken.count(), machine.basis_vectors.size(),
                std::sqrt(squares / test.inputs.size()));
    return 0;
}
