#include "texel_reference.h"

#include "guarded.h"
#include "srgb.h"

#include <math.h>

const int face_axes[6][3][3] = {
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}};

bool holds_bytes(rst_texture_format format)
{
    return format == RST_TEXTURE_RGBA8 || format == RST_TEXTURE_SRGB8 || format == RST_TEXTURE_R8;
}

static int32_t halved(int32_t size, int32_t level)
{
    return size >> level > 1 ? size >> level : 1;
}

extent extent_of(rst_texture_info info, int32_t level)
{
    return (extent){{halved(info.width, level), halved(info.height, level),
                     info.cube ? 6 : halved(info.layers, info.volume ? level : 0)}};
}

rst_texture_region region_of(rst_texture_info info, int32_t level, int32_t layer)
{
    return (rst_texture_region){.level = level,
                                .face = info.cube ? (rst_cube_face)layer : 0,
                                .layer = info.cube ? 0 : layer};
}

// ---- The copy ---------------------------------------------------------------------------------

/// A texel of a single channel takes only the first value.
static texel as_sampled(rst_texture_format format, const double v[4])
{
    if (format == RST_TEXTURE_DEPTH) return (texel){{v[0], v[0], v[0], 1}};
    if (format == RST_TEXTURE_R8 || format == RST_TEXTURE_R32F) return (texel){{v[0], 0, 0, 1}};
    return (texel){{v[0], v[1], v[2], v[3]}};
}

/// Bytes, or floats that need no rounding on their way in or out.
static rst_image layer_image(rst_texture_format format, extent e)
{
    const rst_pixel_format exchanged = holds_bytes(format)           ? RST_RGBA8
                                       : format == RST_TEXTURE_DEPTH ? RST_FLOAT32
                                                                     : RST_RGBA32F;
    return rst_image_create(e.sizes[0], e.sizes[1], exchanged, NULL);
}

static void remember(known_texture *k, int32_t level, int32_t layer, rst_image image)
{
    const size_t count = (size_t)image.width * (size_t)image.height,
                 channels = image.format == RST_FLOAT32 ? 1 : 4;
    for (size_t i = 0; i < count; i++) {
        double v[4] = {0};
        for (size_t c = 0; c < channels; c++) {
            const size_t index = i * channels + c;
            const uint8_t code = ((const uint8_t *)image.pixels)[index];
            v[c] = image.format != RST_RGBA8 ? ((const float *)image.pixels)[index]
                   : k->info.format == RST_TEXTURE_SRGB8 && c < 3 ? linear_value(code)
                                                                  : code / 255.0;
        }
        k->levels[level][(size_t)layer * count + i] = as_sampled(k->info.format, v);
    }
}

static void fill_at_random(rst_image image, random_state *random, bool halves)
{
    for (size_t i = 0; i < rst_image_packed_size(image) / 4; i++) {
        if (image.format == RST_RGBA8)
            ((uint32_t *)image.pixels)[i] = random_bits(random);
        else
            ((float *)image.pixels)[i] =
                halves ? (float)random_step(random, -2, 6, 256) : random_float(random, -2, 6);
    }
}

/// Writes random texels, or without `random` reads what there is.
static void exchange(known_texture *k, random_state *random)
{
    for (int32_t level = 0; level < k->info.levels; level++) {
        const extent e = extent_of(k->info, level);
        const rst_image image = layer_image(k->info.format, e);
        for (int32_t layer = 0; layer < e.sizes[2]; layer++) {
            const rst_texture_region region = region_of(k->info, level, layer);
            if (random) fill_at_random(image, random, k->info.format == RST_TEXTURE_RGBA16F);
            assert_true(random ? rst_texture_update(k->texture, &region, image, NULL)
                               : rst_texture_read(k->texture, &region, image, NULL));
            remember(k, level, layer, image);
        }
        rst_image_destroy(image);
    }
}

known_texture known_texture_create(random_state *random, rst_texture_desc desc)
{
    desc.allocator = guarded_allocator;
    known_texture k = {make_texture(desc), .range = holds_bytes(desc.format) ? 1 : 8};
    k.info = rst_texture_describe(k.texture);
    for (int32_t level = 0; level < k.info.levels; level++) {
        const extent e = extent_of(k.info, level);
        k.levels[level] =
            allocate((size_t)(e.sizes[0] * e.sizes[1]) * (size_t)e.sizes[2], sizeof(texel));
    }
    exchange(&k, random);
    return k;
}

void known_texture_read(known_texture *k)
{
    exchange(k, NULL);
}

