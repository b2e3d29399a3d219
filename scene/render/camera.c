#include "camera.h"

#include <rastrum/scalar.h>

#include <math.h>
#include <string.h>

// NULL if there is none.
static const char *lens_fault(rst_lens lens)
{
    if (!(lens.field_of_view >= 0 && lens.field_of_view < RST_PI))
        return "the field of view must be at least 0 and below pi";
    if (lens.field_of_view == 0 && !(lens.height > 0 && isfinite(lens.height)))
        return "an orthographic lens needs a height above 0";
    if (!isfinite(lens.near_plane) || (lens.field_of_view > 0 && lens.near_plane < 0))
        return "the near plane must be finite, and not behind a perspective";
    if (lens.far_plane != 0 && !(lens.far_plane > lens.near_plane))
        return "the far plane must lie beyond the near plane";
    if (!(lens.aspect_ratio >= 0 && isfinite(lens.aspect_ratio)))
        return "the lens's aspect ratio must be finite and at least 0";
    if (!(lens.stretch >= 0 && isfinite(lens.stretch)))
        return "the lens's stretch must be finite and at least 0";
    if (!isfinite(lens.shift.x) || !isfinite(lens.shift.y)) return "the lens's shift is not finite";
    return NULL;
}

rst_lens rst_lens_from_intrinsics(rst_intrinsics intrinsics, int32_t width, int32_t height)
{
    return (rst_lens){
        .field_of_view = 2 * rst_atan2((float)height / 2, (float)intrinsics.fy),
        .shift = {(float)(intrinsics.cx / width - 0.5), (float)(intrinsics.cy / height - 0.5)},
        .stretch = (float)(intrinsics.fx / intrinsics.fy)};
}

bool rsti_camera_init(rsti_camera *camera, const rst_mat4 *view, rst_lens lens, int32_t width,
                      int32_t height, rst_error *error)
{
    const char *fault = lens_fault(lens);
    if (fault) return rst_fail(error, RST_ERROR_ARGUMENT, "%s", fault);
    if (width < 1 || height < 1 || width > RST_MAX_IMAGE_SIZE || height > RST_MAX_IMAGE_SIZE)
        return rst_fail(error, RST_ERROR_ARGUMENT, "a picture cannot be %dx%d", width, height);

    const bool perspective = lens.field_of_view > 0;
    const double widening = rsti_larger((double)lens.aspect_ratio * height / width, 1);
    const double half_height =
        widening * (perspective ? rst_tan(lens.field_of_view / 2) : lens.height / 2.0);
    const double half_width = half_height * width / height / (lens.stretch > 0 ? lens.stretch : 1);
    const bool fit_near = lens.near_plane == 0 && (perspective || lens.far_plane == 0);
    *camera = (rsti_camera){.view = rsti_affine_from_mat4(view),
                            .perspective = perspective,
                            .half_width = half_width,
                            .half_height = half_height,
                            .near_plane = fit_near ? -INFINITY : lens.near_plane,
                            .far_plane = lens.far_plane == 0 ? INFINITY : lens.far_plane,
                            .width = width,
                            .height = height,
                            .centre_x = -2 * half_width * lens.shift.x,
                            .centre_y = 2 * half_height * lens.shift.y};
    rsti_affine inverse;
    if (!rsti_affine_is_finite(&camera->view) || !rsti_affine_invert(&camera->view, &inverse))
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "the view matrix is singular or not finite; is the eye at its target?");
    return true;
}

static rsti_depth_range depths_of(const rsti_affine *box)
{
    return (rsti_depth_range){-rsti_box_reach(box, (rst_dvec3){0, 0, 1}),
                              rsti_box_reach(box, (rst_dvec3){0, 0, -1})};
}

bool rsti_camera_sees(const rsti_camera *camera, const rsti_affine *box, double margin)
{
    const rsti_depth_range depths = depths_of(box);
    if (depths.farthest < camera->near_plane || depths.nearest > camera->far_plane) return false;
    if (camera->perspective && depths.farthest <= 0) return false;

    for (int side = 0; side < 4; side++) {
        const bool vertical = side >= 2;
        const double sign = side % 2 ? -1 : 1;
        const double half =
            vertical
                ? camera->half_height * (1 + 2 * margin / camera->height) - sign * camera->centre_y
                : camera->half_width * (1 + 2 * margin / camera->width) - sign * camera->centre_x;
        const rst_dvec3 inward = {vertical ? 0 : sign, vertical ? sign : 0,
                                  camera->perspective ? -half : 0};
        if (rsti_box_reach(box, inward) < (camera->perspective ? 0 : -half)) return false;
    }
    return true;
}

void rsti_include_box(rsti_depth_range *range, const rsti_affine *box)
{
    const rsti_depth_range depths = depths_of(box);
    range->nearest = rsti_smaller(range->nearest, depths.nearest);
    range->farthest = rsti_larger(range->farthest, depths.farthest);
}

