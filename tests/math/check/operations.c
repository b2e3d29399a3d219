// The tables' names for operations, and the calls that they stand for.
#include "compound.h"
#include "values.h"

#define RUN(name, action) \
    if (strcmp(row->operation, name) == 0) return (action), true
#define OP(name, value) RUN(name, PUT(value))
#define HIT(name, test, a, b) RUN(name, put_hit(row, test(a, b, &row->distance)))

#define OPTIONAL(at) if_present(I(at), &V3((at) + 1))
#define VIEWPORT(at) \
    ((rst_viewport){I(at), I((at) + 1), I((at) + 2), I((at) + 3), F((at) + 4), F((at) + 5)})

static const rst_vec3 *if_present(bool present, const rst_vec3 *v)
{
    return present ? v : NULL;
}

static void put_hit(table_row *row, bool hit)
{
    PUT(hit);
    if (hit) PUT(row->distance);
}

static bool run_scalar(table_row *row)
{
    OP("MathHelper.E", RST_E);
    OP("MathHelper.Log10E", RST_LOG10_E);
    OP("MathHelper.Log2E", RST_LOG2_E);
    OP("MathHelper.Pi", RST_PI);
    OP("MathHelper.PiOver2", RST_PI_OVER_2);
    OP("MathHelper.PiOver4", RST_PI_OVER_4);
    OP("MathHelper.TwoPi", RST_TWO_PI);
    OP("MathHelper.Lerp", rst_lerp(F(0), F(1), F(2)));
    OP("MathHelper.SmoothStep", rst_smooth_step(F(0), F(1), F(2)));
    OP("MathHelper.Clamp", rst_clamp(F(0), F(1), F(2)));
    OP("MathHelper.Barycentric", rst_barycentric(F(0), F(1), F(2), F(3), F(4)));
    OP("MathHelper.CatmullRom", rst_catmull_rom(F(0), F(1), F(2), F(3), F(4)));
    OP("MathHelper.Hermite", rst_hermite(F(0), F(1), F(2), F(3), F(4)));
    OP("MathHelper.Min", rst_min(F(0), F(1)));
    OP("MathHelper.Max", rst_max(F(0), F(1)));
    OP("MathHelper.Distance", rst_distance(F(0), F(1)));
    OP("MathHelper.WithinEpsilon", rst_within_epsilon(F(0), F(1)));
    OP("MathHelper.ToDegrees", rst_to_degrees(F(0)));
    OP("MathHelper.ToRadians", rst_to_radians(F(0)));
    OP("MathHelper.WrapAngle", rst_wrap_angle(F(0)));
    return false;
}

static bool run_vec2(table_row *row)
{
    OP("Vector2.Zero", RST_VEC2_ZERO);
    OP("Vector2.One", RST_VEC2_ONE);
    OP("Vector2.UnitX", RST_VEC2_UNIT_X);
    OP("Vector2.UnitY", RST_VEC2_UNIT_Y);
    OP("Vector2.Add", rst_vec2_add(V2(0), V2(2)));
    OP("Vector2.Subtract", rst_vec2_subtract(V2(0), V2(2)));
    OP("Vector2.Multiply", rst_vec2_multiply(V2(0), V2(2)));
    OP("Vector2.Divide", rst_vec2_divide(V2(0), V2(2)));
    OP("Vector2.Min", rst_vec2_min(V2(0), V2(2)));
    OP("Vector2.Max", rst_vec2_max(V2(0), V2(2)));
    OP("Vector2.Dot", rst_vec2_dot(V2(0), V2(2)));
    OP("Vector2.Distance", rst_vec2_distance(V2(0), V2(2)));
    OP("Vector2.DistanceSquared", rst_vec2_distance_squared(V2(0), V2(2)));
    OP("Vector2.Equals", rst_vec2_equals(V2(0), V2(2)));
    OP("Vector2.Multiply.Scalar", rst_vec2_multiply_scalar(V2(0), F(2)));
    OP("Vector2.Divide.Scalar", rst_vec2_divide_scalar(V2(0), F(2)));
    OP("Vector2.Negate", rst_vec2_negate(V2(0)));
    OP("Vector2.Length", rst_vec2_length(V2(0)));
    OP("Vector2.LengthSquared", rst_vec2_length_squared(V2(0)));
    OP("Vector2.Normalize", rst_vec2_normalize(V2(0)));
    OP("Vector2.ToString", rst_vec2_to_string(V2(0)));
    OP("Vector2.Lerp", rst_vec2_lerp(V2(0), V2(2), F(4)));
    OP("Vector2.SmoothStep", rst_vec2_smooth_step(V2(0), V2(2), F(4)));
    OP("Vector2.Barycentric", rst_vec2_barycentric(V2(0), V2(2), V2(4), F(6), F(7)));
    OP("Vector2.CatmullRom", rst_vec2_catmull_rom(V2(0), V2(2), V2(4), V2(6), F(8)));
    OP("Vector2.Hermite", rst_vec2_hermite(V2(0), V2(2), V2(4), V2(6), F(8)));
    OP("Vector2.Clamp", rst_vec2_clamp(V2(0), V2(2), V2(4)));
    OP("Vector2.Transform.Matrix", rst_vec2_transform(V2(0), MAT(2)));
    OP("Vector2.Transform.Quaternion", rst_vec2_transform_quat(V2(0), QUAT(2)));
    OP("Vector2.Reflect", rst_vec2_reflect(V2(0), V2(2)));
    OP("Vector2.TransformNormal", rst_vec2_transform_normal(V2(0), MAT(2)));
    return false;
}

