#include <rastrum/basic.h>
#include <rastrum/debug.h>
#include <rastrum/math.h>

#include <math.h>

enum { CIRCLE_STEPS = 48, PEN_POINTS = 512 };

// Gathers lines into draws. From pen_down to pen_up, arithmetic is in IEEE's default mode.
typedef struct line_pen {
    const rst_debug *debug;
    rst_float_mode caller_mode;
    rst_color color;
    size_t count;
    rst_vec3 points[PEN_POINTS];
} line_pen;

void rst_debug_lines(const rst_debug *debug, const rst_vec3 *points, size_t count, rst_color color)
{
    if (count < 2) return;
    static const rst_vertex_layout color_layout = {sizeof(color), {[RST_COLOR] = {RST_UNORM8X4}}};
    rst_basic_effect effect = rst_basic_effect_default();
    effect.projection = debug->to_clip;
    effect.vertex_color_enabled = true;
    const rst_geometry lines = {.layout = &rst_layout_p,
                                .vertices = {points, count * sizeof(*points)},
                                .primitive = RST_LINES,
                                .instance_layout = &color_layout,
                                .instances = RST_BYTES(color)};
    rst_draw_basic(debug->context, &effect, &lines, debug->state);
}

static void pen_down(line_pen *pen, const rst_debug *debug, rst_color color)
{
    pen->debug = debug;
    pen->caller_mode = rst_float_mode_enter();
    pen->color = color;
    pen->count = 0;
}

static void flush(line_pen *pen)
{
    rst_debug_lines(pen->debug, pen->points, pen->count, pen->color);
    pen->count = 0;
}

static void pen_up(line_pen *pen)
{
    flush(pen);
    rst_float_mode_leave(pen->caller_mode);
}

static void add_line(line_pen *pen, rst_vec3 from, rst_vec3 to)
{
    if (pen->count == PEN_POINTS) flush(pen);
    pen->points[pen->count++] = from;
    pen->points[pen->count++] = to;
}

static rst_vec3 moved(rst_vec3 point, rst_vec3 direction, float amount)
{
    return rst_vec3_add(point, rst_vec3_multiply_scalar(direction, amount));
}

void rst_debug_line(const rst_debug *debug, rst_vec3 from, rst_vec3 to, rst_color color)
{
    rst_debug_lines(debug, (rst_vec3[]){from, to}, 2, color);
}

// The head is a square pyramid, so that it shows from every side.
static void add_arrow(line_pen *pen, rst_vec3 from, rst_vec3 to)
{
    const rst_vec3 shaft = rst_vec3_subtract(to, from), neck = moved(to, shaft, -0.15f);
    const rst_vec3 aside = fabsf(shaft.y) > fabsf(shaft.x) ? RST_VEC3_RIGHT : RST_VEC3_UP;
    const rst_vec3 unit = rst_vec3_normalize(rst_vec3_cross(shaft, aside));
    const rst_vec3 spokes[2] = {rst_vec3_multiply_scalar(unit, rst_vec3_length(shaft)),
                                rst_vec3_cross(shaft, unit)};
    rst_vec3 rim[4];
    for (int i = 0; i < 4; i++)
        rim[i] = moved(neck, spokes[i % 2], i < 2 ? 0.05f : -0.05f);
    add_line(pen, from, to);
    for (int i = 0; i < 4; i++) {
        add_line(pen, to, rim[i]);
        add_line(pen, rim[i], rim[(i + 1) % 4]);
    }
}

void rst_debug_arrow(const rst_debug *debug, rst_vec3 from, rst_vec3 to, rst_color color)
{
    line_pen pen;
    pen_down(&pen, debug, color);
    add_arrow(&pen, from, to);
    pen_up(&pen);
}

void rst_debug_axes(const rst_debug *debug, rst_mat4 world, float length)
{
    const rst_vec3 origin = rst_mat4_get_translation(world);
    const rst_vec3 axes[] = {rst_mat4_right(world), rst_mat4_up(world), rst_mat4_backward(world)};
    const rst_color colors[] = {RST_RED, RST_LIME, RST_BLUE};
    for (int i = 0; i < 3; i++) {
        line_pen pen;
        pen_down(&pen, debug, colors[i]);
        add_arrow(&pen, origin, moved(origin, axes[i], length));
        pen_up(&pen);
    }
}

