# Rscript mclust_bootstrap.R TABLE.csv COMPONENTS REPLICATES
#
# Prints the seconds that MclustBootstrap takes with full covariances, those of mclustBootstrapLRT for one test, and then
# the standard errors of the weights and the means, with the components in the order of their first mean.
suppressPackageStartupMessages(library(mclust))

arguments <- commandArgs(trailingOnly = TRUE)
cells <- as.matrix(read.csv(arguments[1]))
count <- as.integer(arguments[2])
replicates <- as.integer(arguments[3])
set.seed(1)
fit <- Mclust(cells, G = count, modelNames = "VVV", verbose = FALSE)
resampling <- system.time(found <- MclustBootstrap(fit, nboot = replicates, verbose = FALSE))[["elapsed"]]
# It tests every count in turn, so the last test takes the difference of two runs.
tests_up_to <- function(fewer) {
  if (fewer == 0) return(0)
  system.time(mclustBootstrapLRT(cells, "VVV", nboot = replicates, maxG = fewer, verbose = FALSE))[["elapsed"]]
}
testing <- tests_up_to(count - 1) - tests_up_to(count - 2)
errors <- summary(found, what = "se")
by_mean <- order(fit$parameters$mean[1, ])
cat(resampling, testing, errors$pro[by_mean], errors$mean[, by_mean], "\n")
