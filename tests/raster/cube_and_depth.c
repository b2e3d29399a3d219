// Sampling cube maps and depth textures.
#include "guarded.h"
#include "lookup.h"
#include "texel_reference.h"

#include <math.h>

enum { MOST_SIDE = 12 };

typedef struct cube {
    rst_texture *texture;
    int32_t side;
    rst_color texels[6][MOST_SIDE * MOST_SIDE];
} cube;

/// In texels from a face's top left corner.
typedef struct place {
    int face;
    double x, y;
} place;

static double along(const double direction[3], const int axis[3])
{
    return direction[0] * axis[0] + direction[1] * axis[1] + direction[2] * axis[2];
}

static place place_of(const double direction[3], int32_t side)
{
    int face = 0;
    for (int other = 1; other < 6; other++)
        if (along(direction, face_axes[other][0]) >= along(direction, face_axes[face][0]))
            face = other;
    const double major = along(direction, face_axes[face][0]);
    return (place){face, (along(direction, face_axes[face][1]) / major + 1) * side / 2,
                   (along(direction, face_axes[face][2]) / major + 1) * side / 2};
}

/// The texel at `p`, or the one across the edge that `p` lies beyond.
static rst_color texel_at(const cube *k, place p)
{
    const double limit = 1 + 1e-6;
    const double s = fmin(fmax(2 * p.x / k->side - 1, -limit), limit);
    const double t = fmin(fmax(2 * p.y / k->side - 1, -limit), limit);
    double direction[3];
    for (int i = 0; i < 3; i++)
        direction[i] =
            face_axes[p.face][0][i] + s * face_axes[p.face][1][i] + t * face_axes[p.face][2][i];
    p = place_of(direction, k->side);
    return k->texels[p.face][(int32_t)p.y * k->side + (int32_t)p.x];
}

/// Fills `level` of a new cube map at random.
static void make_cube(canvas *c, cube *k, int32_t side, int32_t level)
{
    k->side = side;
    k->texture = make_texture((rst_texture_desc){{NULL, side << level, side << level},
                                                 .mipmaps = true,
                                                 .cube = true,
                                                 .allocator = guarded_allocator});
    for (rst_cube_face face = 0; face < 6; face++) {
        for (int32_t i = 0; i < side * side; i++)
            k->texels[face][i] = random_color(&c->random);
        assert_true(rst_texture_update(k->texture, &(rst_texture_region){0, 0, level, face},
                                       (rst_image){k->texels[face], side, side}, NULL));
    }
}

static void check_direction(canvas *c, const cube *k, rst_filter filter, rst_vec4 d, int32_t x)
{
    const place p = place_of((double[]){d.x, d.y, d.z}, k->side);
    if (filter == RST_FILTER_POINT) {
        if (fmin(fabs(p.x - rint(p.x)), fabs(p.y - rint(p.y))) > 1e-3)
            assert_pixel(c, x, 0, texel_at(k, p), 0);
        return;
    }
    // texel_formats.c tests the corners, which have no fourth texel.
    if (fmin(p.x, k->side - p.x) < 0.5 && fmin(p.y, k->side - p.y) < 0.5) return;
    double sum[4] = {0};
    for (int tap = 0; tap < 4; tap++) {
        const place centre = {p.face, floor(p.x - 0.5) + 0.5 + (tap & 1),
                              floor(p.y - 0.5) + 0.5 + (tap >> 1)};
        const double weight = (1 - fabs(centre.x - p.x)) * (1 - fabs(centre.y - p.y));
        const rst_color t = texel_at(k, centre);
        sum[0] += weight * t.r, sum[1] += weight * t.g, sum[2] += weight * t.b,
            sum[3] += weight * t.a;
    }
    assert_pixel(c, x, 0,
                 ((rst_color){(uint8_t)lrint(sum[0]), (uint8_t)lrint(sum[1]),
                              (uint8_t)lrint(sum[2]), (uint8_t)lrint(sum[3])}),
                 1);
}

