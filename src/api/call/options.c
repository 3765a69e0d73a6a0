/* A call's options: those that routes share, and the matching of what was sent to the declarations. */
#include <stdio.h>

#include "api/call/call.h"
#include "api/models/model.h"
#include "format/number_text.h"
#include "table/nearest.h"

static const option_word DELIMITERS[] = {
    {",", ','},         {";", ';'},    {"\t", '\t'},  {"|", '|'},    {" ", ' '},     {"comma", ','},
    {"semicolon", ';'}, {"tab", '\t'}, {"\\t", '\t'}, {"pipe", '|'}, {"space", ' '}, {0},
};
static const option_word DECIMAL_MARKS[] = {{".", '.'}, {",", ','}, {"point", '.'}, {"comma", ','}, {0}};

#define SHARED(name, type) OPTION(#name, type, shared_options, name)

static const struct {
    unsigned bit;
    option option;
} SHARED_OPTIONS[] = {
    {ROUTE_MODEL,
     {SHARED(model, OPTION_DOCUMENT), .about = "the model, or the whole reply of the fit that made it",
      .required = true, .elsewhere = "object fit"}},
    {ROUTE_SEED,
     {SHARED(seed, OPTION_COUNT), .about = "chooses the random numbers; the same seed gives the same result",
      .most = OPTION_MAX_WHOLE, .elsewhere = "random_state random_seed"}},
    {ROUTE_ROW_WEIGHTS,
     {SHARED(row_weights, OPTION_PER_ROW), .about = "how many times each row counts",
      .elsewhere = "sample_weight sample_weights weights weight"}},
    {ROUTE_EFFECTIVE_ROWS,
     {SHARED(effective_rows, OPTION_NUMBER), .about = "rescales the row weights to this sum, as survey weights need",
      .above_least = true, .most = OPTION_MAX_WHOLE, .elsewhere = "n_eff ess"}},
    {ROUTE_COLUMN_TYPES,
     {SHARED(categorical, OPTION_COLUMNS), .about = "columns whose values are levels, not quantities",
      .elsewhere = "categorical_features cat_features factors"}},
    {ROUTE_COLUMN_TYPES,
     {SHARED(transform, OPTION_BY_COLUMN), .about = "the scale on which columns are modelled", .words = TRANSFORM_WORDS,
      .elsewhere = "log scale"}},
    {ROUTE_DECIMALS,
     {SHARED(decimals, OPTION_COUNT), .about = "rounds the per-row results", .most = NUMBER_MAX_DECIMALS,
      .elsewhere = "digits precision round"}},
    {ROUTE_KEEP, {SHARED(keep, OPTION_COLUMNS), .about = "columns to copy into a CSV result"}},
    {ROUTE_TABLE,
     {SHARED(columns, OPTION_COLUMNS), .about = "the columns to use",
      .elsewhere = "usecols cols features feature_names"}},
    {ROUTE_TABLE, {SHARED(exclude, OPTION_COLUMNS), .about = "columns to leave out", .elsewhere = "drop ignore"}},
    {ROUTE_TABLE,
     {SHARED(delimiter, OPTION_WORD), .about = "what separates the cells, if it is guessed wrongly",
      .words = DELIMITERS, .elsewhere = "sep separator delim"}},
    {ROUTE_TABLE,
     {SHARED(decimal_mark, OPTION_WORD), .about = "the decimal mark, if it is guessed wrongly", .words = DECIMAL_MARKS,
      .elsewhere = "dec decimal"}},
    {ROUTE_TABLE,
     {SHARED(header, OPTION_FLAG), .about = "whether the first line names the columns",
      .elsewhere = "has_header col_names"}},
    {ROUTE_TABLE,
     {SHARED(missing, OPTION_CELLS), .about = "more texts or numbers that mean a missing cell",
      .elsewhere = "na_values na.strings na missing_values nodata"}},
    {ROUTE_TABLE,
     {SHARED(skip_lines, OPTION_COUNT), .about = "lines above the header, or above the first row",
      .most = TABLE_MAX_ROWS, .elsewhere = "skiprows skip skip_header skip_rows"}},
    {ROUTE_TABLE,
     {SHARED(skip_footer, OPTION_COUNT), .about = "lines below the last row", .most = TABLE_MAX_ROWS,
      .elsewhere = "skipfooter"}},
};

/* Not an option, but a name that clients may be reaching for. */
static const option DATA = {.name = "data", .elsewhere = "x newdata inputs instances file csv table values"};

void route_list_options(const api_route *route, route_options *list)
{
    list->count = 0;
    for (const option *own = route->options; own && own->name; own++)
        list->items[list->count++] = own;
    list->own_count = list->count;
    for (size_t i = 0; i < sizeof SHARED_OPTIONS / sizeof *SHARED_OPTIONS; i++)
        if (route->shared & SHARED_OPTIONS[i].bit)
            list->items[list->count++] = &SHARED_OPTIONS[i].option;
}

static size_t find_option(const api_call *call, span name)
{
    for (size_t i = 0; name.size > 0 && i < call->options.count; i++)
        if (call->options.items[i]->name[0] == name.bytes[0] && span_is(name, call->options.items[i]->name))
            return i;
    return FITD_NONE;
}

bool call_has_option(const api_call *call, const char *name)
{
    size_t index = find_option(call, span_of(name));
    return index != FITD_NONE && (call->given >> index & 1);
}

static bool is_known_elsewhere_as(const option *self, span name)
{
    for (const char *word = self->elsewhere; word && *word;) {
        size_t size = strcspn(word, " ");
        if (size == name.size && strncasecmp(word, name.bytes, size) == 0)
            return true;
        word += size + (word[size] == ' ');
    }
    return false;
}