void known_texture_destroy(const known_texture *k)
{
    rst_texture_release(k->texture);
    for (int32_t level = 0; level < k->info.levels; level++)
        free(k->levels[level]);
}

texel known_texel(const known_texture *k, int32_t level, int32_t x, int32_t y, int32_t layer)
{
    const extent e = extent_of(k->info, level);
    return k->levels[level][(layer * e.sizes[1] + y) * e.sizes[0] + x];
}

// ---- One level --------------------------------------------------------------------------------

typedef struct sampling {
    const known_texture *k;
    rst_sampler sampler;
    int face;
    bool point, doubtful;
    texel sum;
} sampling;

static void add(sampling *s, texel t, double weight)
{
    for (int c = 0; c < 4; c++)
        s->sum.channels[c] += weight * t.channels[c];
}

static double whole_part(sampling *s, double x)
{
    s->doubtful |= fabs(x - rint(x)) < 4e-3;
    return floor(x);
}

static double along(const double direction[3], const int axis[3])
{
    return direction[0] * axis[0] + direction[1] * axis[1] + direction[2] * axis[2];
}

static int face_of(const double direction[3])
{
    int face = 0;
    for (int other = 1; other < 6; other++)
        if (along(direction, face_axes[other][0]) >= along(direction, face_axes[face][0]))
            face = other;
    return face;
}

/// From 0 to 1 across the face for `axis` 0, and down it for 1.
static double on_face(const double direction[3], int face, int axis)
{
    return (along(direction, face_axes[face][1 + axis]) / along(direction, face_axes[face][0]) +
            1) /
           2;
}

/// A texel beyond an edge is the first across it; beyond a corner, the mean of the three there.
static void add_cube_texel(sampling *s, int32_t level, const double place[2], double weight)
{
    const double side = extent_of(s->k->info, level).sizes[0], limit = 1 + 1e-6;
    const double x = fmin(fmax(place[0], 0), side - 1), y = fmin(fmax(place[1], 0), side - 1);
    const double three[3][2] = {{place[0], y}, {x, place[1]}, {x, y}};
    const int count = x != place[0] && y != place[1] ? 3 : 1;
    for (int n = 0; n < count; n++) {
        double direction[3];
        for (int i = 0; i < 3; i++) {
            direction[i] = face_axes[s->face][0][i];
            for (int axis = 0; axis < 2; axis++) {
                const double offset = (2 * (count == 3 ? three[n] : place)[axis] + 1) / side - 1;
                direction[i] += fmin(fmax(offset, -limit), limit) * face_axes[s->face][1 + axis][i];
            }
        }
        const int face = face_of(direction);
        add(s,
            known_texel(s->k, level, (int32_t)(on_face(direction, face, 0) * side),
                        (int32_t)(on_face(direction, face, 1) * side), face),
            weight / count);
    }
}

/// -1 for the border.
static int32_t addressed(rst_address mode, double index, int32_t size)
{
    if (mode == RST_ADDRESS_BORDER) return index < 0 || index >= size ? -1 : (int32_t)index;
    if (mode == RST_ADDRESS_CLAMP) return (int32_t)fmin(fmax(index, 0), size - 1);
    const int32_t period = mode == RST_ADDRESS_WRAP ? size : 2 * size;
    const int32_t place = (int32_t)(index - period * floor(index / period));
    return place < size ? place : period - 1 - place;
}

static void add_texel(sampling *s, int32_t level, const double place[3], double weight)
{
    const rst_texture_info info = s->k->info;
    const extent e = extent_of(info, level);
    const int32_t x = addressed(s->sampler.address_u, place[0], e.sizes[0]),
                  y = addressed(s->sampler.address_v, place[1], e.sizes[1]),
                  z = addressed(info.volume ? s->sampler.address_w : RST_ADDRESS_CLAMP, place[2],
                                e.sizes[2]);
    const rst_vec4 b = s->sampler.border_color;
    double border[] = {b.x, b.y, b.z, b.w};
    for (int c = 0; c < 4 && holds_bytes(info.format); c++)
        border[c] = fmin(fmax(border[c], 0), 1);
    add(s,
        x < 0 || y < 0 || z < 0 ? as_sampled(info.format, border)
                                : known_texel(s->k, level, x, y, z),
        weight);
}