void rst_debug_grid(const rst_debug *debug, int32_t cells, float cell_size, rst_color color)
{
    if (cells < 1 || cells > RST_MAX_GRID_CELLS) {
        rst_reject_draw(debug->context, cells < 1 ? RST_ERROR_ARGUMENT : RST_ERROR_LIMIT,
                        "debug grid: cells %d is outside 1 to %d", (int)cells, RST_MAX_GRID_CELLS);
        return;
    }
    line_pen pen;
    pen_down(&pen, debug, color);
    const float edge = (float)cells * cell_size / 2;
    for (int32_t i = 0; i <= cells; i++) {
        const float at = (float)(2 * i - cells) * cell_size / 2;
        add_line(&pen, (rst_vec3){at, 0, -edge}, (rst_vec3){at, 0, edge});
        add_line(&pen, (rst_vec3){-edge, 0, at}, (rst_vec3){edge, 0, at});
    }
    pen_up(&pen);
}

// Joins two loops of four corners.
static void add_edges(line_pen *pen, const rst_vec3 corners[8])
{
    for (int i = 0; i < 4; i++) {
        add_line(pen, corners[i], corners[(i + 1) % 4]);
        add_line(pen, corners[4 + i], corners[4 + (i + 1) % 4]);
        add_line(pen, corners[i], corners[4 + i]);
    }
}

void rst_debug_box(const rst_debug *debug, rst_box box, rst_color color)
{
    line_pen pen;
    rst_vec3 corners[8];
    pen_down(&pen, debug, color);
    rst_box_corners(box, corners);
    add_edges(&pen, corners);
    pen_up(&pen);
}

void rst_debug_frustum(const rst_debug *debug, const rst_frustum *frustum, rst_color color)
{
    line_pen pen;
    rst_vec3 corners[8];
    pen_down(&pen, debug, color);
    rst_frustum_corners(frustum, corners);
    add_edges(&pen, corners);
    pen_up(&pen);
}

void rst_debug_sphere(const rst_debug *debug, rst_sphere sphere, rst_color color)
{
    line_pen pen;
    pen_down(&pen, debug, color);
    rst_vec3 previous[3];
    for (int step = 0; step <= CIRCLE_STEPS; step++) {
        const float radians = RST_TWO_PI * (float)(step % CIRCLE_STEPS) / CIRCLE_STEPS;
        const float s = rst_sin(radians), c = rst_cos(radians);
        const rst_vec3 directions[3] = {{c, s, 0}, {0, c, s}, {s, 0, c}};
        for (int i = 0; i < 3; i++) {
            const rst_vec3 point = moved(sphere.center, directions[i], sphere.radius);
            if (step > 0) add_line(&pen, previous[i], point);
            previous[i] = point;
        }
    }
    pen_up(&pen);
}

void rst_debug_normals(const rst_debug *debug, const rst_mesh *mesh, rst_mat4 world, float length,
                       rst_color color)
{
    if (!mesh || rst_mesh_layout(mesh)->attributes[RST_NORMAL].format == RST_ABSENT) {
        rst_reject_draw(debug->context, RST_ERROR_ARGUMENT, "debug normals: mesh %s",
                        mesh ? "has no RST_NORMAL" : "is NULL");
        return;
    }
    line_pen pen;
    pen_down(&pen, debug, color);
    const rst_mat4 normal_matrix = rst_mat4_normal_matrix(world);
    for (uint32_t i = 0, count = rst_mesh_vertex_count(mesh); i < count; i++) {
        const rst_vec3 root =
            rst_vec3_transform(rst_vec4_xyz(rst_mesh_attribute(mesh, i, RST_POSITION)), world);
        const rst_vec3 normal = rst_vec3_transform_normal(
            rst_vec4_xyz(rst_mesh_attribute(mesh, i, RST_NORMAL)), normal_matrix);
        add_line(&pen, root, moved(root, rst_vec3_normalize(normal), length));
    }
    pen_up(&pen);
}
