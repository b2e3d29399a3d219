// Three curves, one for each coordinate, carry an aeroplane and the camera that chases it. Plots
// show what a curve does beyond its keys, and how tangents shape it between them.
#include "sample.h"

enum { WAYPOINTS = 7 };

typedef struct flight {
    rst_curve_key keys[3][WAYPOINTS + 1];
    rst_curve axes[3];
    rst_mesh *hoop;
} flight;

static bool create(sample_host *host, void *state)
{
    static const float waypoints[WAYPOINTS][3] = {
        {-6, 3, 12}, {-12, 5, 2}, {-7, 3, -9}, {2, 6, -13}, {12, 4, -7}, {9, 2.5f, 3}, {4, 4, 12}};
    flight *self = state;
    for (int axis = 0; axis < 3; axis++) {
        rst_curve *curve = &self->axes[axis];
        *curve = (rst_curve){self->keys[axis], 0, WAYPOINTS + 1, RST_LOOP_CYCLE, RST_LOOP_CYCLE};
        for (int i = 0; i <= WAYPOINTS; i++)
            rst_curve_add(curve, (rst_curve_key){(float)i, waypoints[i % WAYPOINTS][axis]});
        rst_curve_compute_tangents(curve, RST_CURVE_TANGENT_SMOOTH, RST_CURVE_TANGENT_SMOOTH);
        // The ends are one place, so their tangents come from the keys on either side of it.
        curve->keys[0].tangent_out = curve->keys[WAYPOINTS].tangent_in =
            (waypoints[1][axis] - waypoints[WAYPOINTS - 1][axis]) / 2;
    }
    self->hoop =
        rst_shape_create(RST_SHAPE_TORUS, &(rst_shape_desc){{3, 0.2f, 3}, 64}, &host->error);
    return self->hoop != NULL;
}

static rst_vec3 point_at(const flight *self, float position)
{
    return (rst_vec3){rst_curve_evaluate(&self->axes[0], position),
                      rst_curve_evaluate(&self->axes[1], position),
                      rst_curve_evaluate(&self->axes[2], position)};
}

// On the path, facing along it and leaning into its bends.
static rst_mat4 place_at(const flight *self, float position)
{
    const rst_vec3 here = point_at(self, position), ahead = point_at(self, position + 0.2f);
    const rst_vec3 behind = point_at(self, position - 0.2f);
    const rst_vec3 inward = rst_vec3_subtract(rst_vec3_lerp(behind, ahead, 0.5f), here);
    return rst_mat4_world(here, rst_vec3_subtract(ahead, behind),
                          rst_vec3_add(RST_VEC3_UP, rst_vec3_multiply_scalar(inward, 2)));
}

static bool draw_flight(sample_host *host, const flight *self)
{
    const float position = host->time / 2;
    const rst_vec3 eye = rst_vec3_add(point_at(self, position - 0.36f), (rst_vec3){0, 2.2f, 0});
    sample_panel panel = sample_panel_at(host, 0, 0, 0.6f, 1);
    panel.effect.view = rst_mat4_look_at(eye, point_at(self, position + 0.3f), RST_VEC3_UP);
    panel.effect.fog = (rst_fog){true, {0.12f, 0.15f, 0.23f}, 8, 45};
    sample_begin(&panel);

    for (int x = -2; x <= 2; x++)
        for (int z = -2; z <= 2; z++)
            sample_draw_ground(&panel, (rst_vec3){20 * (float)x, 0, 20 * (float)z}, 20);
    for (int i = 0; i < 3 * WAYPOINTS; i++) {
        rst_basic_effect effect = panel.effect;
        effect.world =
            rst_mat4_multiply(rst_mat4_rotation_x(RST_PI_OVER_2), place_at(self, (float)i / 3));
        effect.diffuse_color = rst_color_to_vec3(sample_palette(i));
        rst_draw_basic(host->context, &effect, &(rst_geometry){.mesh = self->hoop}, NULL);
    }
    for (int i = 0; i < 10 * WAYPOINTS; i++)
        sample_draw_ball(&panel, point_at(self, (float)i / 10), 0.13f, SAMPLE_CHALK);
    sample_draw_aeroplane(&panel, place_at(self, position));
    return sample_end(&panel, NULL);
}

