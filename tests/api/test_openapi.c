/* openapi.yaml says of each route's options what their declarations say: names, types, ranges and words. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <yaml.h>

#include "api/call/route.h"
#include "support/suite.h"

enum { MOST_WORDS = 64 };

static yaml_document_t spec;

static void load_spec(void)
{
    FILE *file = fopen("openapi.yaml", "r");
    ck_assert_ptr_nonnull(file);
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_file(&parser, file);
    ck_assert_msg(yaml_parser_load(&parser, &spec), "openapi.yaml: %s", parser.problem);
    yaml_parser_delete(&parser);
    fclose(file);
}

static void free_spec(void)
{
    yaml_document_delete(&spec);
}

static const char *text_of(const yaml_node_t *node)
{
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

static const yaml_node_pair_t *pair_at(const yaml_node_t *node, size_t index)
{
    if (!node || node->type != YAML_MAPPING_NODE)
        return NULL;
    const yaml_node_pair_t *pair = node->data.mapping.pairs.start + index;
    return pair < node->data.mapping.pairs.top ? pair : NULL;
}

static const yaml_node_t *child(const yaml_node_t *node, span key)
{
    for (size_t i = 0; pair_at(node, i); i++)
        if (span_is(key, text_of(yaml_document_get_node(&spec, pair_at(node, i)->key))))
            return yaml_document_get_node(&spec, pair_at(node, i)->value);
    return NULL;
}

static const yaml_node_t *member(const yaml_node_t *node, const char *key)
{
    return child(node, span_of(key));
}

static const yaml_node_t *element(const yaml_node_t *node, size_t index)
{
    if (!node || node->type != YAML_SEQUENCE_NODE)
        return NULL;
    const yaml_node_item_t *item = node->data.sequence.items.start + index;
    return item < node->data.sequence.items.top ? yaml_document_get_node(&spec, *item) : NULL;
}

/* What a node's $ref points at, or NULL. */
static const yaml_node_t *referent(const yaml_node_t *node)
{
    const char *path = strchr(text_of(member(node, "$ref")), '/');
    const yaml_node_t *found = path ? yaml_document_get_root_node(&spec) : NULL;
    for (; path && *path; path = strchrnul(path + 1, '/'))
        found = child(found, span_between(path + 1, strchrnul(path + 1, '/')));
    return found;
}

static const yaml_node_t *operation_of(const api_route *route)
{
    const yaml_node_t *found = member(member(member(yaml_document_get_root_node(&spec), "paths"), route->path), "post");
    ck_assert_msg(found, "openapi.yaml lacks POST %s", route->path);
    return found;
}

/* What a schema allows, over all its alternatives and items. */
typedef struct allowed {
    unsigned types; /* a bit for each of TYPES */
    double least, most;
    size_t word_count;
    const char *words[MOST_WORDS];
} allowed;

static const char *const TYPES[] = {"boolean", "integer", "number", "string", "array", "object"};
enum { BOOLEAN = 1, INTEGER = 2, NUMBER = 4, STRING = 8, ARRAY = 16, OBJECT = 32 };

static void gather(const yaml_node_t *schema, allowed *found)
{
    if (!schema)
        return;
    for (size_t i = 0; i < sizeof TYPES / sizeof *TYPES; i++)
        found->types |= (unsigned)(strcmp(text_of(member(schema, "type")), TYPES[i]) == 0) << i;
    const yaml_node_t *least = member(schema, member(schema, "minimum") ? "minimum" : "exclusiveMinimum");
    if (least)
        found->least = fmin(found->least, strtod(text_of(least), NULL));
    if (member(schema, "maximum"))
        found->most = fmax(found->most, strtod(text_of(member(schema, "maximum")), NULL));
    if (member(schema, "const"))
        found->words[found->word_count++] = text_of(member(schema, "const"));
    for (size_t i = 0; element(member(schema, "enum"), i); i++)
        found->words[found->word_count++] = text_of(element(member(schema, "enum"), i));
    for (size_t i = 0; element(member(schema, "anyOf"), i); i++)
        gather(element(member(schema, "anyOf"), i), found);
    gather(member(schema, "items"), found);
    gather(referent(schema), found);
}

