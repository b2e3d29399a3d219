#include <rastrum/camera.h>

#include "fit.h"

#include <rastrum/matrix.h>
#include <rastrum/scalar.h>
#include <rastrum/vector.h>

#include <math.h>

// ---- Viewports --------------------------------------------------------------------------------

float rst_viewport_aspect_ratio(rst_viewport viewport)
{
    return viewport.height == 0 ? 0 : (float)viewport.width / (float)viewport.height;
}

bool rst_viewport_equals(rst_viewport a, rst_viewport b)
{
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height &&
           a.min_depth == b.min_depth && a.max_depth == b.max_depth;
}

rst_vec3 rst_viewport_project(rst_viewport viewport, rst_vec3 point, rst_mat4 projection,
                              rst_mat4 view, rst_mat4 world)
{
    const rst_vec3 device = rst_vec3_transform_coordinate(
        point, rst_mat4_multiply(rst_mat4_multiply(world, view), projection));
    return (rst_vec3){(float)(viewport.x + (1.0 + device.x) / 2 * viewport.width),
                      (float)(viewport.y + (1.0 - device.y) / 2 * viewport.height),
                      rst_lerp(viewport.min_depth, viewport.max_depth, device.z)};
}

static rst_vec2 to_device(rst_viewport viewport, double x, double y)
{
    return (rst_vec2){(float)((x - viewport.x) / viewport.width * 2 - 1),
                      (float)(1 - (y - viewport.y) / viewport.height * 2)};
}

// Undoing the projection first keeps a distant camera's position out of the depth's cancellation.
rst_vec3 rst_viewport_unproject(rst_viewport viewport, rst_vec3 screen, rst_mat4 projection,
                                rst_mat4 view, rst_mat4 world)
{
    const float depth = (screen.z - viewport.min_depth) / (viewport.max_depth - viewport.min_depth);
    const rst_vec4 device = rst_vec4_from_vec2(to_device(viewport, screen.x, screen.y), depth, 1);
    const rst_vec4 seen = rst_vec4_transform(device, rst_mat4_inverse(projection));
    const rst_vec4 point =
        rst_vec4_transform(seen, rst_mat4_inverse(rst_mat4_multiply(world, view)));
    return rst_vec3_divide_scalar(rst_vec4_xyz(point), point.w);
}

rst_ray rst_camera_ray(rst_viewport viewport, rst_vec2 position, rst_mat4 projection, rst_mat4 view)
{
    const rst_vec2 device = to_device(viewport, position.x, position.y);
    const rst_mat4 inverse = rst_mat4_inverse(projection);
    const rst_vec4 at_0 = rst_vec4_transform(rst_vec4_from_vec2(device, 0, 1), inverse);
    const rst_vec4 at_1 = rst_vec4_transform(rst_vec4_from_vec2(device, 1, 1), inverse);
    // In perspective, W is now one over the distance: zero, not infinity, at an infinite plane.
    const bool reversed = at_0.w == at_1.w ? at_1.z > at_0.z : at_1.w > at_0.w;
    const rst_vec4 first = reversed ? at_1 : at_0, last = reversed ? at_0 : at_1;

    const rst_vec3 start = rst_vec3_divide_scalar(rst_vec4_xyz(first), first.w);
    const rst_vec3 onward =
        rst_vec3_subtract(rst_vec4_xyz(last), rst_vec3_multiply_scalar(start, last.w));
    const rst_ray ray = rst_ray_transform((rst_ray){start, onward}, rst_mat4_inverse(view));
    return (rst_ray){ray.position, rst_vec3_normalize(ray.direction)};
}

// ---- Orbiting ---------------------------------------------------------------------------------

rst_orbit rst_orbit_default(void)
{
    return (rst_orbit){.distance = 5, .field_of_view = RST_PI / 6};
}

// The rows are the camera's right, up and backward.
static rst_mat4 orientation(rst_orbit orbit)
{
    return rst_mat4_multiply(rst_mat4_rotation_x(-orbit.elevation),
                             rst_mat4_rotation_y(orbit.azimuth));
}

// Half of the picture's height, at a distance of 1.
static float spread(rst_orbit orbit)
{
    return rst_tan(orbit.field_of_view / 2);
}

rst_vec3 rst_orbit_eye(rst_orbit orbit)
{
    return rst_ray_at((rst_ray){orbit.target, rst_mat4_backward(orientation(orbit))},
                      orbit.distance);
}

