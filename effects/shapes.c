// Every shape is a few grids of vertices, each bent by a function of its texture coordinates.
#include <rastrum/cpu.h>
#include <rastrum/scalar.h>
#include <rastrum/shapes.h>
#include <rastrum/vector.h>

#include <math.h>

// Seen from outside, u runs to the right and v down. `half` is half of the bounding box.
typedef rst_vertex_pnt patch_function(rst_vec2 uv, rst_vec3 half, int32_t side);

typedef struct patch {
    patch_function *vertex;
    int32_t side, columns, rows;
    bool pointed_top, pointed_bottom; // That row of vertices is one point.
} patch;

enum { MAX_PATCHES = 6 };

// The sine and cosine of a share of a turn. They are exact at quarters, so that seams close.
static rst_vec2 around(float turns)
{
    static const rst_vec2 quarters[] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
    if (4 * turns == floorf(4 * turns)) return quarters[(int)(4 * turns) % 4];
    return (rst_vec2){rst_sin(RST_TWO_PI * turns), rst_cos(RST_TWO_PI * turns)};
}

// The direction from the y axis; the seam is at the back.
static rst_vec3 outward(float u)
{
    const rst_vec2 turn = around(u);
    return (rst_vec3){-turn.x, 0, -turn.y};
}

static rst_vertex_pnt stretched(rst_vec3 position, rst_vec3 normal, rst_vec2 uv, rst_vec3 scale)
{
    const float longest = rst_max(scale.x, rst_max(scale.y, scale.z));
    normal = rst_vec3_divide(normal, rst_vec3_divide_scalar(scale, longest));
    return (rst_vertex_pnt){rst_vec3_multiply(position, scale), rst_vec3_normalize(normal), uv};
}

enum { TOP_FACE = 2 };

