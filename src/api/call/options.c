/* A call's options: those that routes share, and the matching of what was sent to the declarations. */
#include <stdio.h>

#include "api/call/call.h"
#include "format/number_text.h"
#include "table/nearest.h"

static const option_word DELIMITERS[] = {
    {",", ','},         {";", ';'},    {"\t", '\t'},  {"|", '|'},    {" ", ' '},     {"comma", ','},
    {"semicolon", ';'}, {"tab", '\t'}, {"\\t", '\t'}, {"pipe", '|'}, {"space", ' '}, {0},
};
static const option_word DECIMAL_MARKS[] = {{".", '.'}, {",", ','}, {"point", '.'}, {"comma", ','}, {0}};

static const option_word TRANSFORMS[] = {
    {"auto", FITD_TRANSFORM_AUTO}, {"none", FITD_TRANSFORM_NONE}, {"log", FITD_TRANSFORM_LOG}, {0}};

#define SHARED(name, type) OPTION(#name, type, shared_options, name)

static const struct {
    unsigned bit;
    option option;
} SHARED_OPTIONS[] = {
    {ROUTE_MODEL, {SHARED(model, OPTION_DOCUMENT), .required = true, .elsewhere = "object fit"}},
    {ROUTE_SEED, {SHARED(seed, OPTION_COUNT), .most = OPTION_MAX_WHOLE, .elsewhere = "random_state random_seed"}},
    {ROUTE_ROW_WEIGHTS,
     {SHARED(row_weights, OPTION_PER_ROW), .elsewhere = "sample_weight sample_weights weights weight"}},
    {ROUTE_EFFECTIVE_ROWS,
     {SHARED(effective_rows, OPTION_NUMBER), .above_least = true, .most = OPTION_MAX_WHOLE, .elsewhere = "n_eff ess"}},
    {ROUTE_COLUMN_TYPES,
     {SHARED(categorical, OPTION_COLUMNS), .elsewhere = "categorical_features cat_features factors"}},
    {ROUTE_COLUMN_TYPES, {SHARED(transform, OPTION_BY_COLUMN), .words = TRANSFORMS, .elsewhere = "log scale"}},
    {ROUTE_DECIMALS,
     {SHARED(decimals, OPTION_COUNT), .most = NUMBER_MAX_DECIMALS, .elsewhere = "digits precision round"}},
    {ROUTE_KEEP, {SHARED(keep, OPTION_COLUMNS)}},
    {ROUTE_TABLE, {SHARED(columns, OPTION_COLUMNS), .elsewhere = "usecols cols features feature_names"}},
    {ROUTE_TABLE, {SHARED(exclude, OPTION_COLUMNS), .elsewhere = "drop ignore"}},
    {ROUTE_TABLE, {SHARED(delimiter, OPTION_WORD), .words = DELIMITERS, .elsewhere = "sep separator delim"}},
    {ROUTE_TABLE, {SHARED(decimal_mark, OPTION_WORD), .words = DECIMAL_MARKS, .elsewhere = "dec decimal"}},
    {ROUTE_TABLE, {SHARED(header, OPTION_FLAG), .elsewhere = "has_header col_names"}},
    {ROUTE_TABLE, {SHARED(missing, OPTION_CELLS), .elsewhere = "na_values na.strings na missing_values nodata"}},
    {ROUTE_TABLE,
     {SHARED(skip_lines, OPTION_COUNT), .most = TABLE_MAX_ROWS, .elsewhere = "skiprows skip skip_header skip_rows"}},
    {ROUTE_TABLE, {SHARED(skip_footer, OPTION_COUNT), .most = TABLE_MAX_ROWS, .elsewhere = "skipfooter"}},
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

/* The name that a client most likely meant. `close` is cleared if that is only a guess. */
static const char *nearest_option(const api_call *call, span name, bool *close)
{
    const char *names[ROUTE_MAX_OPTIONS + 1];
    size_t count = call->options.count + (call->route->shared & ROUTE_TABLE ? 1 : 0);
    *close = true;
    for (size_t i = 0; i < count; i++) {
        const option *each = i < call->options.count ? call->options.items[i] : &DATA;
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
    const char *nearest = nearest_option(call, name, &close);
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