rst_mat4 rst_orbit_view(rst_orbit orbit)
{
    rst_mat4 view = rst_mat4_multiply(rst_mat4_translation(rst_vec3_negate(orbit.target)),
                                      rst_mat4_transpose(orientation(orbit)));
    view.m[3][2] -= orbit.distance;
    return view;
}

rst_mat4 rst_orbit_projection(rst_orbit orbit, float aspect_ratio, rst_box bounds)
{
    if (rst_box_is_empty(bounds))
        bounds = rst_box_from_sphere((rst_sphere){orbit.target, orbit.distance});
    const rst_box seen = rst_box_transform(bounds, rst_orbit_view(orbit));
    // Keeps a flat model, or a single point, off both planes.
    const float margin = 0.01f * (rst_vec3_length(rst_box_size(seen)) + orbit.distance);
    const float nearest = -seen.max.z - margin, farthest = -seen.min.z + margin;
    if (orbit.orthographic) {
        const float height = 2 * orbit.distance * spread(orbit);
        return rst_mat4_orthographic(height * aspect_ratio, height, nearest, farthest);
    }
    // With the eye among the bounds, the near plane comes as close as depth's precision allows.
    const float far_plane = rst_max(farthest, margin);
    const float near_plane = rst_max(nearest, rst_min(far_plane / 1000, orbit.distance / 10));
    return rst_mat4_perspective_field_of_view(orbit.field_of_view, aspect_ratio, near_plane,
                                              far_plane);
}

float rst_orbit_fit_distance(rst_orbit orbit, const rst_vec3 *points, size_t count,
                             float aspect_ratio, float fill)
{
    const rst_mat4 axes = orientation(orbit);
    const double half_height = (double)spread(orbit) * fill;
    rst_dvec3 directions[RSTI_FIT_DIRECTIONS];
    rsti_fit_directions(half_height * aspect_ratio, half_height, !orbit.orthographic, directions);
    double reach[RSTI_FIT_DIRECTIONS] = {0};
    for (size_t i = 0; i < count; i++) {
        const rst_dvec3 offset = rst_dvec3_from_vec3(rst_vec3_subtract(points[i], orbit.target));
        const rst_dvec3 seen = {
            rst_dvec3_dot(offset, rst_dvec3_from_vec3(rst_mat4_right(axes))),
            rst_dvec3_dot(offset, rst_dvec3_from_vec3(rst_mat4_up(axes))),
            rst_dvec3_dot(offset, rst_dvec3_from_vec3(rst_mat4_backward(axes)))};
        for (int d = 0; d < RSTI_FIT_DIRECTIONS; d++) {
            const double needed = rst_dvec3_dot(seen, directions[d]);
            if (needed > reach[d]) reach[d] = needed;
        }
    }
    return (float)rsti_fit_of(reach);
}

rst_orbit rst_orbit_frame(rst_orbit orbit, rst_box bounds, float aspect_ratio, float fill)
{
    if (rst_box_is_empty(bounds)) return orbit;
    rst_vec3 corners[8];
    rst_box_corners(bounds, corners);
    orbit.target = rst_box_center(bounds);
    const float distance = rst_orbit_fit_distance(orbit, corners, 8, aspect_ratio, fill);
    if (distance > 0) orbit.distance = distance;
    return orbit;
}

rst_orbit rst_orbit_rotate(rst_orbit orbit, float azimuth, float elevation)
{
    orbit.azimuth = rst_wrap_angle(orbit.azimuth + azimuth);
    orbit.elevation = rst_clamp(orbit.elevation + elevation, -RST_PI_OVER_2, RST_PI_OVER_2);
    return orbit;
}

rst_orbit rst_orbit_pan(rst_orbit orbit, float right, float down)
{
    const float height = 2 * orbit.distance * spread(orbit);
    const rst_vec3 shift = {-right * height, down * height, 0};
    orbit.target = rst_vec3_add(orbit.target, rst_vec3_transform_normal(shift, orientation(orbit)));
    return orbit;
}

rst_orbit rst_orbit_zoom(rst_orbit orbit, float factor)
{
    const float distance = orbit.distance / factor;
    if (distance >= FLT_MIN && distance <= FLT_MAX) orbit.distance = distance;
    return orbit;
}
