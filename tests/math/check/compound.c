#include "compound.h"

#include "values.h"

void decompose(table_row *row)
{
    rst_vec3 scale, translation;
    rst_quat rotation;
    PUT(rst_mat4_decompose(MAT(0), &scale, &rotation, &translation));
    PUT(scale), PUT(rotation), PUT(translation);
}

void recompose(table_row *row)
{
    rst_vec3 scale, translation;
    rst_quat rotation;
    rst_mat4_decompose(MAT(0), &scale, &rotation, &translation);
    PUT(rst_mat4_compose(scale, rotation, translation));
}

void normal_matrix(table_row *row)
{
    const rst_mat4 matrix = rst_mat4_normal_matrix(MAT(0));
    for (int i = 0; i < 3; i++)
        put_floats(row, matrix.m[i], 3 * sizeof(float));
}

void pack_3x4(table_row *row)
{
    rst_vec4 columns[3];
    rst_mat4_pack_3x4(MAT(0), columns);
    put_floats(row, columns, sizeof columns);
}

void to_column_major(table_row *row)
{
    float values[16];
    rst_mat4_to_column_major(MAT(0), values);
    put_floats(row, values, sizeof values);
}

void box_corners(table_row *row)
{
    rst_vec3 corners[8];
    rst_box_corners(BOX(0), corners);
    put_floats(row, corners, sizeof corners);
}

void frustum_corners(table_row *row)
{
    rst_vec3 corners[8];
    rst_frustum_corners(FRUSTUM(0), corners);
    put_floats(row, corners, sizeof corners);
}

void frustum_planes(table_row *row)
{
    put_floats(row, FRUSTUM(0)->planes, RST_FRUSTUM_PLANE_COUNT * sizeof(rst_plane));
}

static size_t input_points(table_row *row, rst_vec3 points[MAX_VALUES])
{
    const size_t count = input_count(row, 0);
    input_floats(row, 1, points, count * sizeof *points);
    return count;
}

void box_from_points(table_row *row)
{
    rst_vec3 points[MAX_VALUES];
    PUT(rst_box_from_points(points, input_points(row, points)));
}

void sphere_from_points(table_row *row)
{
    rst_vec3 points[MAX_VALUES];
    PUT(rst_sphere_from_points(points, input_points(row, points)));
}

void hit_box(table_row *row)
{
    rst_vec3 normal;
    const bool hit = rst_ray_hit_box(RAY(0), BOX(6), &row->distance, &normal);
    PUT(hit);
    if (hit) PUT(row->distance), PUT(normal);
}

static void put_voxel(table_row *row, rst_voxel_hit hit)
{
    PUT(hit.cell.x), PUT(hit.cell.y), PUT(hit.cell.z);
    PUT(hit.face.x), PUT(hit.face.y), PUT(hit.face.z);
    PUT(hit.distance);
}

void traverse_voxels(table_row *row)
{
    PUT(0);
    rst_voxel_walk walk = rst_voxel_walk_begin(RAY(0), F(6));
    for (rst_voxel_hit hit; row->result_count <= MAX_VALUES && rst_voxel_walk_next(&walk, &hit);) {
        row->results[0]++;
        put_voxel(row, hit);
    }
}

static bool is_listed(void *user, rst_cell cell)
{
    table_row *row = user;
    bool listed = false;
    for (size_t at = 8; at < 8 + 3 * input_count(row, 7); at += 3)
        listed |= rst_cell_equals(cell, (rst_cell){I(at), I(at + 1), I(at + 2)});
    return listed;
}

void cast_voxels(table_row *row)
{
    rst_voxel_hit hit;
    const bool found = rst_ray_cast_voxels(RAY(0), F(6), is_listed, row, &hit);
    PUT(found);
    if (found) put_voxel(row, hit);
}

void named_color(table_row *row)
{
    rst_color color;
    if (rst_color_from_name(row->input_text, &color)) PUT(rst_color_to_packed(color)), PUT(color);
}

static rst_curve input_curve(table_row *row, size_t at, rst_curve_key keys[MAX_VALUES])
{
    rst_curve curve = {.keys = keys, .capacity = MAX_VALUES};
    for (size_t left = input_count(row, at); left > 0; left--, at += 5)
        rst_curve_add(&curve, (rst_curve_key){F(at + 1), F(at + 2), F(at + 3), F(at + 4),
                                              (rst_curve_continuity)I(at + 5)});
    return curve;
}

void evaluate(table_row *row)
{
    rst_curve_key keys[MAX_VALUES];
    rst_curve curve = input_curve(row, 3, keys);
    curve.pre_loop = (rst_curve_loop)I(1);
    curve.post_loop = (rst_curve_loop)I(2);
    PUT(rst_curve_evaluate(&curve, F(0)));
}

static void put_tangents(table_row *row, const rst_curve *curve)
{
    for (size_t i = 0; i < curve->count; i++)
        PUT(curve->keys[i].tangent_in), PUT(curve->keys[i].tangent_out);
}

void compute_tangents(table_row *row)
{
    rst_curve_key keys[MAX_VALUES];
    rst_curve curve = input_curve(row, 2, keys);
    rst_curve_compute_tangents(&curve, (rst_curve_tangent)I(0), (rst_curve_tangent)I(1));
    put_tangents(row, &curve);
}

void compute_tangent(table_row *row)
{
    rst_curve_key keys[MAX_VALUES];
    rst_curve curve = input_curve(row, 3, keys);
    rst_curve_compute_tangent(&curve, input_count(row, 0), (rst_curve_tangent)I(1),
                              (rst_curve_tangent)I(2));
    put_tangents(row, &curve);
}

void add_keys(table_row *row)
{
    rst_curve_key keys[MAX_VALUES];
    const rst_curve curve = input_curve(row, 0, keys);
    for (size_t i = 0; i < curve.count; i++) {
        PUT(keys[i].position), PUT(keys[i].value), PUT(keys[i].tangent_in),
            PUT(keys[i].tangent_out);
        PUT(keys[i].continuity);
    }
}

void is_constant(table_row *row)
{
    rst_curve_key keys[MAX_VALUES];
    const rst_curve curve = input_curve(row, 0, keys);
    PUT(rst_curve_is_constant(&curve));
}
