# Rscript mclust_search.R TABLE.csv
#
# Runs Mclust with its defaults: 14 structures and 1 to 9 components. Prints the seconds that it took, the BIC in
# fitd's sign, the count, the structure and the rows of the smallest component.
suppressPackageStartupMessages(library(mclust))

cells <- as.matrix(read.csv(commandArgs(trailingOnly = TRUE)[1]))
invisible(Mclust(faithful[1:40, ], G = 2, verbose = FALSE)) # loads what the package loads lazily
set.seed(1)
seconds <- system.time(fit <- Mclust(cells, verbose = FALSE))[["elapsed"]]
cat(seconds, sprintf("%.6f", -fit$bic), fit$G, fit$modelName, min(tabulate(fit$classification, fit$G)), "\n")
