#include "tripod.h"

#include <math.h>
#include <rastrum/scalar.h>

static const point origin = {0, 0, 0};

point point_along(point start, point direction, double distance)
{
    return (point){start.x + direction.x * distance, start.y + direction.y * distance,
                   start.z + direction.z * distance};
}

point point_between(point from, point to)
{
    return point_along(to, from, -1);
}

double point_dot(point a, point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

double point_length(point vector)
{
    return sqrt(point_dot(vector, vector));
}

point point_from_vec3(rst_vec3 vector)
{
    return (point){vector.x, vector.y, vector.z};
}

static point cross(point a, point b)
{
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static point unit(point vector)
{
    const double length = point_length(vector);
    return (point){vector.x / length, vector.y / length, vector.z / length};
}

axes upright_axes(point up)
{
    // Turns are about Z, which stays in place, or else about X.
    const point x = {1, 0, 0}, z = {0, 0, 1};
    return up.z == 0 ? (axes){cross(up, z), up, z} : (axes){x, up, cross(x, up)};
}

// `from` turned toward `to`. Whole quarter turns are exact.
static point turn(point from, point to, double degrees)
{
    const double within = fmod(degrees, 360), quarters = round(within / 90);
    const float radians = rst_to_radians((float)(within - quarters * 90));
    for (int i = 0; i < ((int)quarters + 4) % 4; i++) {
        const point opposite = point_between(from, origin);
        from = to;
        to = opposite;
    }
    return unit(point_along(point_along(origin, from, rst_cos(radians)), to, rst_sin(radians)));
}

axes axes_from_bearing(axes upright, bearing angles)
{
    const point level = turn(upright.back, upright.right, angles.azimuth);
    const point right = cross(upright.up, level), back = turn(level, upright.up, angles.elevation);
    return (axes){right, cross(back, right), back};
}

static double degrees_of(double sine, double cosine)
{
    return rst_to_degrees(rst_atan2((float)sine, (float)cosine));
}

bearing bearing_of_axes(axes upright, axes camera)
{
    // Straight above or below, only the camera's right tells the azimuth.
    const point level = cross(upright.up, camera.back);
    const point right = point_length(level) > 1e-6 ? level : camera.right;
    return (bearing){degrees_of(-point_dot(right, upright.back), point_dot(right, upright.right)),
                     degrees_of(point_dot(camera.back, upright.up), point_length(level))};
}

axes axes_from_back(axes upright, point back)
{
    back = unit(back);
    const point level = cross(upright.up, back);
    const point right = point_length(level) > 0 ? unit(level) : upright.right;
    return (axes){right, cross(back, right), back};
}

point tripod_eye(tripod camera)
{
    return point_along(camera.focal_point, camera.axes.back, camera.distance);
}

rst_mat4 tripod_view(tripod camera)
{
    const point columns[3] = {camera.axes.right, camera.axes.up, camera.axes.back};
    rst_mat4 view = {.m[3][3] = 1};
    for (int i = 0; i < 3; i++) {
        view.m[0][i] = (float)columns[i].x;
        view.m[1][i] = (float)columns[i].y;
        view.m[2][i] = (float)columns[i].z;
        // With the axes as rounded, the focal point is centred however far out it lies.
        const point rounded = {view.m[0][i], view.m[1][i], view.m[2][i]};
        view.m[3][i] =
            (float)(-point_dot(rounded, camera.focal_point) - (i == 2) * camera.distance);
    }
    return view;
}

tripod tripod_from_view(rst_mat4 view, point subject)
{
    point columns[3], eye = origin;
    for (int i = 0; i < 3; i++) {
        columns[i] = (point){view.m[0][i], view.m[1][i], view.m[2][i]};
        eye = point_along(eye, columns[i], -view.m[3][i]);
    }
    const double depth = point_dot(point_between(subject, eye), columns[2]);
    const double distance = depth > 0 ? depth : 1;
    return (tripod){
        point_along(eye, columns[2], -distance), {columns[0], columns[1], columns[2]}, distance};
}
