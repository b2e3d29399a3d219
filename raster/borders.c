// Fills the border of a mip image with the texels that a footprint meets beyond its edge.
#include "texels.h"

#include <string.h>

// Texels in a row or a column: `first`, then steps of `step`, which is a unit along one axis.
typedef struct line {
    rsti_mip_image image;
    rst_point first, step;
} line;

static rst_rect stretch_of(line l, int32_t skipped, int32_t count)
{
    const int32_t least = l.step.x + l.step.y < 0 ? skipped + count - 1 : skipped;
    return (rst_rect){l.first.x + l.step.x * least, l.first.y + l.step.y * least,
                      l.step.x ? count : 1, l.step.y ? count : 1};
}

static void reverse(uint8_t *texels, size_t count, size_t size)
{
    for (size_t i = 0; i < count / 2; i++) {
        uint8_t spare[RSTI_LARGEST_PIXEL], *a = texels + i * size,
                                           *b = texels + (count - 1 - i) * size;
        memcpy(spare, a, size);
        memcpy(a, b, size);
        memcpy(b, spare, size);
    }
}

static void copy_line(line to, line from, int32_t length)
{
    enum { RUN = 256 };
    uint8_t run[RUN * RSTI_LARGEST_PIXEL];
    const size_t size = rst_pixel_size(to.image.format);
    for (int32_t done = 0; done < length; done += RUN) {
        const int32_t count = length - done < RUN ? length - done : RUN;
        rsti_mip_image_read(from.image, stretch_of(from, done, count), run, (ptrdiff_t)size);
        if (to.step.x + to.step.y != from.step.x + from.step.y) reverse(run, (size_t)count, size);
        rsti_mip_image_write(to.image, stretch_of(to, done, count), run, (ptrdiff_t)size);
    }
}

static line row(rsti_mip_image image, int32_t x, int32_t y)
{
    return (line){image, {x, y}, {1, 0}};
}

static line column(rsti_mip_image image, int32_t x, int32_t y)
{
    return (line){image, {x, y}, {0, 1}};
}

// The columns come first, so that the rows carry their ends into the corners.
static void wrap(rsti_mip_image image, rst_rect changed)
{
    const int32_t width = image.width, height = image.height, y = changed.y;
    if (changed.x == 0) copy_line(column(image, width, y), column(image, 0, y), changed.height);
    if (changed.x + changed.width == width)
        copy_line(column(image, -1, y), column(image, width - 1, y), changed.height);
    if (y == 0) copy_line(row(image, -1, height), row(image, -1, 0), width + 2);
    if (y + changed.height == height)
        copy_line(row(image, -1, -1), row(image, -1, height - 1), width + 2);
}

// ---- Cube maps --------------------------------------------------------------------------------

// For each face, the axes along which s and t run, and their signs (Direct3D 11.3, 7.18.12).
static const struct {
    int32_t s_axis, s_sign, t_axis, t_sign;
} FACES[RSTI_CUBE_FACES] = {{2, -1, 1, -1}, {2, 1, 1, -1}, {0, 1, 2, 1},
                            {0, 1, 2, -1},  {0, 1, 1, -1}, {0, -1, 1, -1}};

// The face across the edge that `border` runs along, and in `texel` the place there of its
// texel `index`.
//
// In half texels from the cube's centre, faces lie at +-size and texel x at 2 x + 1 - size. A
// border texel is at +-(size + 1) on the axis that it overhangs, which names the other face.
// Folding it around the edge brings it to +-(size - 1) on this face's axis, and keeps the third
// coordinate.
static int32_t fold_around_edge(int32_t face, line border, int32_t index, rst_point *texel)
{
    const int32_t size = border.image.width;
    const rst_rect place = stretch_of(border, index, 1);
    int32_t point[3] = {0};
    point[face / 2] = face % 2 ? 1 - size : size - 1;
    point[FACES[face].s_axis] = FACES[face].s_sign * (2 * place.x + 1 - size);
    point[FACES[face].t_axis] = FACES[face].t_sign * (2 * place.y + 1 - size);
    const int32_t axis = border.step.y ? FACES[face].s_axis : FACES[face].t_axis;
    const int32_t other = 2 * axis + (point[axis] < 0);
    *texel = (rst_point){(FACES[other].s_sign * point[FACES[other].s_axis] + size - 1) / 2,
                         (FACES[other].t_sign * point[FACES[other].t_axis] + size - 1) / 2};
    return other;
}

