# Rscript flexmix_classes.R TABLE.csv COUNT
#
# Fits latent classes to columns of 0 and 1, as the best of stepFlexmix's default three starts. Prints the seconds that
# it took and the log-likelihood.
suppressPackageStartupMessages(library(flexmix))

words <- commandArgs(trailingOnly = TRUE)
cells <- as.matrix(read.csv(words[1]))
classes <- function(cells, count) stepFlexmix(cells ~ 1, k = count, model = FLXMCmvbinary(), verbose = FALSE)
set.seed(1)
invisible(classes(cells[1:50, ], 1)) # loads what the package loads lazily
seconds <- system.time(fit <- classes(cells, as.integer(words[2])))[["elapsed"]]
cat(seconds, sprintf("%.6f", logLik(fit)), "\n")
