# Prints mclust.json: the log-likelihood at which mclust's EM ends, for each structure, from the known groups.
suppressMessages(library(mclust))
optima <- function(cells, groups) {
    control <- emControl(tol = c(1e-12, 1e-12))
    ends <- sapply(mclust.options("emModelNames"), function(code) me(cells, code, unmap(groups), control = control)$loglik)
    paste0("[", paste(sprintf("%.6f", ends), collapse = ", "), "]")
}
crabs <- MASS::crabs
cat('{\n"iris": ', optima(iris[, 1:4], iris$Species),
    ',\n"crabs": ', optima(crabs[, 4:8], rep(1:4, each = 50)), "\n}\n", sep = "")