void rsti_narrow_to_subject(rsti_depth_range *range, const rsti_camera *camera,
                            const rst_box *subject)
{
    if (!subject) return;
    const rsti_affine box = rsti_affine_box(*subject, &camera->view);
    if (!rsti_camera_sees(camera, &box, 0)) return;
    const rsti_depth_range depths = depths_of(&box);
    range->nearest = rsti_larger(range->nearest, depths.nearest);
    range->farthest = rsti_smaller(range->farthest, depths.farthest);
}

// The planes keep their distance, which leaves room for what the caller draws around the scene.
void rsti_camera_fit(rsti_camera *camera, rsti_depth_range range)
{
    if (!(range.nearest <= range.farthest) || (camera->perspective && range.farthest <= 0))
        range = (rsti_depth_range){1, 1};
    const double room = range.farthest - range.nearest + 2 * camera->half_height;
    if (isinf(camera->near_plane)) {
        const double farthest = rsti_smaller(range.farthest, camera->far_plane);
        camera->near_plane =
            camera->perspective
                ? rsti_larger(rsti_smaller(range.nearest, farthest) / 4, farthest * 0x1p-16)
                : range.nearest - room;
    }
    if (isinf(camera->far_plane)) {
        const double farthest = rsti_larger(range.farthest, camera->near_plane);
        camera->far_plane = camera->perspective ? farthest * 4 : farthest + room;
    }
}

rst_mat4 rsti_camera_projection(const rsti_camera *camera, bool reverse_z)
{
    const double at_zero = reverse_z ? camera->far_plane : camera->near_plane;
    const double at_one = reverse_z ? camera->near_plane : camera->far_plane;
    const double slope = (camera->perspective ? at_one : 1) / (at_zero - at_one);
    rst_mat4 projection = {{{(float)(1 / camera->half_width), 0, 0, 0},
                            {0, (float)(1 / camera->half_height), 0, 0},
                            {0, 0, (float)slope, camera->perspective ? -1 : 0},
                            {0, 0, (float)(slope * at_zero), camera->perspective ? 0 : 1}}};
    // The centre is taken off in proportion to W, which is -Z in a perspective and otherwise 1.
    float *row = projection.m[camera->perspective ? 2 : 3];
    row[0] = (float)(0 - row[3] * camera->centre_x / camera->half_width);
    row[1] = (float)(0 - row[3] * camera->centre_y / camera->half_height);
    return projection;
}

rsti_camera rsti_camera_crop(const rsti_camera *camera, rst_rect rect)
{
    const double across = camera->half_width / camera->width;
    const double down = camera->half_height / camera->height;
    rsti_camera part = *camera;
    part.width = rect.width;
    part.height = rect.height;
    part.half_width = across * rect.width;
    part.half_height = down * rect.height;
    part.centre_x += across * (2 * rect.x + rect.width - camera->width);
    part.centre_y -= down * (2 * rect.y + rect.height - camera->height);
    return part;
}

rst_vec2 rsti_camera_depth_step(const rsti_camera *camera)
{
    const double pixel =
        2 * rsti_larger(camera->half_width / camera->width, camera->half_height / camera->height);
    return (rst_vec2){camera->perspective ? (float)pixel : 0,
                      (float)(pixel * rsti_camera_projection(camera, true).m[2][2])};
}

static bool is_zero(const uint8_t *bytes, size_t size)
{
    uint64_t any = 0;
    for (size_t at = 0; at < size; at += sizeof any) {
        uint64_t word;
        memcpy(&word, bytes + at, sizeof word);
        any |= word;
    }
    return any == 0;
}

void rsti_camera_distances(const rsti_camera *camera, rst_image depth)
{
    // Much of a picture is often empty, and is passed over a run at a time.
    enum { RUN = 16 };
    const rst_mat4 projection = rsti_camera_projection(camera, true);
    const double slope = projection.m[2][2], offset = projection.m[3][2];
    for (int32_t y = 0; y < depth.height; y++) {
        uint8_t *row = rst_image_row(depth, y);
        for (int32_t x = 0; x < depth.width; x += RUN) {
            uint8_t *place = row + (size_t)x * sizeof(float);
            const int32_t count = depth.width - x < RUN ? depth.width - x : RUN;
            if (count == RUN && is_zero(place, RUN * sizeof(float))) continue;
            for (int32_t i = 0; i < count; i++, place += sizeof(float)) {
                float z;
                memcpy(&z, place, sizeof z);
                if (z == 0) continue;
                z = (float)(camera->perspective ? offset / (z + slope) : (offset - z) / slope);
                memcpy(place, &z, sizeof z);
            }
        }
    }
}