static bool run_vec3(table_row *row)
{
    OP("Vector3.Zero", RST_VEC3_ZERO);
    OP("Vector3.One", RST_VEC3_ONE);
    OP("Vector3.UnitX", RST_VEC3_UNIT_X);
    OP("Vector3.UnitY", RST_VEC3_UNIT_Y);
    OP("Vector3.Add", rst_vec3_add(V3(0), V3(3)));
    OP("Vector3.Subtract", rst_vec3_subtract(V3(0), V3(3)));
    OP("Vector3.Multiply", rst_vec3_multiply(V3(0), V3(3)));
    OP("Vector3.Divide", rst_vec3_divide(V3(0), V3(3)));
    OP("Vector3.Min", rst_vec3_min(V3(0), V3(3)));
    OP("Vector3.Max", rst_vec3_max(V3(0), V3(3)));
    OP("Vector3.Dot", rst_vec3_dot(V3(0), V3(3)));
    OP("Vector3.Distance", rst_vec3_distance(V3(0), V3(3)));
    OP("Vector3.DistanceSquared", rst_vec3_distance_squared(V3(0), V3(3)));
    OP("Vector3.Equals", rst_vec3_equals(V3(0), V3(3)));
    OP("Vector3.Multiply.Scalar", rst_vec3_multiply_scalar(V3(0), F(3)));
    OP("Vector3.Divide.Scalar", rst_vec3_divide_scalar(V3(0), F(3)));
    OP("Vector3.Negate", rst_vec3_negate(V3(0)));
    OP("Vector3.Length", rst_vec3_length(V3(0)));
    OP("Vector3.LengthSquared", rst_vec3_length_squared(V3(0)));
    OP("Vector3.Normalize", rst_vec3_normalize(V3(0)));
    OP("Vector3.ToString", rst_vec3_to_string(V3(0)));
    OP("Vector3.Lerp", rst_vec3_lerp(V3(0), V3(3), F(6)));
    OP("Vector3.SmoothStep", rst_vec3_smooth_step(V3(0), V3(3), F(6)));
    OP("Vector3.Barycentric", rst_vec3_barycentric(V3(0), V3(3), V3(6), F(9), F(10)));
    OP("Vector3.CatmullRom", rst_vec3_catmull_rom(V3(0), V3(3), V3(6), V3(9), F(12)));
    OP("Vector3.Hermite", rst_vec3_hermite(V3(0), V3(3), V3(6), V3(9), F(12)));
    OP("Vector3.Clamp", rst_vec3_clamp(V3(0), V3(3), V3(6)));
    OP("Vector3.Transform.Matrix", rst_vec3_transform(V3(0), MAT(3)));
    OP("Vector3.Transform.Quaternion", rst_vec3_transform_quat(V3(0), QUAT(3)));
    OP("Vector3.Reflect", rst_vec3_reflect(V3(0), V3(3)));
    OP("Vector3.TransformNormal", rst_vec3_transform_normal(V3(0), MAT(3)));
    OP("Vector3.UnitZ", RST_VEC3_UNIT_Z);
    OP("Vector3.Up", RST_VEC3_UP);
    OP("Vector3.Down", RST_VEC3_DOWN);
    OP("Vector3.Right", RST_VEC3_RIGHT);
    OP("Vector3.Left", RST_VEC3_LEFT);
    OP("Vector3.Forward", RST_VEC3_FORWARD);
    OP("Vector3.Backward", RST_VEC3_BACKWARD);
    OP("Vector3.Cross", rst_vec3_cross(V3(0), V3(3)));
    return false;
}