static rst_vertex_pnt cube_vertex(rst_vec2 uv, rst_vec3 half, int32_t side)
{
    static const rst_vec3 normals[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                       {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    const rst_vec3 normal = normals[side], down = {0, fabsf(normal.y) - 1, normal.y};
    const rst_vec3 across = rst_vec3_multiply_scalar(rst_vec3_cross(normal, down), 2 * uv.x - 1);
    const rst_vec3 position =
        rst_vec3_add(rst_vec3_add(normal, across), rst_vec3_multiply_scalar(down, 2 * uv.y - 1));
    return (rst_vertex_pnt){rst_vec3_multiply(position, half), normal, uv};
}

static rst_vertex_pnt plane_vertex(rst_vec2 uv, rst_vec3 half, int32_t side)
{
    return cube_vertex(uv, (rst_vec3){half.x, 0, half.z}, side);
}

static rst_vertex_pnt sphere_vertex(rst_vec2 uv, rst_vec3 half, int32_t side)
{
    (void)side;
    const rst_vec2 from_pole = around(uv.y / 2);
    rst_vec3 position = rst_vec3_multiply_scalar(outward(uv.x), from_pole.x);
    position.y = from_pole.y;
    return stretched(position, position, uv, half);
}

static rst_vertex_pnt torus_vertex(rst_vec2 uv, rst_vec3 half, int32_t side)
{
    (void)side;
    const rst_vec2 tube = around(uv.y); // It starts inside the hole, and goes over the top.
    const float tube_radius = half.y / half.x;
    const rst_vec3 out = outward(uv.x), normal = {-tube.y * out.x, tube.x, -tube.y * out.z};
    const rst_vec3 position = rst_vec3_add(rst_vec3_multiply_scalar(out, 1 - tube_radius),
                                           rst_vec3_multiply_scalar(normal, tube_radius));
    return stretched(position, normal, uv, (rst_vec3){half.x, half.x, half.z});
}

// Side 1 is the top, 0 the wall and -1 the bottom.
static rst_vertex_pnt cylinder_vertex(rst_vec2 uv, rst_vec3 half, int32_t side)
{
    const rst_vec3 out = outward(uv.x);
    if (side == 0) return stretched((rst_vec3){out.x, 1 - 2 * uv.y, out.z}, out, uv, half);
    const float y = (float)side, radius = side > 0 ? uv.y : 1 - uv.y;
    const rst_vec3 position = {out.x * radius, y, out.z * radius};
    return stretched(position, (rst_vec3){0, y, 0},
                     (rst_vec2){(1 + position.x) / 2, (1 + y * position.z) / 2}, half);
}

static int32_t list_patches(rst_shape shape, int32_t steps, patch patches[MAX_PATCHES])
{
    const int32_t half_steps = steps < 6 ? 3 : (steps + 1) / 2;
    switch (shape) {
    case RST_SHAPE_CUBE:
        for (int32_t side = 0; side < 6; side++)
            patches[side] = (patch){cube_vertex, side, steps, steps};
        return 6;
    case RST_SHAPE_SPHERE:
        patches[0] = (patch){sphere_vertex, 0, steps, half_steps, true, true};
        return 1;
    case RST_SHAPE_TORUS: patches[0] = (patch){torus_vertex, 0, steps, half_steps}; return 1;
    case RST_SHAPE_CYLINDER:
        patches[0] = (patch){cylinder_vertex, 1, steps, 1, true, false};
        patches[1] = (patch){cylinder_vertex, 0, steps, 1};
        patches[2] = (patch){cylinder_vertex, -1, steps, 1, false, true};
        return 3;
    case RST_SHAPE_PLANE: patches[0] = (patch){plane_vertex, TOP_FACE, steps, steps}; return 1;
    }
    return 0;
}

typedef struct builder {
    rst_vertex_pnt *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
} builder;

static void add_triangle(builder *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *indices = mesh->indices + mesh->index_count;
    indices[0] = a, indices[1] = b, indices[2] = c;
    mesh->index_count += 3;
}

// `step / count`, rounded so that counting from the other end gives exactly 1 minus it.
static float share(int32_t step, int32_t count)
{
    return 2 * step >= count ? (float)step / (float)count
                             : 1 - (float)(count - step) / (float)count;
}

static void add_patch(builder *mesh, const patch *grid, rst_vec3 half)
{
    for (int32_t row = 0; row <= grid->rows; row++) {
        for (int32_t column = 0; column <= grid->columns; column++) {
            const uint32_t here = mesh->vertex_count++, above = here - (uint32_t)grid->columns - 1;
            const rst_vec2 uv = {share(column, grid->columns), share(row, grid->rows)};
            mesh->vertices[here] = grid->vertex(uv, half, grid->side);
            if (row == 0 || column == 0) continue;
            if (!(grid->pointed_top && row == 1)) add_triangle(mesh, above - 1, above, here - 1);
            if (!(grid->pointed_bottom && row == grid->rows))
                add_triangle(mesh, above, here, here - 1);
        }
    }
}

static rst_mesh *build(rst_shape shape, const rst_shape_desc *desc, rst_error *error)
{
    patch patches[MAX_PATCHES];
    const int32_t patch_count = list_patches(shape, desc->segments, patches);
    size_t vertex_count = 0;
    for (int32_t i = 0; i < patch_count; i++)
        vertex_count += (size_t)(patches[i].columns + 1) * (size_t)(patches[i].rows + 1);

    const rst_allocator *allocator = &desc->allocator;
    builder parts = {rst_allocate(allocator, vertex_count, sizeof(rst_vertex_pnt), error),
                     rst_allocate(allocator, vertex_count, 6 * sizeof(uint32_t), error)};
    rst_mesh *mesh = NULL;
    if (parts.vertices && parts.indices) {
        for (int32_t i = 0; i < patch_count; i++)
            add_patch(&parts, &patches[i], rst_vec3_multiply_scalar(desc->size, 0.5f));
        mesh = rst_mesh_create(
            &(rst_mesh_desc){.layout = &rst_layout_pnt,
                             .vertices = {parts.vertices, vertex_count * sizeof(rst_vertex_pnt)},
                             .indices = {parts.indices, parts.index_count * sizeof(uint32_t)},
                             .allocator = *allocator,
                             .clockwise = true},
            error);
    }
    rst_free(allocator, parts.vertices);
    rst_free(allocator, parts.indices);
    return mesh;
}

// Fills in the defaults, and checks the rest.
static bool complete(rst_shape shape, rst_shape_desc *desc, rst_error *error)
{
    if ((unsigned)shape > RST_SHAPE_PLANE)
        return rst_fail(error, RST_ERROR_ARGUMENT, "shape %d is unknown", (int)shape);
    const bool flat = shape == RST_SHAPE_CUBE || shape == RST_SHAPE_PLANE;
    const int fewest = flat ? 1 : 3;
    if (desc->segments == 0) desc->segments = flat ? 1 : 32;
    if (desc->segments < fewest || desc->segments > RST_MAX_SHAPE_SEGMENTS)
        return rst_fail(error, desc->segments < fewest ? RST_ERROR_ARGUMENT : RST_ERROR_LIMIT,
                        "shape: segments %d is outside %d to %d", (int)desc->segments, fewest,
                        RST_MAX_SHAPE_SEGMENTS);
    rst_vec3 *size = &desc->size;
    if (size->x == 0) size->x = 1;
    if (size->y == 0) size->y = shape == RST_SHAPE_TORUS ? size->x / 4 : 1;
    if (size->z == 0) size->z = 1;
    if (!(size->x > 0 && size->y > 0 && size->z > 0 && isfinite(size->x + size->y + size->z)))
        return rst_fail(error, RST_ERROR_ARGUMENT, "shape: size is negative or not finite");
    if (shape == RST_SHAPE_TORUS && size->y > size->x / 2)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "shape: a torus's size.y, its tube, exceeds half of size.x");
    return true;
}

rst_mesh *rst_shape_create(rst_shape shape, const rst_shape_desc *desc, rst_error *error)
{
    rst_shape_desc full = desc ? *desc : (rst_shape_desc){0};
    const rst_float_mode mode = rst_float_mode_enter();
    rst_mesh *mesh = complete(shape, &full, error) ? build(shape, &full, error) : NULL;
    rst_float_mode_leave(mode);
    return mesh;
}
