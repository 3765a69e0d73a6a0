/* The summaries. Each is made from the reply alone, and computes nothing of its own. */
#include "cli/summary.h"

#include <math.h>

#include "cli/grid.h"
#include "cli/value.h"
#include "cli/wording.h"

enum { SHOWN_ROWS = 10, DISTINCTIVE = 2 };

typedef struct summary {
    fitd_run *run;
    FILE *file;
    value_list reply, model;
    grid *grid;
} summary;

static const char *text_of(const summary *self, value_list list, const char *name)
{
    return value_text(self->run, value_named(list, name));
}

static value_list list_of(const summary *self, value_list list, const char *name, size_t most)
{
    return value_elements(self->run, value_named(list, name), most);
}

static const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

static void flush_grid(const summary *self)
{
    grid_print(self->file, self->grid);
    memset(self->grid, 0, sizeof *self->grid);
}

/* Mixtures: a column for each component */

static void set_means(const summary *self, size_t component, span means)
{
    value_list names = list_of(self, self->model, "columns", TABLE_MAX_COLUMNS);
    value_list values = value_elements(self->run, means, TABLE_MAX_COLUMNS);
    for (size_t j = 0; j < values.count; j++) {
        if (names.count > 0)
            grid_set(self->grid, 2 + j, 0, "%s", value_text(self->run, value_at(names, j)));
        else
            grid_set(self->grid, 2 + j, 0, "column %zu", j);
        grid_set(self->grid, 2 + j, 1 + component, "%s", value_text(self->run, values.items[j].value));
    }
}

/* A quantity's mean and deviation, or a category's commonest level. */
static void set_column_profile(const summary *self, size_t row, size_t column, value_list about)
{
    value_list levels = value_members(self->run, value_named(about, "levels"));
    const json_member *commonest = levels.items;
    for (size_t i = 1; i < levels.count; i++)
        if (value_number(levels.items[i].value) > value_number(commonest->value))
            commonest = &levels.items[i];
    if (levels.count > 0)
        grid_set(self->grid, row, column, "%s %.0f%%", span_show(commonest->name).text,
                 100 * value_number(commonest->value));
    else if (value_is(value_named(about, "mean"), JSON_NUMBER))
        grid_set(self->grid, row, column, "%s ± %s", text_of(self, about, "mean"), text_of(self, about, "sd"));
}

static void set_profile(const summary *self, size_t component, value_list profile)
{
    value_list distinctive = list_of(self, profile, "distinctive", DISTINCTIVE);
    value_list columns = value_members(self->run, value_named(profile, "columns"));
    size_t row = 2;
    grid_set(self->grid, row, 0, "rows");
    grid_set(self->grid, row++, 1 + component, "%s", text_of(self, profile, "rows"));
    for (size_t i = 0; i < distinctive.count && i < columns.count; i++) {
        grid_set(self->grid, row + i, 0, "%s", i == 0 ? "stands out in" : "and in");
        grid_set(self->grid, row + i, 1 + component, "%s", value_text(self->run, distinctive.items[i].value));
    }
    row += (columns.count < DISTINCTIVE ? columns.count : DISTINCTIVE) + 1;
    for (size_t j = 0; j < columns.count; j++) {
        grid_set(self->grid, row + j, 0, "%s", span_show(columns.items[j].name).text);
        set_column_profile(self, row + j, 1 + component, value_members(self->run, columns.items[j].value));
    }
}

static void print_trust(const summary *self)
{
    double entropy = value_number(value_named(self->reply, "entropy"));
    if (!isnan(entropy))
        fprintf(self->file, "Entropy %.2f, where 1 means that every row's component is certain.\n", entropy);
    value_list test = value_members(self->run, value_named(self->reply, "count_test"));
    if (value_named(test, "p_value").bytes)
        fprintf(self->file, "Against a count of %s, p = %s.\n", text_of(self, test, "against"),
                text_of(self, test, "p_value"));
}