static void directions_find_their_faces_and_filter_across_edges(void **state)
{
    canvas *c = *state;
    const int32_t sides[] = {1, 2, 5, 8, MOST_SIDE};
    lookup lookups[1000];
    for (size_t trial = 0; trial < 2 * COUNT_OF(sides); trial++) {
        const int32_t level = (int32_t)(trial % 2);
        cube k;
        make_cube(c, &k, sides[trial / 2], level);
        for (size_t i = 0; i < COUNT_OF(lookups); i++) {
            const float size = exp2f(random_float(&c->random, -20, 20));
            rst_vec4 *d = &lookups[i].uv;
            d->x = random_float(&c->random, -size, size),
            d->y = random_float(&c->random, -size, size);
            d->z = random_float(&c->random, -size, size), d->w = (float)level;
        }
        for (uint32_t variant = 0; variant < 4; variant++) {
            const rst_filter filter = variant % 2;
            const bool interpolated = variant & 2 && level == 0;
            const rst_sampler sampler = {filter, filter, .address_u = variant % 3};
            note(c, "side %d, level %d, variant %u", k.side, level, variant);
            look_up(c, (rst_texture_slot){k.texture, sampler},
                    interpolated ? LOOKUP_VARYINGS : LOOKUP_CUBE, lookups, COUNT_OF(lookups));
            for (int32_t i = 0; i < c->width; i++)
                check_direction(c, &k, filter, lookups[i].uv, i);
        }
        rst_texture_release(k.texture);
    }
}

static void ties_between_faces_prefer_z_and_then_y(void **state)
{
    canvas *c = *state;
    cube k;
    make_cube(c, &k, 1, 0);
    const struct {
        rst_vec4 direction;
        rst_cube_face face;
    } ties[] = {{{1, 1, 1}, RST_FACE_POSITIVE_Z},  {{1, 1, -1}, RST_FACE_NEGATIVE_Z},
                {{-2, 0, 2}, RST_FACE_POSITIVE_Z}, {{0, 3, -3}, RST_FACE_NEGATIVE_Z},
                {{1, 1, 0}, RST_FACE_POSITIVE_Y},  {{1, -1, 0.5f}, RST_FACE_NEGATIVE_Y}};
    for (size_t i = 0; i < COUNT_OF(ties); i++) {
        note(c, "tie %zu", i);
        look_up_one(c, (rst_texture_slot){k.texture, RST_POINT_WRAP}, LOOKUP_CUBE,
                    ties[i].direction);
        assert_every_pixel(c, k.texels[ties[i].face][0]);
    }
    rst_texture_release(k.texture);
}

static void a_cube_takes_its_level_from_the_change_across_the_face(void **state)
{
    canvas *c = *state;
    rst_texture *texture = make_level_texture(128, 128, true);
    for (int trial = 0; trial < 6 * 3; trial++) {
        // The view spans one face, 128 texels, in 64, 16 or 4 pixels.
        const int level = 1 + trial / 6 * 2;
        const int(*axes)[3] = face_axes[trial % 6];
        resize(c, 128 >> level, 128 >> level);
        vertex quad[6];
        make_quad(c, whole(c), 0, WHITE, quad);
        for (int i = 0; i < 6; i++) {
            float d[3];
            for (int k = 0; k < 3; k++)
                d[k] = 5 * ((float)axes[0][k] + (2 * quad[i].uv.x - 1) * (float)axes[1][k] +
                            (2 * quad[i].uv.y - 1) * (float)axes[2][k]);
            quad[i].uv = (rst_vec4){d[0], d[1], d[2]};
        }
        note(c, "face %d, level %d", trial % 6, level);
        draw_sampled(c, (rst_texture_slot){texture}, quad, 6);
        check_pixels(c, whole(c), (rst_color){(uint8_t)(level * RED_PER_LEVEL), 0, 0, 255}, 1,
                     __FILE__, __LINE__);
    }
    rst_texture_release(texture);
}

static const float depths[] = {0.25f, 0.50000006f, 0.5f, 0.75f, 0.1234567f, 1};

static rst_texture *make_depth_texture(void)
{
    return make_texture((rst_texture_desc){
        {(void *)depths, 3, 2, 0, RST_FLOAT32}, RST_TEXTURE_DEPTH, .allocator = guarded_allocator});
}

