// Affine transforms that differ from lane to lane, held as three columns.
#ifndef EFFECTS_SHADERS_COLUMNS_H
#define EFFECTS_SHADERS_COLUMNS_H

#include <rastrum/lane.h>

/// -1 where the mask holds, otherwise 1.
RST_INLINE rst_lane rsti_sign_where(rst_mask negative)
{
    return rst_lane_select(negative, rst_lane_splat(-1), rst_lane_splat(1));
}

RST_INLINE rst_lane3 rsti_transform_direction_by_columns(rst_lane3 v, const rst_lane4 columns[3])
{
    return (rst_lane3){rst_lane3_dot(v, rst_lane4_xyz(columns[0])),
                       rst_lane3_dot(v, rst_lane4_xyz(columns[1])),
                       rst_lane3_dot(v, rst_lane4_xyz(columns[2]))};
}

RST_INLINE rst_lane3 rsti_transform_point_by_columns(rst_lane3 v, const rst_lane4 columns[3])
{
    return rst_lane3_add(rsti_transform_direction_by_columns(v, columns),
                         (rst_lane3){columns[0].w, columns[1].w, columns[2].w});
}

/// Of the matrix with these rows, or columns: its inverse transpose times the determinant, which
/// exists even where that is zero. Returns the determinant.
RST_INLINE rst_lane rsti_cofactors(rst_lane3 x, rst_lane3 y, rst_lane3 z, rst_lane3 cofactors[3])
{
    cofactors[0] = rst_lane3_cross(y, z);
    cofactors[1] = rst_lane3_cross(z, x);
    cofactors[2] = rst_lane3_cross(x, y);
    return rst_lane3_dot(x, cofactors[0]);
}

/// Returns the handedness: -1 where the transform mirrors, otherwise 1.
RST_INLINE rst_lane rsti_cofactors_of_columns(const rst_lane4 columns[3], rst_lane3 cofactors[3])
{
    return rsti_sign_where(rsti_cofactors(rst_lane4_xyz(columns[0]), rst_lane4_xyz(columns[1]),
                                          rst_lane4_xyz(columns[2]), cofactors) < 0);
}

RST_INLINE rst_lane rsti_handedness_of_columns(const rst_lane4 columns[3])
{
    rst_lane3 unused[3];
    return rsti_cofactors_of_columns(columns, unused);
}

/// By the inverse transpose, apart from the length.
RST_INLINE rst_lane3 rsti_transform_normal_by_columns(rst_lane3 v, const rst_lane4 columns[3])
{
    rst_lane3 c[3];
    const rst_lane handedness = rsti_cofactors_of_columns(columns, c);
    return rst_lane3_multiply_scalar(
        (rst_lane3){rst_lane3_dot(v, c[0]), rst_lane3_dot(v, c[1]), rst_lane3_dot(v, c[2])},
        handedness);
}

#endif