static void print_mixture(const summary *self)
{
    value_list weights = list_of(self, self->model, "weights", OPTION_MAX_ITEMS);
    value_list means = list_of(self, self->model, "means", GRID_COLUMNS),
               profile = list_of(self, self->reply, "profile", GRID_COLUMNS);
    value_list uncertainty = value_members(self->run, value_named(self->reply, "uncertainty"));
    value_list errors = list_of(self, uncertainty, "weights_se", GRID_COLUMNS);
    fprintf(self->file, "%zu component%s in %s rows. Log-likelihood %.2f, BIC %.2f.\n", weights.count,
            plural((double)weights.count), text_of(self, self->reply, "rows"),
            value_number(value_named(self->reply, "log_likelihood")), value_number(value_named(self->reply, "bic")));
    print_trust(self);
    grid_set(self->grid, 0, 0, "component");
    grid_set(self->grid, 1, 0, "share");
    for (size_t k = 0; k < weights.count; k++) {
        grid_set(self->grid, 0, 1 + k, "%zu", k);
        grid_set(self->grid, 1, 1 + k, k < errors.count ? "%.1f%% (se %.1f)" : "%.1f%%",
                 100 * value_number(weights.items[k].value), 100 * value_number(value_at(errors, k)));
        if (profile.count > 0)
            set_profile(self, k, value_members(self->run, value_at(profile, k)));
        else
            set_means(self, k, value_at(means, k));
    }
    flush_grid(self);
}

/* Relevance vector machines */

static void print_confusion(const summary *self, value_list validation)
{
    value_list classes = list_of(self, self->model, "classes", OPTION_MAX_ITEMS);
    value_list rows = list_of(self, validation, "confusion", GRID_ROWS);
    grid_set(self->grid, 0, 0, "true \\ predicted");
    for (size_t i = 0; i < classes.count; i++) {
        const char *name = value_text(self->run, classes.items[i].value);
        grid_set(self->grid, 0, 1 + i, "%s", name);
        grid_set(self->grid, 1 + i, 0, "%s", name);
        value_list counts = value_elements(self->run, value_at(rows, i), GRID_COLUMNS);
        for (size_t j = 0; j < counts.count; j++)
            grid_set(self->grid, 1 + i, 1 + j, "%s", value_text(self->run, counts.items[j].value));
    }
    flush_grid(self);
}

static void print_machine(const summary *self)
{
    static const struct {
        const char *label, *member, *baseline;
    } MEASURES[] = {
        {"RMSE", "rmse", "baseline_rmse"},
        {"R²", "r2", ""},
        {"coverage of the 95% interval", "coverage", ""},
        {"accuracy", "accuracy", "baseline_accuracy"},
        {"log loss", "log_loss", "baseline_log_loss"},
    };
    size_t vectors = list_of(self, self->reply, "relevance_vectors", TABLE_MAX_COLUMNS).count;
    bool classifies = value_is(value_named(self->model, "classes"), JSON_ARRAY);
    fprintf(self->file, "%s with %zu relevance vector%s, from %s rows. Log evidence %.2f.\n",
            classifies ? "Classification" : "Regression", vectors, plural((double)vectors),
            text_of(self, self->reply, "rows"), value_number(value_named(self->reply, "log_likelihood")));
    value_list validation = value_members(self->run, value_named(self->reply, "validation"));
    if (validation.count == 0)
        return;
    grid_set(self->grid, 0, 0, "on held-out rows");
    grid_set(self->grid, 0, 1, "model");
    grid_set(self->grid, 0, 2, "without inputs");
    for (size_t i = 0, row = 1; i < sizeof MEASURES / sizeof *MEASURES; i++) {
        if (!value_named(validation, MEASURES[i].member).bytes)
            continue;
        grid_set(self->grid, row, 0, "%s", MEASURES[i].label);
        grid_set(self->grid, row, 1, "%s", text_of(self, validation, MEASURES[i].member));
        grid_set(self->grid, row++, 2, "%s", text_of(self, validation, MEASURES[i].baseline));
    }
    flush_grid(self);
    if (classifies)
        print_confusion(self, validation);
}

/* Tables, and per-row results */

static void print_columns(const summary *self)
{
    static const char *const MEMBERS[] = {"index", "name", "type", "used", "missing"};
    value_list columns = list_of(self, self->reply, "columns", TABLE_MAX_COLUMNS);
    fprintf(self->file, "%s rows and %zu column%s.\n", text_of(self, self->reply, "rows"), columns.count,
            plural((double)columns.count));
    for (size_t row = 0; row <= columns.count; row++) {
        value_list about = value_members(self->run, row > 0 ? columns.items[row - 1].value : (span){0});
        for (size_t i = 0; i < sizeof MEMBERS / sizeof *MEMBERS; i++)
            grid_set(self->grid, row, i, "%s", row > 0 ? text_of(self, about, MEMBERS[i]) : MEMBERS[i]);
    }
    flush_grid(self);
}

