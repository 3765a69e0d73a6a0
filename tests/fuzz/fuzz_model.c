/* Stored models, loaded and used by every route that takes one. A reply must be JSON with finite numbers only. */
#include <cjson/cJSON.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/api.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    fitd_init();
    return 0;
}

static void require_finite(const cJSON *item)
{
    for (; item; item = item->next) {
        require(!cJSON_IsNumber(item) || isfinite(item->valuedouble));
        require_finite(item->child);
    }
}

static void check_reply(const api_reply *reply)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (size_t i = 0; i < reply->piece_count; i++)
        fwrite(reply->pieces[i].iov_base, 1, reply->pieces[i].iov_len, out);
    fclose(out);
    cJSON *parsed = cJSON_ParseWithOpts(text, NULL, true);
    require(parsed);
    require_finite(parsed);
    cJSON_Delete(parsed);
    free(text);
}

/* Returns whether the model was taken and only the data's width was wrong. */
static bool post(const char *path, const char *option, span model, const char *members)
{
    const api_route *route = api_route_at(0);
    for (size_t i = 1; strcmp(api_route_path(route), path) != 0; i++)
        route = api_route_at(i);
    fitd_run run;
    fuzz_open(&run);
    size_t room = model.size + strlen(members) + strlen(option) + sizeof "{,\"\":}" + API_BODY_PADDING;
    api_request request = {.body = fitd_alloc_zero(&run, room, 1)};
    request.body_size =
        (size_t)sprintf(request.body, "{%s,\"%s\":%.*s}", members, option, (int)model.size, model.bytes);
    api_reply reply;
    if (api_serve(&run, route, &request, &reply) == FITD_OK)
        check_reply(&reply);
    bool wrong_width =
        fitd_failed(&run) && fitd_error_of(&run)->code && strcmp(fitd_error_of(&run)->code, "wrong_width") == 0;
    fuzz_close(&run);
    return wrong_width;
}

#define EVERYTHING "\"include\":[\"labels\",\"responsibilities\",\"log_density\",\"imputed\",\"tail_probability\"]"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const MIXTURE_DATA[] = {
        EVERYTHING ",\"data\":[0,null,-1e9]", EVERYTHING ",\"data\":[[0,1],[null,2],[-1e9,3]]",
        EVERYTHING ",\"data\":[[0,1,2],[null,2,null]]", EVERYTHING ",\"data\":[[0,1,2,3],[null,2,3,-1e9]]"};
    static const char *const RVM_DATA[] = {"\"data\":[0,1,-1e9]", "\"data\":[[0,1],[-1e9,3]]",
                                           "\"data\":[[0,1,2],[1,-1e9,3]]", "\"data\":[[0,1,2,3],[1,2,3,-1e9]]"};
    span model = {size ? (const char *)bytes : "", size};
    for (size_t i = 0; i < 4 && post("/v1/gmm/predict", "model", model, MIXTURE_DATA[i]); i++)
        continue;
    for (size_t i = 0; i < 4 && post("/v1/rvm/predict", "model", model, RVM_DATA[i]); i++)
        continue;
    post("/v1/gmm/sample", "model", model, "\"rows\":3");

    /* These levels are those of the stored models that seed the fuzzer. */
    post("/v1/gmm/predict", "model", model, EVERYTHING ",\"data\":[[30,20,0,\"basic\"],[null,-1,5,\"pro\"]]");
    post("/v1/rvm/predict", "model", model, "\"data\":[[20,\"a\"],[null,\"c\"],[-1,null]]");
    post("/v1/gmm/fit", "init", model, "\"max_iterations\":2,\"data\":[[0,1],[1,3],[2,2],[9,null],[8,7],[7,9]]");
    return 0;
}
