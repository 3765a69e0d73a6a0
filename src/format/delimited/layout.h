/* How delimited text is laid out: its delimiter, and what stands above its rows. Where the text allows two readings,
 * these functions fail and name the option that settles it. */
#ifndef FORMAT_DELIMITED_LAYOUT_H
#define FORMAT_DELIMITED_LAYOUT_H

#include "format/delimited/delimited.h"
#include "format/delimited/sample.h"

/* Gives the sample of `text`, a part of `document`, under its delimiter. */
fitd_status layout_find_delimiter(fitd_run *run, span document, span text, const delimited_options *options,
                                  sample *result);

typedef struct layout_top {
    size_t columns;
    const span *names; /* NULL if there is no header */
    size_t first_row;  /* among the sample's lines; their count if it holds no row */
} layout_top;

fitd_status layout_find_top(fitd_run *run, span document, const sample *lines, delimited_header header,
                            layout_top *top);

#endif