static bool run_vec4(table_row *row)
{
    OP("Vector4.Zero", RST_VEC4_ZERO);
    OP("Vector4.One", RST_VEC4_ONE);
    OP("Vector4.UnitX", RST_VEC4_UNIT_X);
    OP("Vector4.UnitY", RST_VEC4_UNIT_Y);
    OP("Vector4.Add", rst_vec4_add(V4(0), V4(4)));
    OP("Vector4.Subtract", rst_vec4_subtract(V4(0), V4(4)));
    OP("Vector4.Multiply", rst_vec4_multiply(V4(0), V4(4)));
    OP("Vector4.Divide", rst_vec4_divide(V4(0), V4(4)));
    OP("Vector4.Min", rst_vec4_min(V4(0), V4(4)));
    OP("Vector4.Max", rst_vec4_max(V4(0), V4(4)));
    OP("Vector4.Dot", rst_vec4_dot(V4(0), V4(4)));
    OP("Vector4.Distance", rst_vec4_distance(V4(0), V4(4)));
    OP("Vector4.DistanceSquared", rst_vec4_distance_squared(V4(0), V4(4)));
    OP("Vector4.Equals", rst_vec4_equals(V4(0), V4(4)));
    OP("Vector4.Multiply.Scalar", rst_vec4_multiply_scalar(V4(0), F(4)));
    OP("Vector4.Divide.Scalar", rst_vec4_divide_scalar(V4(0), F(4)));
    OP("Vector4.Negate", rst_vec4_negate(V4(0)));
    OP("Vector4.Length", rst_vec4_length(V4(0)));
    OP("Vector4.LengthSquared", rst_vec4_length_squared(V4(0)));
    OP("Vector4.Normalize", rst_vec4_normalize(V4(0)));
    OP("Vector4.ToString", rst_vec4_to_string(V4(0)));
    OP("Vector4.Lerp", rst_vec4_lerp(V4(0), V4(4), F(8)));
    OP("Vector4.SmoothStep", rst_vec4_smooth_step(V4(0), V4(4), F(8)));
    OP("Vector4.Barycentric", rst_vec4_barycentric(V4(0), V4(4), V4(8), F(12), F(13)));
    OP("Vector4.CatmullRom", rst_vec4_catmull_rom(V4(0), V4(4), V4(8), V4(12), F(16)));
    OP("Vector4.Hermite", rst_vec4_hermite(V4(0), V4(4), V4(8), V4(12), F(16)));
    OP("Vector4.Clamp", rst_vec4_clamp(V4(0), V4(4), V4(8)));
    OP("Vector4.Transform.Matrix", rst_vec4_transform(V4(0), MAT(4)));
    OP("Vector4.Transform.Quaternion", rst_vec4_transform_quat(V4(0), QUAT(4)));
    OP("Vector4.UnitZ", RST_VEC4_UNIT_Z);
    OP("Vector4.UnitW", RST_VEC4_UNIT_W);
    OP("Vector4.Transform.Vector2Matrix", rst_vec4_transform_vec2(V2(0), MAT(2)));
    OP("Vector4.Transform.Vector2Quaternion", rst_vec4_transform_vec2_quat(V2(0), QUAT(2)));
    OP("Vector4.Transform.Vector3Matrix", rst_vec4_transform_vec3(V3(0), MAT(3)));
    OP("Vector4.Transform.Vector3Quaternion", rst_vec4_transform_vec3_quat(V3(0), QUAT(3)));
    return false;
}

