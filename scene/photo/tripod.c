#include "tripod.h"

#include <math.h>
#include <rastrum/scalar.h>

static const rst_dvec3 origin = {0, 0, 0};

// The shortest rotation from +Y to `up` moves +Z against their sum. From -Y it is about Z.
static rst_dvec3 usual_front(rst_dvec3 up)
{
    const rst_dvec3 z = {0, 0, 1}, halfway = {up.x, up.y + 1, up.z};
    return halfway.y > 0 ? rst_dvec3_add_scaled(z, halfway, -up.z / halfway.y) : z;
}

rsti_axes rsti_upright_axes(rst_dvec3 up, rst_dvec3 front)
{
    up = rst_dvec3_length(up) > 0 ? rst_dvec3_normalize(up) : (rst_dvec3){0, 1, 0};
    rst_dvec3 right = rst_dvec3_cross(up, front);
    if (!(rst_dvec3_length(right) > 0)) right = rst_dvec3_cross(up, usual_front(up));
    right = rst_dvec3_normalize(right);
    return (rsti_axes){right, up, rst_dvec3_cross(right, up)};
}

// `from` turned toward `to`. Whole quarter turns are exact.
static rst_dvec3 turn(rst_dvec3 from, rst_dvec3 to, double degrees)
{
    const double within = fmod(degrees, 360), quarters = round(within / 90);
    const float radians = rst_to_radians((float)(within - quarters * 90));
    for (int i = 0; i < ((int)quarters + 4) % 4; i++) {
        const rst_dvec3 opposite = rst_dvec3_subtract(origin, from);
        from = to;
        to = opposite;
    }
    return rst_dvec3_normalize(rst_dvec3_add_scaled(
        rst_dvec3_add_scaled(origin, from, rst_cos(radians)), to, rst_sin(radians)));
}

rsti_axes rsti_axes_from_bearing(rsti_axes upright, rsti_bearing angles)
{
    const rst_dvec3 level = turn(upright.back, upright.right, angles.azimuth);
    const rst_dvec3 right = rst_dvec3_cross(upright.up, level),
                    back = turn(level, upright.up, angles.elevation);
    return (rsti_axes){right, rst_dvec3_cross(back, right), back};
}

static double degrees_of(double sine, double cosine)
{
    return rst_to_degrees(rst_atan2((float)sine, (float)cosine));
}

rsti_bearing rsti_bearing_of_axes(rsti_axes upright, rsti_axes camera)
{
    // Straight above or below, only the camera's right tells the azimuth.
    const rst_dvec3 level = rst_dvec3_cross(upright.up, camera.back);
    const rst_dvec3 right = rst_dvec3_length(level) > 1e-6 ? level : camera.right;
    return (rsti_bearing){
        degrees_of(-rst_dvec3_dot(right, upright.back), rst_dvec3_dot(right, upright.right)),
        degrees_of(rst_dvec3_dot(camera.back, upright.up), rst_dvec3_length(level))};
}

rsti_axes rsti_axes_from_back(rsti_axes upright, rst_dvec3 back)
{
    back = rst_dvec3_normalize(back);
    const rst_dvec3 level = rst_dvec3_cross(upright.up, back);
    const rst_dvec3 right =
        rst_dvec3_length(level) > 0 ? rst_dvec3_normalize(level) : upright.right;
    return (rsti_axes){right, rst_dvec3_cross(back, right), back};
}

rst_dvec3 rsti_tripod_eye(rsti_tripod camera)
{
    return rst_dvec3_add_scaled(camera.focal_point, camera.axes.back, camera.distance);
}

rst_mat4 rsti_tripod_view(rsti_tripod camera)
{
    const rst_dvec3 columns[3] = {camera.axes.right, camera.axes.up, camera.axes.back};
    rst_mat4 view = {.m[3][3] = 1};
    for (int i = 0; i < 3; i++) {
        view.m[0][i] = (float)columns[i].x;
        view.m[1][i] = (float)columns[i].y;
        view.m[2][i] = (float)columns[i].z;
        // With the axes as rounded, the focal point is centred however far out it lies.
        const rst_dvec3 rounded = {view.m[0][i], view.m[1][i], view.m[2][i]};
        view.m[3][i] =
            (float)(-rst_dvec3_dot(rounded, camera.focal_point) - (i == 2) * camera.distance);
    }
    return view;
}

rsti_tripod rsti_tripod_from_view(rst_mat4 view, rst_dvec3 subject)
{
    rst_dvec3 columns[3], eye = origin;
    for (int i = 0; i < 3; i++) {
        columns[i] = (rst_dvec3){view.m[0][i], view.m[1][i], view.m[2][i]};
        eye = rst_dvec3_add_scaled(eye, columns[i], -view.m[3][i]);
    }
    const double depth = rst_dvec3_dot(rst_dvec3_subtract(eye, subject), columns[2]);
    const double distance = depth > 0 ? depth : 1;
    return (rsti_tripod){rst_dvec3_add_scaled(eye, columns[2], -distance),
                         {columns[0], columns[1], columns[2]},
                         distance};
}