/* Adds one per-row result, which takes a column of the grid for each value that a row has. */
static void add_result(const summary *self, json_member result)
{
    value_list rows = value_elements(self->run, result.value, SHOWN_ROWS);
    value_list names = list_of(self, self->reply, "columns", GRID_COLUMNS);
    size_t first = self->grid->columns;
    for (size_t row = 0; row < rows.count; row++) {
        bool is_wide = value_is(rows.items[row].value, JSON_ARRAY);
        value_list cells = is_wide ? value_elements(self->run, rows.items[row].value, TABLE_MAX_COLUMNS)
                                   : (value_list){1, &rows.items[row]};
        grid_set(self->grid, 1 + row, 0, "%zu", row);
        for (size_t j = 0; j < cells.count; j++) {
            if (is_wide && j < names.count)
                grid_set(self->grid, 0, first + j, "%s", value_text(self->run, names.items[j].value));
            else
                grid_set(self->grid, 0, first + j, is_wide ? "%s[%zu]" : "%s", span_show(result.name).text, j);
            grid_set(self->grid, 1 + row, first + j, "%s", value_text(self->run, cells.items[j].value));
        }
    }
}

static void print_rows(const summary *self)
{
    grid_set(self->grid, 0, 0, "row");
    for (size_t i = 0; i < self->reply.count; i++)
        if (!span_is(self->reply.items[i].name, "warnings") && !span_is(self->reply.items[i].name, "columns"))
            add_result(self, self->reply.items[i]);
    fprintf(self->file, self->grid->rows > SHOWN_ROWS ? "The first %d rows.\n" : "All rows.\n", SHOWN_ROWS);
    flush_grid(self);
}

/* The whole */

static const struct summariser {
    const char *path; /* NULL for every other route */
    void (*print)(const summary *self);
    const char *option, *value; /* what to ask for if only the summary is wanted, or NULL */
} SUMMARISERS[] = {
    {"/v1/gmm/fit", print_mixture, "include", "profile"},
    {"/v1/rvm/fit", print_machine, NULL, NULL},
    {"/v1/table", print_columns, "max_rows", "0"},
    {NULL, print_rows, NULL, NULL},
};

static const struct summariser *summariser_of(const api_route *route)
{
    const struct summariser *each = SUMMARISERS;
    while (each->path && strcmp(each->path, route->path) != 0)
        each++;
    return each;
}

void summary_adjust(cli_command *command)
{
    const struct summariser *each = summariser_of(command->route);
    if (each->option && !command_gives(command, "row_indexes"))
        command_default(command, each->option, each->value);
}

static span join_pieces(fitd_run *run, const api_reply *reply)
{
    size_t size = 0;
    for (size_t i = 0; i < reply->piece_count; i++)
        size += reply->pieces[i].iov_len;
    char *bytes = fitd_alloc(run, size, 1), *at = bytes;
    for (size_t i = 0; bytes && i < reply->piece_count; i++)
        at = mempcpy(at, reply->pieces[i].iov_base, reply->pieces[i].iov_len);
    return bytes ? span_trim((span){bytes, size}) : (span){0};
}

fitd_status summary_print(fitd_run *run, FILE *file, const cli_command *command, const api_reply *reply)
{
    summary self = {.run = run,
                    .file = file,
                    .reply = value_members(run, join_pieces(run, reply)),
                    .grid = fitd_alloc_zero(run, 1, sizeof(grid))};
    self.model = value_members(run, value_named(self.reply, "model"));
    if (fitd_failed(run))
        return fitd_status_of(run);
    summariser_of(command->route)->print(&self);
    value_list warnings = list_of(&self, self.reply, "warnings", FITD_MAX_WARNINGS);
    for (size_t i = 0; i < warnings.count; i++) {
        fputs(i == 0 ? "\nWarning: " : "Warning: ", file);
        wording_print(file, command, "", value_text(run, value_member(run, warnings.items[i].value, "message")));
        fputc('\n', file);
    }
    return fitd_status_of(run);
}