static bool run_matrix(table_row *row)
{
    OP("Matrix.Identity", RST_MAT4_IDENTITY);
    OP("Matrix.Right", rst_mat4_right(MAT(0)));
    OP("Matrix.Left", rst_mat4_left(MAT(0)));
    OP("Matrix.Up", rst_mat4_up(MAT(0)));
    OP("Matrix.Down", rst_mat4_down(MAT(0)));
    OP("Matrix.Backward", rst_mat4_backward(MAT(0)));
    OP("Matrix.Forward", rst_mat4_forward(MAT(0)));
    OP("Matrix.Translation", rst_mat4_get_translation(MAT(0)));
    OP("Matrix.Negate", rst_mat4_negate(MAT(0)));
    OP("Matrix.Transpose", rst_mat4_transpose(MAT(0)));
    OP("Matrix.Invert", rst_mat4_inverse(MAT(0)));
    OP("Matrix.Determinant", rst_mat4_determinant(MAT(0)));
    OP("Matrix.ToString", rst_mat4_to_string(MAT(0)));
    OP("Matrix.Add", rst_mat4_add(MAT(0), MAT(16)));
    OP("Matrix.Subtract", rst_mat4_subtract(MAT(0), MAT(16)));
    OP("Matrix.Multiply", rst_mat4_multiply(MAT(0), MAT(16)));
    OP("Matrix.Divide", rst_mat4_divide(MAT(0), MAT(16)));
    OP("Matrix.Equals", rst_mat4_equals(MAT(0), MAT(16)));
    OP("Matrix.Reparent", rst_mat4_reparent(MAT(0), MAT(16)));
    OP("Matrix.Multiply.Scalar", rst_mat4_multiply_scalar(MAT(0), F(16)));
    OP("Matrix.Divide.Scalar", rst_mat4_divide_scalar(MAT(0), F(16)));
    OP("Matrix.Lerp", rst_mat4_lerp(MAT(0), MAT(16), F(32)));
    OP("Matrix.Transform", rst_mat4_transform(MAT(0), QUAT(16)));
    OP("Matrix.CreateTranslation", rst_mat4_translation(V3(0)));
    OP("Matrix.CreateScale", rst_mat4_scale(V3(0)));
    OP("Matrix.CreateScale.Uniform", rst_mat4_scale_uniform(F(0)));
    OP("Matrix.CreateRotationX", rst_mat4_rotation_x(F(0)));
    OP("Matrix.CreateRotationY", rst_mat4_rotation_y(F(0)));
    OP("Matrix.CreateRotationZ", rst_mat4_rotation_z(F(0)));
    OP("Matrix.CreateFromAxisAngle", rst_mat4_from_axis_angle(V3(0), F(3)));
    OP("Matrix.CreateFromQuaternion", rst_mat4_from_quat(QUAT(0)));
    OP("Matrix.CreateFromYawPitchRoll", rst_mat4_from_yaw_pitch_roll(F(0), F(1), F(2)));
    OP("Matrix.CreatePerspectiveReverseZInfinite",
       rst_mat4_perspective_reverse_z_infinite(F(0), F(1), F(2)));
    OP("Matrix.CreateLookAt", rst_mat4_look_at(V3(0), V3(3), V3(6)));
    OP("Matrix.CreateLookAtLH", rst_mat4_look_at_left_handed(V3(0), V3(3), V3(6)));
    OP("Matrix.CreateWorld", rst_mat4_world(V3(0), V3(3), V3(6)));
    OP("Matrix.CreateOrthographic", rst_mat4_orthographic(F(0), F(1), F(2), F(3)));
    OP("Matrix.CreatePerspective", rst_mat4_perspective(F(0), F(1), F(2), F(3)));
    OP("Matrix.CreatePerspectiveFieldOfView",
       rst_mat4_perspective_field_of_view(F(0), F(1), F(2), F(3)));
    OP("Matrix.CreatePerspectiveFieldOfViewLH",
       rst_mat4_perspective_field_of_view_left_handed(F(0), F(1), F(2), F(3)));
    OP("Matrix.CreatePerspectiveReverseZ", rst_mat4_perspective_reverse_z(F(0), F(1), F(2), F(3)));
    OP("Matrix.CreateOrthographicOffCenter",
       rst_mat4_orthographic_off_center(F(0), F(1), F(2), F(3), F(4), F(5)));
    OP("Matrix.CreatePerspectiveOffCenter",
       rst_mat4_perspective_off_center(F(0), F(1), F(2), F(3), F(4), F(5)));
    OP("Matrix.CreateBillboard", rst_mat4_billboard(V3(0), V3(3), V3(6), OPTIONAL(9)));
    OP("Matrix.CreateConstrainedBillboard",
       rst_mat4_constrained_billboard(V3(0), V3(3), V3(6), OPTIONAL(9), OPTIONAL(13)));
    OP("Matrix.CreateShadow", rst_mat4_shadow(V3(0), PLANE(3)));
    OP("Matrix.CreateReflection", rst_mat4_reflection(PLANE(0)));
    RUN("Matrix.Decompose", decompose(row));
    RUN("Matrix.Decompose.Recompose", recompose(row));
    RUN("Matrix.NormalMatrix", normal_matrix(row));
    RUN("Matrix.Pack3x4", pack_3x4(row));
    RUN("Matrix.ToColumnMajor", to_column_major(row));
    OP("Matrix.TransformSurfaceNormal", rst_vec3_transform_surface_normal(V3(16), MAT(0)));
    OP("Matrix.TransformCoordinate", rst_vec3_transform_coordinate(V3(16), MAT(0)));
    return false;
}

