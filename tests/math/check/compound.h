// The operations that take lists or give several results.
#ifndef CHECK_COMPOUND_H
#define CHECK_COMPOUND_H

#include "row.h"

void decompose(table_row *row);
void recompose(table_row *row);
void normal_matrix(table_row *row);
void pack_3x4(table_row *row);
void to_column_major(table_row *row);
void box_corners(table_row *row);
void frustum_corners(table_row *row);
void frustum_planes(table_row *row);
void box_from_points(table_row *row);
void sphere_from_points(table_row *row);
void hit_box(table_row *row);
void traverse_voxels(table_row *row);
void cast_voxels(table_row *row);
void named_color(table_row *row);
void evaluate(table_row *row);
void compute_tangents(table_row *row);
void compute_tangent(table_row *row);
void add_keys(table_row *row);
void is_constant(table_row *row);

#endif
