# Rscript labelled_table.R PACKAGE NAME CLASS [COLUMN...]
#
# Prints one of R's data sets as CSV, with its recorded class as the last column, `target`. The columns that are named
# after CLASS are left out. Flags, and factors of two levels or of numbers, become numbers, and other factors are left
# out, so that every peer can read the table. Rows are complete, and at most about 1,000, taken at even steps.
words <- commandArgs(trailingOnly = TRUE)
data(list = words[2], package = words[1])
table <- get(words[2])
plain <- function(x) if (is.matrix(x)) unclass(x) else x
table <- if (is.data.frame(table)) as.data.frame(lapply(table, plain)) else data.frame(table$x, y = table$y)
classes <- strsplit(words[3], "+", fixed = TRUE)[[1]]
target <- interaction(table[classes], drop = TRUE)
as_numbers <- function(x) {
  if (is.numeric(x) || is.logical(x)) return(as.numeric(x))
  if (is.factor(x) && all(grepl("^[0-9]+$", levels(x)))) return(as.numeric(as.character(x)))
  if (is.factor(x) && nlevels(x) == 2) return(as.numeric(x) - 1)
  NULL
}
inputs <- lapply(table[!sub("[.][0-9]+$", "", names(table)) %in% c(classes, words[-(1:3)])], as_numbers)
table <- na.omit(data.frame(Filter(Negate(is.null), inputs), target))
table <- table[seq(1, nrow(table), by = max(1, round(nrow(table) / 1000))), ]
write.csv(table[sapply(table, function(x) length(unique(x)) > 1)], row.names = FALSE)
