/* A mixture's profile, under the table's own names for its columns and levels. */
#include "api/routes/gmm_profile.h"

#include "format/number_text.h"
#include "table/left_out.h"

fitd_status gmm_profile_read(api_call *call, gmm_profile *self)
{
    return table_take_left_out(call->run, &call->table, &call->inputs, call->claimed, call->claimed_count,
                               &self->left_out, &self->others);
}

/* `room` holds NUMBER_TEXT_ROOM bytes. */
static const char *number_name(double number, char *room)
{
    *number_print_run(room, &number, 1, NUMBER_EXACT, "") = '\0';
    return room;
}

/* The selection that holds a column of the profile. Sets `*column` to its place there. */
static const table_selection *selection_of(const api_call *call, const gmm_profile *self, size_t *column)
{
    if (*column < call->inputs.count)
        return &call->inputs;
    *column -= call->inputs.count;
    return &self->left_out;
}

/* A column without a name goes by its index in the table. */
static const char *column_name(const api_call *call, const gmm_profile *self, size_t column, char *room)
{
    const table_selection *from = selection_of(call, self, &column);
    return from->names ? from->names[column] : number_name((double)from->indexes[column], room);
}

static void put_levels(api_call *call, const gmm_profile *self, size_t k, size_t column)
{
    const fitd_gmm_profile_column *about = &self->figures.about[column];
    const table_selection *from = selection_of(call, self, &column);
    const table_classes *levels = &from->levels[column];
    const double *numbers = about->values ? about->values : levels->numbers;
    char room[2 * NUMBER_TEXT_ROOM];
    json_begin_object(&call->out, "levels");
    for (size_t i = 0; i < about->levels; i++) {
        json_put_key(&call->out, levels->kind == TABLE_TEXT      ? levels->texts[i]
                                 : levels->kind != TABLE_BOOLEAN ? number_name(numbers[i], room)
                                 : numbers[i] != 0               ? "true"
                                                                 : "false");
        json_put_number(&call->out, NULL,
                        self->figures.level_shares[k * self->figures.levels + about->first_level + i]);
    }
    json_end_object(&call->out);
}

static void put_component(api_call *call, const gmm_profile *self, size_t k, bool has_others)
{
    const fitd_gmm_profile *figures = &self->figures;
    output *out = &call->out;
    char room[2 * NUMBER_TEXT_ROOM];
    json_begin_object(out, NULL);
    json_put_count(out, "rows", figures->rows[k]);
    json_put_number(out, "share", figures->shares[k]);
    json_begin_object(out, "columns");
    for (size_t j = 0, at = k * figures->columns; j < figures->columns && output_goes_on(out); j++, at++) {
        json_put_key(out, column_name(call, self, j, room));
        json_begin_object(out, NULL);
        if (figures->about[j].is_numeric) {
            json_put_number(out, "mean", figures->means[at]);
            json_put_number(out, "sd", figures->deviations[at]);
        }
        if (figures->about[j].levels > 0)
            put_levels(call, self, k, j);
        json_put_number(out, "separation", figures->separations[at]);
        json_end_object(out);
    }
    json_end_object(out);
    json_begin_array(out, "distinctive");
    for (size_t j = 0; has_others && j < figures->columns; j++)
        json_put_text(out, NULL, column_name(call, self, figures->distinctive[k * figures->columns + j], room));
    json_end_array(out);
    json_end_object(out);
}

void gmm_profile_put(api_call *call, const gmm_profile *self, size_t components)
{
    json_begin_array(&call->out, "profile");
    for (size_t k = 0; k < components && output_goes_on(&call->out); k++)
        put_component(call, self, k, components > 1);
    json_end_array(&call->out);
}