static void a_depth_texture_reads_at_full_precision_or_as_grey(void **state)
{
    canvas *c = *state;
    rst_texture *texture = make_depth_texture();
    for (int i = 0; i < 12; i++) {
        const rst_texture_slot slot = {texture, i < 6 ? RST_POINT_WRAP : RST_LINEAR_WRAP};
        const rst_vec4 uv = {((float)i + 0.5f) / 3, i % 6 < 3 ? 0.25f : -0.25f};
        look_up_one(c, slot, LOOKUP_DEPTH, uv);
        assert_near(probed(c, 0, 0), depths[i % 6], i < 6 ? 0 : 1e-6);
        const uint8_t grey = (uint8_t)lrint(255.0 * depths[i % 6]);
        look_up_one(c, slot, i % 2 ? LOOKUP_LEVEL : LOOKUP_VARYINGS, uv);
        assert_pixel(c, 0, 0, ((rst_color){grey, grey, grey, 255}), 1);
    }
    look_up_one(c, (rst_texture_slot){texture}, LOOKUP_DEPTH, (rst_vec4){0.5f / 3, 0.5f});
    assert_near(probed(c, 0, 0), 0.5, 1e-6);
    rst_texture_release(texture);
}

static void every_comparison_is_made_before_filtering(void **state)
{
    canvas *c = *state;
    rst_texture *texture = make_depth_texture();
    // A quarter of the way from column 1 to column 2, and an eighth from row 0 to row 1.
    const double weights[] = {0, 0.75 * 0.875, 0.25 * 0.875, 0, 0.75 * 0.125, 0.25 * 0.125};
    for (rst_compare compare = 0; compare <= RST_COMPARE_NOT_EQUAL; compare++)
        for (int i = 0; i < 12; i++) {
            const rst_filter filter = i < 6 ? RST_FILTER_LINEAR : RST_FILTER_POINT;
            const float z = depths[i % 6];
            double expected = 0;
            for (int k = 0; k < 6; k++)
                if (reference_compare(compare ? compare : RST_COMPARE_LESS_EQUAL, z, depths[k]))
                    expected += filter == RST_FILTER_POINT ? k == 1 : weights[k];
            look_up_one(c, (rst_texture_slot){texture, {filter, filter, .compare = compare}},
                        LOOKUP_COMPARE, (rst_vec4){1.75f / 3, 0.625f / 2, z});
            assert_near(probed(c, 0, 0), expected, 1e-5);
        }
    rst_texture_release(texture);
}

static void wild_coordinates_stay_inside_a_depth_texture(void **state)
{
    canvas *c = *state;
    rst_texture *texture = make_depth_texture();
    const float wild[] = {-1e-9f, 1, 1e30f, -1e30f, NAN, INFINITY};
    lookup lookups[36];
    for (int i = 0; i < 36; i++)
        lookups[i] = (lookup){{wild[i % 6], wild[i / 6], 0.1f}};
    for (uint32_t n = 0; n < 2 * 3 * 3; n++) {
        const rst_texture_slot slot = {texture, {n % 2, n % 2, RST_MIP_LINEAR, n / 2 % 3, n / 6}};
        look_up(c, slot, LOOKUP_DEPTH, lookups, 36);
        for (int32_t i = 0; i < 36; i++)
            assert_near(probed(c, i, 0), 0.56, 0.4401);
        look_up(c, slot, LOOKUP_COMPARE, lookups, 36);
        for (int32_t i = 0; i < 36; i++)
            assert_near(probed(c, i, 0), 1, 0);
    }
    rst_texture_release(texture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(directions_find_their_faces_and_filter_across_edges),
        CANVAS_TEST(ties_between_faces_prefer_z_and_then_y),
        CANVAS_TEST(a_cube_takes_its_level_from_the_change_across_the_face),
        CANVAS_TEST(a_depth_texture_reads_at_full_precision_or_as_grey),
        CANVAS_TEST(every_comparison_is_made_before_filtering),
        CANVAS_TEST(wild_coordinates_stay_inside_a_depth_texture),
    };
    return RUN_ON_EVERY_ISA(tests);
}