static void check_words(const option *declared, const allowed *found)
{
    bool matched[MOST_WORDS] = {false};
    for (const option_word *word = declared->words; word && word->text; word++) {
        bool listed = false;
        for (size_t i = 0; i < found->word_count; i++)
            if (strcmp(found->words[i], word->text) == 0)
                listed = matched[i] = true;
        ck_assert_msg(listed, "the schema of %s lacks \"%s\"", declared->name, word->text);
    }
    for (size_t i = 0; i < found->word_count; i++)
        ck_assert_msg(matched[i], "%s does not take \"%s\"", declared->name, found->words[i]);
}

static void check_schema(const option *declared, const yaml_node_t *schema)
{
    static const unsigned NEEDED[] = {
        [OPTION_FLAG] = BOOLEAN,           [OPTION_COUNT] = INTEGER,
        [OPTION_NUMBER] = NUMBER,          [OPTION_WORD] = STRING,
        [OPTION_WORDS] = STRING | ARRAY,   [OPTION_COUNTS] = INTEGER | ARRAY,
        [OPTION_NUMBERS] = NUMBER | ARRAY, [OPTION_COLUMNS] = STRING | ARRAY,
        [OPTION_PER_ROW] = STRING | ARRAY, [OPTION_DOCUMENT] = OBJECT,
        [OPTION_CELLS] = STRING | ARRAY,   [OPTION_BY_COLUMN] = STRING | OBJECT,
    };
    allowed found = {.least = NAN, .most = NAN};
    gather(schema, &found);
    unsigned needed = NEEDED[declared->type];
    ck_assert_msg((found.types & needed) == needed, "the schema of %s is absent or of another type", declared->name);
    check_words(declared, &found);
    if (needed & (INTEGER | NUMBER)) {
        ck_assert_msg(found.least == declared->least, "%s starts at %g", declared->name, declared->least);
        ck_assert_msg(isinf(declared->most) ? isnan(found.most) : found.most == declared->most, "%s ends at %.17g",
                      declared->name, declared->most);
    }
}

static const option *declaration(const api_route *route, const route_options *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i]->name, name) == 0)
            return list->items[i];
    ck_abort_msg("%s has no option %s", route->path, name);
    return NULL;
}

START_TEST(query_parameters_are_the_declared_options)
{
    const api_route *route = api_route_at((size_t)_i);
    route_options list;
    route_list_options(route, &list);
    const yaml_node_t *parameters = member(operation_of(route), "parameters");
    size_t count = 0;
    for (size_t i = 0; element(parameters, i); i++) {
        const yaml_node_t *parameter = referent(element(parameters, i));
        if (strcmp(text_of(member(parameter, "in")), "query") != 0)
            continue;
        const yaml_node_t *content = member(member(parameter, "content"), "application/json");
        check_schema(declaration(route, &list, text_of(member(parameter, "name"))),
                     member(content ? content : parameter, "schema"));
        count++;
    }
    ck_assert_msg(count == list.count, "%s has %zu options, and the spec lists %zu", route->path, list.count, count);
}
END_TEST

/* Returns how many options a request's schema has, with those that it takes over from others. */
static size_t check_properties(const api_route *route, const route_options *list, const yaml_node_t *schema)
{
    size_t count = referent(schema) ? check_properties(route, list, referent(schema)) : 0;
    for (size_t i = 0; element(member(schema, "allOf"), i); i++)
        count += check_properties(route, list, element(member(schema, "allOf"), i));
    const yaml_node_pair_t *pair;
    for (size_t i = 0; (pair = pair_at(member(schema, "properties"), i)); i++) {
        const char *name = text_of(yaml_document_get_node(&spec, pair->key));
        if (strcmp(name, "data") == 0 && (route->shared & ROUTE_TABLE))
            continue;
        check_schema(declaration(route, list, name), yaml_document_get_node(&spec, pair->value));
        count++;
    }
    return count;
}

START_TEST(body_members_are_the_declared_options)
{
    const api_route *route = api_route_at((size_t)_i);
    route_options list;
    route_list_options(route, &list);
    const yaml_node_t *content = member(member(operation_of(route), "requestBody"), "content");
    size_t count = check_properties(route, &list, member(member(content, "multipart/form-data"), "schema"));
    ck_assert_msg(count == list.count, "%s has %zu options, and the spec lists %zu", route->path, list.count, count);
}
END_TEST

void add_tests(TCase *tests)
{
    int routes = 0;
    while (api_route_at((size_t)routes))
        routes++;
    tcase_add_checked_fixture(tests, load_spec, free_spec);
    tcase_add_loop_test(tests, query_parameters_are_the_declared_options, 0, routes);
    tcase_add_loop_test(tests, body_members_are_the_declared_options, 0, routes);
}