static void add_level(sampling *s, int32_t level, const double at[3], double share)
{
    const extent e = extent_of(s->k->info, level);
    const int axes = s->k->info.volume ? 3 : 2;
    const double layer = s->k->info.layers && axes == 2 ? whole_part(s, at[2] + 0.5) : 0;
    for (int tap = 0; tap < (s->point ? 1 : 1 << axes); tap++) {
        double place[3] = {[2] = layer}, weight = share;
        for (int axis = 0; axis < axes; axis++) {
            const double x = at[axis] * e.sizes[axis];
            place[axis] = s->point ? whole_part(s, x) : floor(x - 0.5) + (tap >> axis & 1);
            if (!s->point) weight *= 1 - fabs(place[axis] + 0.5 - x);
        }
        if (s->k->info.cube)
            add_cube_texel(s, level, place, weight);
        else
            add_texel(s, level, place, weight);
    }
}

// ---- Levels and taps --------------------------------------------------------------------------

static void add_levels(sampling *s, double wanted, const double at[3], double share)
{
    const double last = s->k->info.levels - 1, finest = fmin(s->sampler.finest_level, last);
    wanted = fmax(wanted + s->sampler.level_bias, finest - 0.5 * (finest == 0));
    s->doubtful |= s->sampler.min_filter != s->sampler.mag_filter && fabs(wanted) < 0.01;
    s->point = (wanted <= 0 ? s->sampler.mag_filter : s->sampler.min_filter) == RST_FILTER_POINT;
    double level = s->sampler.mip_filter == RST_MIP_NONE ? finest : fmin(fmax(wanted, 0), last);
    if (s->sampler.mip_filter == RST_MIP_POINT) level = whole_part(s, level + 0.5);
    const double next = level - floor(level);
    add_level(s, (int32_t)level, at, share * (1 - next));
    if (next > 0) add_level(s, (int32_t)level + 1, at, share * next);
}

/// Brings a direction and its gradients onto its face, the gradients by a small step.
static void project(sampling *s, double vectors[3][3])
{
    const double step = 1e-6;
    double moved[3][3];
    for (int i = 0; i < 9; i++)
        moved[i / 3][i % 3] = vectors[0][i % 3] + (i < 3 ? 0 : step * vectors[i / 3][i % 3]);
    s->face = face_of(vectors[0]);
    for (int axis = 0; axis < 2; axis++) {
        vectors[0][axis] = on_face(moved[0], s->face, axis);
        for (int k = 1; k < 3; k++)
            vectors[k][axis] = (on_face(moved[k], s->face, axis) - vectors[0][axis]) / step;
    }
}

static void add_footprint(sampling *s, double vectors[3][3])
{
    const rst_texture_info info = s->k->info;
    double sides[2][3], lengths[2];
    for (int k = 0; k < 2; k++) {
        sides[k][0] = vectors[1 + k][0] * info.width, sides[k][1] = vectors[1 + k][1] * info.height;
        sides[k][2] = info.volume ? vectors[1 + k][2] * info.layers : 0;
        lengths[k] = hypot(hypot(sides[k][0], sides[k][1]), sides[k][2]);
    }
    const double most = info.cube || info.volume ? 1 : fmax(s->sampler.anisotropy, 1);
    const double major = fmax(lengths[0], lengths[1]);
    const double area = fabs(sides[0][0] * sides[1][1] - sides[0][1] * sides[1][0]);
    const double minor = major / fmin(fmax(major * major / area, 1), most);
    // The specification leaves the taps open: they are even along the major side, one to a width.
    const double ratio = fmax(major / fmax(minor, 1), 1);
    const int taps = (int)-whole_part(s, 1.0 / 16 - ratio);
    const double *line = vectors[lengths[0] > lengths[1] ? 1 : 2];
    for (int tap = 0; tap < taps; tap++) {
        const double t = (tap + 0.5) / taps - 0.5;
        add_levels(
            s, log2(minor),
            (double[]){vectors[0][0] + t * line[0], vectors[0][1] + t * line[1], vectors[0][2]},
            1.0 / taps);
    }
}

bool expected_texel(const known_texture *k, rst_sampler sampler, texel_request r, bool gradients,
                    texel *result)
{
    sampling s = {k, sampler};
    double vectors[3][3] = {
        {r.at.x, r.at.y, r.at.z}, {r.ddx.x, r.ddx.y, r.ddx.z}, {r.ddy.x, r.ddy.y, r.ddy.z}};
    if (k->info.cube) project(&s, vectors);
    if (gradients)
        add_footprint(&s, vectors);
    else
        add_levels(&s, r.at.w, vectors[0], 1);
    *result = s.sum;
    return !s.doubtful;
}
