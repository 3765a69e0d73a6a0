/* Options, each declared once. A declaration says what is accepted, from JSON, a query string or a form alike, where it
 * is stored, and what an error says. */
#ifndef API_OPTIONS_OPTION_H
#define API_OPTIONS_OPTION_H

#include "format/read/body.h"
#include "table/choose.h"

/* The most items in a list. Lists of columns may be as long as a table is wide. */
enum { OPTION_MAX_ITEMS = 4096 };

/* The largest whole number that every JSON library keeps exact: 2⁵³ − 1. */
#define OPTION_MAX_WHOLE 9007199254740991.0

/* The comments give the type that is stored. An option that is absent, or JSON's null, leaves its place as it was. */
typedef enum option_type {
    OPTION_FLAG,      /* bool */
    OPTION_COUNT,     /* size_t: a whole number in the range */
    OPTION_NUMBER,    /* double: a finite number in the range */
    OPTION_WORD,      /* unsigned, or an enum: the value of one of the words */
    OPTION_WORDS,     /* unsigned: the union of the values of a list of words */
    OPTION_COUNTS,    /* option_list: one of the words, or one or more whole numbers in the range */
    OPTION_NUMBERS,   /* option_list: one of the words, or one or more numbers in the range */
    OPTION_BY_COLUMN, /* option_by_column: one of the words, or an object that gives one to each of some columns */
    OPTION_COLUMNS,   /* table_references */
    OPTION_CELLS,     /* table_references: a list of texts and numbers */
    OPTION_PER_ROW,   /* option_value: a column, or a value for each row; see call_read_per_row */
    OPTION_DOCUMENT,  /* span: a checked JSON object */
} option_type;

/* Words match in any case. A list of them ends with an empty entry. */
typedef struct option_word {
    const char *text;
    unsigned value;
} option_word;

/* A list of options ends with an empty entry. */
typedef struct option {
    const char *name;
    size_t offset;      /* of its place in the options struct */
    double least, most; /* the range; `most` may be INFINITY */
    option_type type;
    bool above_least; /* `least` itself is out of the range */
    bool required;
    const option_word *words;
    const char *about;     /* what it is for, in a line of the command's help */
    const char *elsewhere; /* what other libraries call it, with spaces between, for "did you mean" */
} option;

/* The first members of a declaration: {OPTION("starts", OPTION_COUNT, fit_options, starts), .least = 1, .most = 99}. */
#define OPTION(name_, type_, options, member) .name = (name_), .type = (type_), .offset = offsetof(options, member)

/* An option's value as the client wrote it. `text.bytes` is NULL if there is none. */
typedef struct option_value {
    span text;
    bool is_json;          /* checked JSON; otherwise text from a query string or a form, or a .npy file */
    table_sent_as sent_as; /* of an OPTION_PER_ROW that names a column */
} option_value;

typedef struct option_list {
    unsigned word;   /* the word's value, if `length` is 0 */
    size_t length;   /* how many numbers were given */
    size_t *counts;  /* for OPTION_COUNTS */
    double *numbers; /* for either type */
} option_list;

typedef struct option_by_column {
    unsigned word; /* for all columns, unless `columns` is given */
    table_references columns;
    unsigned *words; /* for each of those */
} option_by_column;

/* Checks a value and stores it in `options`. What it allocates belongs to the run; spans may point into the value. */
fitd_status option_read(fitd_run *run, const option *self, option_value value, void *options);

typedef struct option_phrase {
    char text[320];
} option_phrase;

/* What is accepted, in words: "a whole number from 1 to 99". */
option_phrase option_takes(const option *self);

/* Fails with what the option takes, for one that is required and absent. */
fitd_status option_demand(fitd_run *run, const option *self);

#endif
