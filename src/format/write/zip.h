/* A zip archive whose files are stored as they are, written straight from pieces in memory. */
#ifndef FORMAT_WRITE_ZIP_H
#define FORMAT_WRITE_ZIP_H

#include "format/write/output.h"

typedef struct zip_file {
    const char *name;
    span head;                  /* its first bytes, which are copied */
    const struct iovec *pieces; /* the rest, which must last as long as the output's owner */
    size_t piece_count;
} zip_file;

/* Writes the whole archive to an output that is empty. */
void zip_write(output *out, const zip_file *files, size_t count);

#endif
