# Rscript mclust_labels.R TABLE.csv [COUNT]
#
# Runs Mclust with its defaults, or with only the count given, and prints the seconds that it took and each row's label.
# It prints no label if Mclust finds no model.
suppressPackageStartupMessages(library(mclust))

words <- commandArgs(trailingOnly = TRUE)
cells <- as.matrix(read.csv(words[1]))
count <- if (length(words) > 1) as.integer(words[2])
invisible(Mclust(faithful[1:40, ], G = 2, verbose = FALSE)) # loads what the package loads lazily
set.seed(1)
seconds <- system.time(fit <- Mclust(cells, G = count, verbose = FALSE))[["elapsed"]]
cat(seconds, fit$classification, "\n")
