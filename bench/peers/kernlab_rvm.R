# Rscript kernlab_rvm.R GAMMA COLUMNS TRAINING TEST
#
# Fits kernlab's RVM. Prints the seconds that it took, its number of vectors, and its RMS error on the test rows. The
# files hold raw doubles: each row's inputs and then its target.
suppressPackageStartupMessages(library(kernlab))

words <- commandArgs(trailingOnly = TRUE)
columns <- as.integer(words[2])
load_rows <- function(path) {
    cells <- matrix(readBin(path, "double", file.size(path) / 8), ncol = columns + 1, byrow = TRUE)
    list(inputs = cells[, 1:columns, drop = FALSE], target = cells[, columns + 1])
}
training <- load_rows(words[3])
test <- load_rows(words[4])

seconds <- system.time(
    machine <- rvm(training$inputs, training$target, kpar = list(sigma = as.numeric(words[1])), fit = FALSE)
)[["elapsed"]]
cat(seconds, length(RVindex(machine)), sqrt(mean((predict(machine, test$inputs) - test$target)^2)), "\n")
