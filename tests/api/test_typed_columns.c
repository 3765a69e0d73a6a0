/* Columns with levels from a body to a reply, through a route that only echoes what it is given. */
#include <stdio.h>

#include "api/call/call.h"
#include "api/models/model.h"
#include "support/tables.h"

typedef struct echo {
    size_t rules;
    span levels;
    bool adopt;
    fitd_table data;
} echo;

static const option OPTIONS[] = {
    {OPTION("rules", OPTION_COUNT, echo, rules), .most = 255},
    {OPTION("known", OPTION_DOCUMENT, echo, levels)},
    {OPTION("adopt", OPTION_FLAG, echo, adopt)},
    {0},
};

static fitd_status copy_rows(fitd_run *scope, const void *context, row_block *block)
{
    const fitd_table *data = context;
    memcpy(block->values[0], fitd_row(data, block->begin),
           (block->end - block->begin) * data->columns * sizeof(double));
    return fitd_check(scope);
}

/* `known` stands for a model of two columns. */
static fitd_status find_inputs(api_call *call, const echo *self)
{
    if (!self->levels.bytes)
        return call_choose_inputs(call, (unsigned)self->rules);
    model_document document;
    const char **names;
    table_classes *levels;
    if (model_open(call->run, self->levels, "known", &document) != FITD_OK ||
        model_read_columns(&document, 2, &names) != FITD_OK || model_read_levels(&document, 2, &levels) != FITD_OK)
        return fitd_status_of(call->run);
    return call_match_inputs(call, (unsigned)self->rules, names, levels, 2);
}

static void put_details(output *out, const fitd_table *data, const double *weights, const fitd_transform *transforms)
{
    json_put_numbers(out, "cells", data->values, 2, (size_t[]){data->rows, data->columns});
    json_put_counts(out, "counts", data->levels, data->levels ? data->columns : 0);
    json_put_numbers(out, "weights", weights, 1, (size_t[]){weights ? data->rows : 0});
    json_begin_array(out, "transforms");
    for (size_t i = 0; i < data->columns; i++)
        json_put_text(out, NULL, (const char *[]){"auto", "none", "log"}[transforms[i]]);
    json_end_array(out);
}

static fitd_status serve(api_call *call)
{
    echo self = {0};
    const double *weights;
    const fitd_transform *transforms;
    if (call_read_options(call, &self) != FITD_OK || call_read_table(call) != FITD_OK ||
        call_read_weights(call, &weights) != FITD_OK || find_inputs(call, &self) != FITD_OK ||
        call_read_transforms(call, FITD_TRANSFORM_AUTO, &transforms) != FITD_OK ||
        call_take_inputs(call, TABLE_ALLOW_MISSING, &self.data) != FITD_OK)
        return fitd_status_of(call->run);
    table_classes *levels = call->inputs.levels;
    if (self.adopt)
        assert_ok(call->run,
                  table_adopt_levels(call->run, levels, (double[]){0, 1, 7}, levels->kind == TABLE_BOOLEAN ? 2 : 3));
    row_plan plan = call_plan_rows(call, self.data.rows, copy_rows, &self.data);
    row_add(&plan, (row_field){"data", "", ROW_NUMBERS, self.data.columns, call->inputs.names, .levels = levels});
    if (call_begin_reply(call)) {
        model_put_columns(&call->out, call->inputs.names, self.data.columns);
        model_put_levels(&call->out, levels, self.data.columns);
        put_details(&call->out, &self.data, weights, transforms);
    }
    return call_end_reply(call, &plan, NULL);
}

static const api_route ECHO = {.path = "/echo",
                               .shared = ROUTE_TABLE | ROUTE_DECIMALS | ROUTE_ROW_WEIGHTS | ROUTE_EFFECTIVE_ROWS |
                                         ROUTE_COLUMN_TYPES,
                               .options = OPTIONS,
                               .serve = serve};