static bool has_layer(rsti_texel_box box, int32_t layer)
{
    return layer >= box.layer && layer < box.layer + box.layer_count;
}

static void join_edges(const rsti_texels *texels, int32_t face, rsti_texel_box changed)
{
    const rsti_mip_image image = rsti_mip_image_at(texels, face, changed.level);
    const int32_t size = image.width;
    const line borders[4] = {row(image, 0, -1), row(image, 0, size), column(image, -1, 0),
                             column(image, size, 0)};
    for (int side = 0; side < 4; side++) {
        rst_point first, second;
        const int32_t other = fold_around_edge(face, borders[side], 0, &first);
        // A face that was drawn into fresh storage comes with no border of its own.
        if (!has_layer(changed, other) && !has_layer(changed, face)) continue;
        fold_around_edge(face, borders[side], 1, &second);
        const line edge = {rsti_mip_image_at(texels, other, changed.level),
                           first,
                           {second.x - first.x, second.y - first.y}};
        copy_line(borders[side], edge, size);
    }
}

// Only three texels meet at a cube's corner. Direct3D takes their mean for the fourth, so that each
// weighs 1/4 + 1/12 = 1/3 at the corner itself. They are added in the order of their faces' axes,
// so that all three faces round alike.
static void fill_corners(const rsti_texels *texels, int32_t face, int32_t level)
{
    const rsti_mip_image image = rsti_mip_image_at(texels, face, level);
    const size_t size = rsti_texel_size(texels);
    uint8_t stored[4 * 3 * RSTI_LARGEST_PIXEL];
    rst_rect corners[4];
    for (int32_t i = 0; i < 4; i++) {
        const int32_t x = i % 2 ? image.width - 1 : 0, y = i / 2 ? image.width - 1 : 0;
        corners[i] = (rst_rect){i % 2 ? x + 1 : -1, i / 2 ? y + 1 : -1, 1, 1};
        rst_rect by_axis[3];
        by_axis[face / 2] = (rst_rect){x, y, 1, 1};
        by_axis[FACES[face].s_axis] = (rst_rect){corners[i].x, y, 1, 1};
        by_axis[FACES[face].t_axis] = (rst_rect){x, corners[i].y, 1, 1};
        for (int32_t axis = 0; axis < 3; axis++)
            rsti_mip_image_read(image, by_axis[axis], stored + (size_t)(3 * i + axis) * size, 0);
    }
    float threes[4][3][4], means[4][4];
    rsti_image_convert((rst_image){threes, 12, 1, 0, RST_RGBA32F},
                       (rst_image){stored, 12, 1, 0, image.format}, true);
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 4; k++)
            means[i][k] =
                (float)(((double)threes[i][0][k] + threes[i][1][k] + threes[i][2][k]) / 3);
    rsti_image_convert((rst_image){stored, 4, 1, 0, image.format},
                       (rst_image){means, 4, 1, 0, RST_RGBA32F}, true);
    for (size_t i = 0; i < 4; i++)
        rsti_mip_image_write(image, corners[i], stored + i * size, 0);
}

void rsti_texels_fill_borders(const rsti_texels *texels, rsti_texel_box changed)
{
    if (!texels->info.cube) {
        for (int32_t i = 0; i < changed.layer_count; i++)
            wrap(rsti_mip_image_at(texels, changed.layer + i, changed.level), changed.rect);
        return;
    }
    const rst_float_mode mode = rst_float_mode_enter();
    for (int32_t face = 0; face < RSTI_CUBE_FACES; face++) {
        join_edges(texels, face, changed);
        fill_corners(texels, face, changed.level);
    }
    rst_float_mode_leave(mode);
}