static bool run_quaternion(table_row *row)
{
    OP("Quaternion.Identity", RST_QUAT_IDENTITY);
    OP("Quaternion.Add", rst_quat_add(QUAT(0), QUAT(4)));
    OP("Quaternion.Subtract", rst_quat_subtract(QUAT(0), QUAT(4)));
    OP("Quaternion.Multiply", rst_quat_multiply(QUAT(0), QUAT(4)));
    OP("Quaternion.Concatenate", rst_quat_concatenate(QUAT(0), QUAT(4)));
    OP("Quaternion.Divide", rst_quat_divide(QUAT(0), QUAT(4)));
    OP("Quaternion.Dot", rst_quat_dot(QUAT(0), QUAT(4)));
    OP("Quaternion.Equals", rst_quat_equals(QUAT(0), QUAT(4)));
    OP("Quaternion.Multiply.Scalar", rst_quat_multiply_scalar(QUAT(0), F(4)));
    OP("Quaternion.Negate", rst_quat_negate(QUAT(0)));
    OP("Quaternion.Conjugate", rst_quat_conjugate(QUAT(0)));
    OP("Quaternion.Inverse", rst_quat_inverse(QUAT(0)));
    OP("Quaternion.Normalize", rst_quat_normalize(QUAT(0)));
    OP("Quaternion.Length", rst_quat_length(QUAT(0)));
    OP("Quaternion.LengthSquared", rst_quat_length_squared(QUAT(0)));
    OP("Quaternion.ToString", rst_quat_to_string(QUAT(0)));
    OP("Quaternion.Lerp", rst_quat_lerp(QUAT(0), QUAT(4), F(8)));
    OP("Quaternion.Slerp", rst_quat_slerp(QUAT(0), QUAT(4), F(8)));
    OP("Quaternion.CreateFromAxisAngle", rst_quat_from_axis_angle(V3(0), F(3)));
    OP("Quaternion.CreateFromYawPitchRoll", rst_quat_from_yaw_pitch_roll(F(0), F(1), F(2)));
    OP("Quaternion.CreateFromRotationMatrix", rst_quat_from_rotation_matrix(MAT(0)));
    return false;
}

