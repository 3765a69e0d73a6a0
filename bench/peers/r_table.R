# Rscript r_table.R PACKAGE NAME [COLUMN...]
#
# Prints one of R's data sets as CSV: its complete rows, and its numeric columns other than those named.
words <- commandArgs(trailingOnly = TRUE)
data(list = words[2], package = words[1])
table <- get(words[2])
table <- as.data.frame(if (is.null(dim(table))) as.numeric(table) else table)
table <- table[sapply(table, is.numeric) & !names(table) %in% words[-(1:2)]]
write.csv(na.omit(table), row.names = FALSE)