/* Returns the reply or the error's detail, with ' for each ". The query's members have & between them. */
static char *ask(fitd_run *run, unsigned rules, const char *query, const char *body, const char *accept)
{
    api_parameter parameters[8];
    char *members = fitd_alloc(run, strlen(query) + 16, 1);
    sprintf(members, "rules=%u&%s", rules, query);
    for (char *quote = members; (quote = strchr(quote, '\''));)
        *quote = '"';
    api_request request = {.accept = accept, .query = parameters, .body_size = strlen(body)};
    for (char *rest, *name = strtok_r(members, "&", &rest); name; name = strtok_r(NULL, "&", &rest)) {
        const char *value = strchr(name, '=') + 1;
        parameters[request.query_count++] = (api_parameter){name, value, (size_t)(value - name) - 1, strlen(value)};
    }
    request.body = memcpy(fitd_alloc_zero(run, request.body_size + API_BODY_PADDING, 1), body, request.body_size);
    api_reply reply;
    char *text = api_serve(run, &ECHO, &request, &reply) == FITD_OK
                     ? span_copy(run, (span){reply.pieces[0].iov_base, reply.pieces[0].iov_len})
                     : fitd_error_of(run)->detail;
    for (char *quote = text; (quote = strchr(quote, '"'));)
        *quote = '\'';
    return text;
}

enum {
    MIXTURE = TABLE_BOOLEANS_AS_NUMBERS | TABLE_NAMED_TEXT,
    MACHINE = TABLE_COUNTERS | TABLE_NAMED_TEXT | TABLE_ALL_TEXT,
};

#define PEOPLE "id,name,town,smokes,age\n1,Ann,Oslo,TRUE,30\n2,Bo,Bern,FALSE,41\n3,Cy,Oslo,,30\n4,Di,,TRUE,52\n"
#define KNOWN "known={'columns':['town','n'],'levels':[['Bern','Orl\\u00e9ans'],[1,2.5]]}"

static const struct {
    unsigned rules;
    const char *query, *body, *holds;
} CASES[] = {
    {0, "", PEOPLE, "'columns':['age'],'cells':[[30],[41],[30],[52]],'counts':[]"},
    {0, "columns=town", PEOPLE, "'Oslo' is not a number"},
    {0, "categorical=town", PEOPLE, "numeric columns alone"},
    {MIXTURE, "", PEOPLE, "'columns':['smokes','age'],'cells':[[1,30],[0,41],[null,30],[1,52]],'counts':[]"},
    {MIXTURE, "columns=age,town", PEOPLE,
     "'levels':[null,['Bern','Oslo']],'cells':[[30,1],[41,0],[30,1],[52,null]],'counts':[0,2]"},
    {MIXTURE, "categorical=town,age", PEOPLE,
     "'columns':['town','smokes','age'],'levels':[['Bern','Oslo'],null,[30,41,52]]"},
    {MIXTURE, "columns=age&categorical=town", PEOPLE, "'columns':['age','town']"},
    {MIXTURE, "exclude=town&categorical=town", PEOPLE, "'columns':['smokes','age']"},
    {MIXTURE, "exclude=age", PEOPLE, "'columns':['town','smokes'],'levels':[['Bern','Oslo'],null]"},
    {MIXTURE, "columns=name", PEOPLE, "'levels':[['Ann','Bo','Cy','Di']]"},
    {MIXTURE, "categorical=twon", PEOPLE, "did you mean 'town'"},
    {MIXTURE, "categorical=n", "n,x\n1,5\n2,6\n3+,7\n", "'levels':[['1','2','3+'],null]"},
    {MIXTURE, "", "a,b\nx,y\nz,w\n", "no column of numbers"},
    {MACHINE, "", PEOPLE, "'columns':['town','smokes','age'],'levels':[['Bern','Oslo'],[false,true],null]"},
    {MACHINE, "", PEOPLE, "'data':[['Oslo',true,30],['Bern',false,41],['Oslo',null,30],[null,true,52]]"},
    {MACHINE, "", PEOPLE, "name\\' is text with too many different values"},
    {MACHINE, "", "[[true,\"a\"],[false,\"a\"]]", "'levels':[[false,true],['a']]"},
    {MIXTURE, "adopt=1", "[[1,5],[0,2],[1,3]]", "'levels':[[0,1,7],null]"},
    {MIXTURE, "adopt=1", "[[true,1],[false,2]]", "'data':[[true,1],[false,2]]"},

    {0, KNOWN,
     "n,town\n2.50,Orle\xCC\x81"
     "ans\n1, Bern\n,\"\"\n,Bern\n",
     "'cells':[[1,1],[0,0],[0,null]],'counts':[2,2]"},
    {0, KNOWN, "n,town\n3,Rome\n1,Rome\n", "'cells':[[null,null],[null,0]]"},
    {0, KNOWN, "n,town\n1,Bern\n1,Rome\n",
     "{'code':'unknown_level','message':'column \\'town\\' has 1 cell of a level that the model has not seen, such as "
     "\\'Rome\\' in row 1, which counts as missing','column':'town'}"},
    {0, "known={'levels':[['1','3+'],[false,true]]}", "[[1,\"True\"],[\"3+\",0]]", "'data':[['1',true],['3+',false]]"},
    {0, "known={'levels':[['a','b'],null]}", "[[\"b\",4]]", "'cells':[[1,4]]"},
    {MIXTURE, "known={}", "[[true,4]]", "'cells':[[1,4]]"},
    {0, "known={'levels':[null]}", "[[1,2]]", "known.levels has 1 entries"},
    {0, "known={'levels':[null,['a',1]]}", "[[1,2]]", "known.levels"},

    {MACHINE, "", PEOPLE, "'weights':[],'transforms':['none','none','auto']"},
    {MIXTURE, "transform=LOG", PEOPLE, "'transforms':['none','log']"},
    {0, "transform={'b':'log','0':'none'}", "a,b,c\n1,2,3\n", "'transforms':['none','log','auto']"},
    {MACHINE, "transform={'*':'log'}", PEOPLE, "'transforms':['none','none','log']"},
    {MACHINE, "transform={'town':'log'}", PEOPLE, "not a numeric input"},
    {MACHINE, "transform={'age':'sqrt'}", PEOPLE, "transform takes 'auto', 'none' or 'log', or a JSON object"},
    {MACHINE, "transform=sqrt", PEOPLE, "and not 'sqrt'"},
    {0, "effective_rows=2", PEOPLE, "'weights':[0.5,0.5,0.5,0.5]"},
    {0, "effective_rows=16&row_weights=1e-300,0,1e-300,2e-300", PEOPLE, "'weights':[4,0,4,8]"},
    {0, "effective_rows=0", PEOPLE, "above 0"},
};