static bool run_box(table_row *row)
{
    OP("BoundingBox.Contains.Point", rst_box_contains_point(BOX(0), V3(6)));
    OP("BoundingBox.Contains.Box", rst_box_contains_box(BOX(0), BOX(6)));
    OP("BoundingBox.Intersects.Box", rst_box_intersects_box(BOX(0), BOX(6)));
    OP("BoundingBox.Contains.Sphere", rst_box_contains_sphere(BOX(0), SPHERE(6)));
    OP("BoundingBox.Intersects.Sphere", rst_box_intersects_sphere(BOX(0), SPHERE(6)));
    OP("BoundingBox.Contains.Frustum", rst_box_contains_frustum(BOX(0), FRUSTUM(6)));
    OP("BoundingBox.Intersects.Frustum", rst_box_intersects_frustum(BOX(0), FRUSTUM(6)));
    OP("BoundingBox.Intersects.Plane", rst_box_intersects_plane(BOX(0), PLANE(6)));
    HIT("BoundingBox.Intersects.Ray", rst_box_intersects_ray, BOX(0), RAY(6));
    OP("BoundingBox.Equals", rst_box_equals(BOX(0), BOX(6)));
    OP("BoundingBox.ToString", rst_box_to_string(BOX(0)));
    OP("BoundingBox.CreateFromSphere", rst_box_from_sphere(SPHERE(0)));
    OP("BoundingBox.CreateMerged", rst_box_merge(BOX(0), BOX(6)));
    OP("BoundingBox.FromCenterSize", rst_box_from_center_size(V3(0), V3(3)));
    OP("BoundingBox.Center", rst_box_center(BOX(0)));
    OP("BoundingBox.Size", rst_box_size(BOX(0)));
    OP("BoundingBox.Expand", rst_box_expand(BOX(0), F(6)));
    OP("BoundingBox.Translate", rst_box_translate(BOX(0), V3(6)));
    RUN("BoundingBox.GetCorners", box_corners(row));
    RUN("BoundingBox.CreateFromPoints", box_from_points(row));
    return false;
}

static bool run_sphere(table_row *row)
{
    OP("BoundingSphere.Contains.Point", rst_sphere_contains_point(SPHERE(0), V3(4)));
    OP("BoundingSphere.Contains.Box", rst_sphere_contains_box(SPHERE(0), BOX(4)));
    OP("BoundingSphere.Intersects.Box", rst_sphere_intersects_box(SPHERE(0), BOX(4)));
    OP("BoundingSphere.Contains.Sphere", rst_sphere_contains_sphere(SPHERE(0), SPHERE(4)));
    OP("BoundingSphere.Intersects.Sphere", rst_sphere_intersects_sphere(SPHERE(0), SPHERE(4)));
    OP("BoundingSphere.Contains.Frustum", rst_sphere_contains_frustum(SPHERE(0), FRUSTUM(4)));
    OP("BoundingSphere.Intersects.Frustum", rst_sphere_intersects_frustum(SPHERE(0), FRUSTUM(4)));
    OP("BoundingSphere.Intersects.Plane", rst_sphere_intersects_plane(SPHERE(0), PLANE(4)));
    HIT("BoundingSphere.Intersects.Ray", rst_sphere_intersects_ray, SPHERE(0), RAY(4));
    OP("BoundingSphere.Equals", rst_sphere_equals(SPHERE(0), SPHERE(4)));
    OP("BoundingSphere.ToString", rst_sphere_to_string(SPHERE(0)));
    OP("BoundingSphere.CreateFromBoundingBox", rst_sphere_from_box(BOX(0)));
    OP("BoundingSphere.CreateFromFrustum", rst_sphere_from_frustum(FRUSTUM(0)));
    OP("BoundingSphere.CreateMerged", rst_sphere_merge(SPHERE(0), SPHERE(4)));
    OP("BoundingSphere.Transform", rst_sphere_transform(SPHERE(0), MAT(4)));
    RUN("BoundingSphere.CreateFromPoints", sphere_from_points(row));
    return false;
}