// Plots the curve from `-margin` to `1 + margin`, for values within `height` around 0.5.
static bool draw_plot(sample_host *host, int cell, const rst_curve *curve, float margin,
                      float height, const char *caption)
{
    enum { POINTS = 241 };
    const rst_point place = {cell % 2, cell / 2};
    sample_panel panel =
        sample_panel_at(host, 0.6f + 0.2f * (float)place.x, (float)place.y / 4, 0.2f, 0.25f);
    const rst_vec2 span = {1.16f * (1 + 2 * margin), 1.6f * height};
    rst_basic_effect *effect = &panel.effect;
    *effect = rst_basic_effect_default();
    effect->view = rst_mat4_translation((rst_vec3){-0.5f, 0.16f * height - 0.5f, -1});
    effect->projection = rst_mat4_orthographic(span.x, span.y, 0, 2);
    effect->vertex_color_enabled = true;

    rst_vertex_pc line[POINTS], keys[8];
    for (int i = 0; i < POINTS; i++) {
        const float x = rst_lerp(-margin, 1 + margin, (float)i / (POINTS - 1));
        line[i] = (rst_vertex_pc){{x, rst_curve_evaluate(curve, x), 0},
                                  x < 0 || x > 1 ? SAMPLE_TEAL : SAMPLE_AMBER};
    }
    for (size_t i = 0; i < curve->count; i++)
        keys[i] = (rst_vertex_pc){{curve->keys[i].position, curve->keys[i].value, 0}, SAMPLE_CHALK};

    sample_begin(&panel);
    rst_geometry geometry = {
        .layout = &rst_layout_pc, RST_BYTES(line), .primitive = RST_LINE_STRIP};
    rst_draw_basic(host->context, effect, &geometry, NULL);
    geometry.vertices = (rst_bytes){keys, curve->count * sizeof keys[0]};
    geometry.primitive = RST_POINTS;
    rst_draw_basic(host->context, effect, &geometry, &(rst_state){.point_size = 4 * host->unit});
    return sample_end(&panel, caption);
}

static bool draw(sample_host *host, void *state)
{
    static const char *const loops[] = {"Constant", "Cycle", "Cycle with offset", "Oscillate",
                                        "Linear"};
    static const char *const tangents[] = {"Flat tangents", "Linear tangents", "Smooth tangents"};
    bool ok = draw_flight(host, state);

    rst_curve_key ramp[] = {{0, 0.1f, 0.5f, 0.5f}, {0.5f, 1}, {1, 0.7f, 0.4f, 0.4f}};
    for (int32_t i = 0; ok && i < LENGTH(loops); i++) {
        const rst_curve curve = {ramp, 3, 3, (rst_curve_loop)i, (rst_curve_loop)i};
        ok = draw_plot(host, i, &curve, 2, i == RST_LOOP_CYCLE_OFFSET ? 3.4f : 2, loops[i]);
    }
    rst_curve_key hills[] = {{0, 0}, {0.25f, 0.55f}, {0.5f, 1}, {0.75f, 0.2f}, {1, 0.5f}};
    for (int32_t i = 0; ok && i < LENGTH(tangents); i++) {
        rst_curve curve = {hills, 5};
        rst_curve_compute_tangents(&curve, (rst_curve_tangent)i, (rst_curve_tangent)i);
        ok = draw_plot(host, LENGTH(loops) + i, &curve, 0, 1.1f, tangents[i]);
    }
    return ok;
}

static void destroy(void *state)
{
    rst_mesh_release(((flight *)state)->hoop);
}

const sample sample_curves = {
    .name = "curves",
    .keys = "The camera follows the curves",
    .time = 3.38f,
    .orbit = {.distance = 1, .field_of_view = 1},
    .state_size = sizeof(flight),
    .create = create,
    .draw = draw,
    .destroy = destroy,
};