START_TEST(columns_are_typed_by_the_rules_and_the_options)
{
    fitd_run *run = test_run_open(1);
    const char *reply = ask(run, CASES[_i].rules, CASES[_i].query, CASES[_i].body, NULL);
    ck_assert_msg(strstr(reply, CASES[_i].holds), "%s\n  lacks %s", reply, CASES[_i].holds);
    test_run_close(run);
}
END_TEST

START_TEST(csv_has_the_levels_own_values)
{
    fitd_run *run = test_run_open(1);
    ck_assert_str_eq(ask(run, MACHINE, "decimals=0&categorical=t,n", "t,n,x\n\"a,b\",0.25,1.2\n=c,,2.7\n", "text/csv"),
                     "t,n,x\n'a,b',0.25,1\n'=c,,3\n");
    test_run_close(run);
}
END_TEST

START_TEST(past_the_limit_of_levels_a_column_is_refused_if_named_and_else_left_out)
{
    fitd_run *run = test_run_open(1);
    char *body = fitd_alloc(run, TABLE_MAX_CLASSES, 32), *to = stpcpy(body, "x,t\n");
    for (int row = 0; row < 2 * (TABLE_MAX_CLASSES + 1); row++)
        to += sprintf(to, "1,t%d\n", row / 2);
    ck_assert_ptr_nonnull(strstr(ask(run, MACHINE, "", body, NULL), "'columns':['x']"));
    ck_assert_ptr_nonnull(strstr(ask(run, MACHINE, "categorical=t", body, NULL), "column 't' has more than the 4096"));
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, columns_are_typed_by_the_rules_and_the_options, 0, COUNT_OF(CASES));
    tcase_add_test(tests, csv_has_the_levels_own_values);
    tcase_add_test(tests, past_the_limit_of_levels_a_column_is_refused_if_named_and_else_left_out);
}