const char *route_nearest_option(const route_options *list, bool or_data, span name, bool *close)
{
    const char *names[ROUTE_MAX_OPTIONS + 1];
    size_t count = list->count + or_data;
    *close = true;
    for (size_t i = 0; i < count; i++) {
        const option *each = i < list->count ? list->items[i] : &DATA;
        if (is_known_elsewhere_as(each, name))
            return each->name;
        names[i] = each->name;
    }
    return names[nearest_name(name, names, count, close)];
}

static fitd_status refuse_unknown(const api_call *call, span name)
{
    span_shown shown = span_show(name);
    const char *path = call->route->path;
    bool takes_table = call->route->shared & ROUTE_TABLE, close;
    if (takes_table && span_is(name, DATA.name))
        return fitd_fail_as(call->run, FITD_UNUSABLE, "unknown_option", shown.text,
                            "data belongs in the request's body, and not in the query string");
    const char *nearest = route_nearest_option(&call->options, takes_table, name, &close);
    if (close)
        return fitd_fail_as(call->run, FITD_UNUSABLE, "unknown_option", shown.text,
                            "%s has no option \"%s\"; did you mean \"%s\"?", path, shown.text, nearest);
    char all[FITD_TEXT_SIZE] = "";
    for (size_t i = 0, used = 0; i < call->options.count && used < sizeof all; i++)
        used += (size_t)snprintf(all + used, sizeof all - used, "%s%s", i ? ", " : "", call->options.items[i]->name);
    return fitd_fail_as(call->run, FITD_UNUSABLE, "unknown_option", shown.text,
                        "%s has no option \"%s\" (the nearest is \"%s\"); it takes %s%s", path, shown.text, nearest,
                        takes_table ? "a table as \"data\", and " : "", all);
}

/* `seen` has a bit for each option that has been named, even with null for its value. */
static fitd_status read_option(api_call *call, span name, option_value value, void *own, uint64_t *seen)
{
    size_t index = find_option(call, name);
    if (index == FITD_NONE)
        return refuse_unknown(call, name);
    const option *found = call->options.items[index];
    if (*seen >> index & 1)
        return fitd_fail_as(call->run, FITD_UNUSABLE, "repeated_option", found->name,
                            "the option %s is given twice; give it once, with commas between the items of a list",
                            found->name);
    *seen |= (uint64_t)1 << index;
    if (value.is_json && json_type_of(value.text) == JSON_NULL)
        return FITD_OK;
    call->given |= (uint64_t)1 << index;
    return option_read(call->run, found, value, index < call->options.own_count ? own : &call->shared);
}

/* Two mistakes that would otherwise be blamed on the body's first member: a model, or a table of columns, sent bare. */
static fitd_status check_bare_body(api_call *call)
{
    const request_body *body = &call->body;
    if (body->format != FILE_NONE)
        return FITD_OK;
    size_t stray_arrays = 0;
    for (size_t i = 0; i < body->field_count; i++) {
        const body_field *each = &body->fields[i];
        if ((call->route->shared & ROUTE_MODEL) &&
            (span_is(each->name, "version") || span_is(each->name, "iterations")))
            return fitd_fail_as(call->run, FITD_UNUSABLE, "missing_option", "model",
                                "the body is a model or a fit's reply by itself; send it as the member model of an "
                                "object, or as a form's part: curl -F model=@fit.json");
        stray_arrays +=
            each->is_json && json_type_of(each->value) == JSON_ARRAY && find_option(call, each->name) == FITD_NONE;
    }
    if ((call->route->shared & ROUTE_TABLE) && stray_arrays > 1 && stray_arrays == body->field_count)
        return fitd_fail_as(call->run, FITD_UNUSABLE, "missing_option", DATA.name,
                            "\"%s\" and \"%s\" are not options; a table of columns goes in the member data, as in "
                            "{\"data\": {\"a\": [1, 2], \"b\": [3, 4]}}",
                            span_show(body->fields[0].name).text, span_show(body->fields[1].name).text);
    return FITD_OK;
}

static fitd_status check_presence(api_call *call)
{
    if (!(call->route->shared & ROUTE_TABLE) && call->body.format != FILE_NONE)
        return fitd_fail_as(call->run, FITD_UNUSABLE, "unknown_option", DATA.name,
                            "%s takes no data; send its options as a JSON object or as a form", call->route->path);
    for (size_t i = 0; i < call->options.count; i++)
        if (call->options.items[i]->required && !(call->given >> i & 1))
            return option_demand(call->run, call->options.items[i]);
    if (call->shared.keep.count > 0 && !call->writer->by_rows)
        fitd_warn(call->run, "ignored_option", FITD_NONE, "keep applies only to CSV; ask for it with Accept: text/csv");
    return FITD_OK;
}

fitd_status call_read_options(api_call *call, void *own)
{
    route_list_options(call->route, &call->options);
    uint64_t seen = 0;
    fitd_status status = check_bare_body(call);
    for (size_t i = 0; i < call->request->query_count && status == FITD_OK; i++) {
        const api_parameter *each = &call->request->query[i];
        span text = each->value ? (span){each->value, each->value_size} : span_of("");
        if (each->name_size > 0 || text.size > 0) /* not the nothing in "?a=1&&b=2" */
            status = read_option(call, (span){each->name, each->name_size}, (option_value){text, .is_json = false}, own,
                                 &seen);
    }
    for (size_t i = 0; i < call->body.field_count && status == FITD_OK; i++) {
        const body_field *each = &call->body.fields[i];
        status = read_option(call, each->name, (option_value){each->value, .is_json = each->is_json}, own, &seen);
    }
    return status == FITD_OK ? check_presence(call) : status;
}