static bool run_frustum(table_row *row)
{
    OP("BoundingFrustum.Contains.Point", rst_frustum_contains_point(FRUSTUM(0), V3(16)));
    OP("BoundingFrustum.Contains.Box", rst_frustum_contains_box(FRUSTUM(0), BOX(16)));
    OP("BoundingFrustum.Intersects.Box", rst_frustum_intersects_box(FRUSTUM(0), BOX(16)));
    OP("BoundingFrustum.Contains.Sphere", rst_frustum_contains_sphere(FRUSTUM(0), SPHERE(16)));
    OP("BoundingFrustum.Intersects.Sphere", rst_frustum_intersects_sphere(FRUSTUM(0), SPHERE(16)));
    OP("BoundingFrustum.Contains.Frustum", rst_frustum_contains_frustum(FRUSTUM(0), FRUSTUM(16)));
    OP("BoundingFrustum.Intersects.Frustum",
       rst_frustum_intersects_frustum(FRUSTUM(0), FRUSTUM(16)));
    OP("BoundingFrustum.Intersects.Plane", rst_frustum_intersects_plane(FRUSTUM(0), PLANE(16)));
    HIT("BoundingFrustum.Intersects.Ray", rst_frustum_intersects_ray, FRUSTUM(0), RAY(16));
    OP("BoundingFrustum.Equals", rst_frustum_equals(FRUSTUM(0), FRUSTUM(16)));
    OP("BoundingFrustum.ToString", rst_frustum_to_string(FRUSTUM(0)));
    OP("BoundingFrustum.MayIntersect.Box", rst_frustum_may_intersect_box(FRUSTUM(0), BOX(16)));
    OP("BoundingFrustum.MayIntersect.Sphere",
       rst_frustum_may_intersect_sphere(FRUSTUM(0), SPHERE(16)));
    RUN("BoundingFrustum.Planes", frustum_planes(row));
    RUN("BoundingFrustum.GetCorners", frustum_corners(row));
    return false;
}

static bool run_plane(table_row *row)
{
    OP("Plane.Intersects.Box", rst_plane_intersects_box(PLANE(0), BOX(4)));
    OP("Plane.Intersects.Sphere", rst_plane_intersects_sphere(PLANE(0), SPHERE(4)));
    OP("Plane.Intersects.Frustum", rst_plane_intersects_frustum(PLANE(0), FRUSTUM(4)));
    OP("Plane.FromPoints", rst_plane_from_points(V3(0), V3(3), V3(6)));
    OP("Plane.Dot", rst_plane_dot(PLANE(0), V4(4)));
    OP("Plane.DotCoordinate", rst_plane_dot_coordinate(PLANE(0), V3(4)));
    OP("Plane.DotNormal", rst_plane_dot_normal(PLANE(0), V3(4)));
    OP("Plane.Normalize", rst_plane_normalize(PLANE(0)));
    OP("Plane.ToString", rst_plane_to_string(PLANE(0)));
    OP("Plane.Transform.Matrix", rst_plane_transform(PLANE(0), MAT(4)));
    OP("Plane.Transform.Quaternion", rst_plane_transform_quat(PLANE(0), QUAT(4)));
    OP("Plane.Equals", rst_plane_equals(PLANE(0), PLANE(4)));
    return false;
}

static bool run_ray(table_row *row)
{
    HIT("Ray.Intersects.Box", rst_ray_intersects_box, RAY(0), BOX(6));
    HIT("Ray.Intersects.Sphere", rst_ray_intersects_sphere, RAY(0), SPHERE(6));
    HIT("Ray.Intersects.Frustum", rst_ray_intersects_frustum, RAY(0), FRUSTUM(6));
    HIT("Ray.Intersects.Plane", rst_ray_intersects_plane, RAY(0), PLANE(6));
    OP("Ray.Equals", rst_ray_equals(RAY(0), RAY(6)));
    OP("Ray.ToString", rst_ray_to_string(RAY(0)));
    RUN("Ray.Hit.Box", hit_box(row));
    RUN("Ray.TraverseVoxels", traverse_voxels(row));
    RUN("Ray.CastVoxels", cast_voxels(row));
    return false;
}

static bool run_point(table_row *row)
{
    OP("Point.Zero", RST_POINT_ZERO);
    OP("Point.Add", rst_point_add(POINT(0), POINT(2)));
    OP("Point.Subtract", rst_point_subtract(POINT(0), POINT(2)));
    OP("Point.Multiply", rst_point_multiply(POINT(0), POINT(2)));
    OP("Point.Divide", rst_point_divide(POINT(0), POINT(2)));
    OP("Point.Equals", rst_point_equals(POINT(0), POINT(2)));
    OP("Point.ToString", rst_point_to_string(POINT(0)));
    return false;
}

