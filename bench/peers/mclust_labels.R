# Rscript mclust_labels.R TABLE.csv [COUNT]
#
# Runs Mclust with its defaults, or with only the count given, and prints each row's label. It prints nothing if Mclust
# finds no model.
suppressPackageStartupMessages(library(mclust))

words <- commandArgs(trailingOnly = TRUE)
set.seed(1)
fit <- Mclust(as.matrix(read.csv(words[1])), G = if (length(words) > 1) as.integer(words[2]), verbose = FALSE)
cat(fit$classification, "\n")