static bool run_rect(table_row *row)
{
    OP("Rectangle.Empty", RST_RECT_EMPTY);
    OP("Rectangle.Left", rst_rect_left(RECT(0)));
    OP("Rectangle.Right", rst_rect_right(RECT(0)));
    OP("Rectangle.Top", rst_rect_top(RECT(0)));
    OP("Rectangle.Bottom", rst_rect_bottom(RECT(0)));
    OP("Rectangle.Location", rst_rect_location(RECT(0)));
    OP("Rectangle.Center", rst_rect_center(RECT(0)));
    OP("Rectangle.IsEmpty", rst_rect_is_empty(RECT(0)));
    OP("Rectangle.ToString", rst_rect_to_string(RECT(0)));
    OP("Rectangle.Contains.Point", rst_rect_contains_point(RECT(0), POINT(4)));
    OP("Rectangle.Offset", rst_rect_offset(RECT(0), POINT(4)));
    OP("Rectangle.Contains.Rectangle", rst_rect_contains_rect(RECT(0), RECT(4)));
    OP("Rectangle.Equals", rst_rect_equals(RECT(0), RECT(4)));
    OP("Rectangle.Intersects", rst_rect_intersects(RECT(0), RECT(4)));
    OP("Rectangle.Intersect", rst_rect_intersect(RECT(0), RECT(4)));
    OP("Rectangle.Union", rst_rect_union(RECT(0), RECT(4)));
    OP("Rectangle.Inflate", rst_rect_inflate(RECT(0), I(4), I(5)));
    return false;
}

static bool run_color(table_row *row)
{
    OP("Color.FromInts.RGB", rst_color_from_rgb(I(0), I(1), I(2)));
    OP("Color.FromInts.RGBA", rst_color_from_rgba(I(0), I(1), I(2), I(3)));
    OP("Color.FromNonPremultiplied.Ints", rst_color_from_non_premultiplied(I(0), I(1), I(2), I(3)));
    OP("Color.FromVector3", rst_color_from_vec3(V3(0)));
    OP("Color.FromVector4", rst_color_from_vec4(V4(0)));
    OP("Color.FromNonPremultiplied.Vector4", rst_color_from_non_premultiplied_vec4(V4(0)));
    OP("Color.PackedValue", rst_color_to_packed(COLOR(0)));
    OP("Color.ToVector3", rst_color_to_vec3(COLOR(0)));
    OP("Color.ToVector4", rst_color_to_vec4(COLOR(0)));
    OP("Color.ToString", rst_color_to_string(COLOR(0)));
    OP("Color.Lerp", rst_color_lerp(COLOR(0), COLOR(4), F(8)));
    OP("Color.Multiply", rst_color_multiply(COLOR(0), F(4)));
    OP("Color.Equals", rst_color_equals(COLOR(0), COLOR(4)));
    RUN("Color.Named", named_color(row));
    OP("Color.Default", (rst_color){0});
    OP("Color.FromPackedValue", rst_color_from_packed((uint32_t)(int64_t)input(row, 0)));
    return false;
}

static bool run_curve(table_row *row)
{
    RUN("Curve.Evaluate", evaluate(row));
    RUN("Curve.ComputeTangents", compute_tangents(row));
    RUN("Curve.ComputeTangent", compute_tangent(row));
    RUN("Curve.AddKeys", add_keys(row));
    RUN("Curve.IsConstant", is_constant(row));
    return false;
}

static bool run_viewport(table_row *row)
{
    OP("Viewport.Project", rst_viewport_project(VIEWPORT(0), V3(6), MAT(9), MAT(25), MAT(41)));
    OP("Viewport.Unproject", rst_viewport_unproject(VIEWPORT(0), V3(6), MAT(9), MAT(25), MAT(41)));
    OP("Viewport.AspectRatio", rst_viewport_aspect_ratio(VIEWPORT(0)));
    OP("Viewport.ToString", rst_viewport_to_string(VIEWPORT(0)));
    return false;
}

bool run_operation(table_row *row)
{
    return run_scalar(row) || run_vec2(row) || run_vec3(row) || run_vec4(row) || run_matrix(row) ||
           run_quaternion(row) || run_box(row) || run_sphere(row) || run_frustum(row) ||
           run_plane(row) || run_ray(row) || run_point(row) || run_rect(row) || run_color(row) ||
           run_curve(row) || run_viewport(row);
}
