// The array forms against the single ones, bit for bit, on every instruction set.
#define _DEFAULT_SOURCE
#include "samples.h"

#include "math/batch_kernels.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_COUNT = 70 };

// Two pages, each between pages that cannot be touched.
typedef struct fenced {
    uint8_t *memory;
    size_t page;
} fenced;

static int raise_fences(void **state)
{
    static fenced f;
    f.page = (size_t)sysconf(_SC_PAGESIZE);
    f.memory = mmap(NULL, 5 * f.page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *state = &f;
    return f.memory == MAP_FAILED || mprotect(f.memory + f.page, f.page, PROT_READ | PROT_WRITE) ||
           mprotect(f.memory + 3 * f.page, f.page, PROT_READ | PROT_WRITE);
}

static void *against_fence(void **state, size_t slot, size_t size, bool at_end)
{
    const fenced *f = *state;
    return f->memory + (2 * slot + 1) * f->page + (at_end ? f->page - size : 0);
}

static void fill(random_state *random, float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = random_bits(random) % 8 ? random_float(random, -8, 8) : -0.0f;
}

static const batch_kernels *kernels_of(rst_isa isa)
{
    return rsti_batch_kernels[isa - RST_ISA_BASELINE];
}

// Index 0 is the public function, which must finish the array; the others are the kernels.
#define FOR_EACH_CASE                                                  \
    for (rst_isa isa = RST_ISA_WIDEST; isa <= rst_isa_widest(); isa++) \
        for (size_t turn = 0, count = 0; count <= MAX_COUNT; count = ++turn / 2)

// NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types
#define TRANSFORM_TEST(name, single, input, output, kernel)                                \
    TEST(name)                                                                             \
    {                                                                                      \
        random_state random = {16};                                                        \
        FOR_EACH_CASE                                                                      \
        {                                                                                  \
            const rst_mat4 matrix = random_matrix(&random);                                \
            input *from = against_fence(state, 0, count * sizeof(input), turn % 2);        \
            output *to = against_fence(state, 1, count * sizeof(output), turn % 2),        \
                   expected[MAX_COUNT];                                                    \
            fill(&random, (float *)from, count * sizeof(input) / 4);                       \
            for (size_t i = 0; i < count; i++)                                             \
                expected[i] = single(from[i], matrix);                                     \
            for (int in_place = 0; in_place <= (sizeof *from == sizeof *to); in_place++) { \
                if (in_place) to = (output *)from;                                         \
                size_t done = count;                                                       \
                if (isa == RST_ISA_WIDEST)                                                 \
                    single##_array(from, count, matrix, to);                               \
                else                                                                       \
                    done = kernels_of(isa)->kernel(from, count, &matrix, to);              \
                assert_true(count - done < 16);                                            \
                assert_memory_equal(to, expected, done * sizeof(output));                  \
            }                                                                              \
        }                                                                                  \
    }

#define CULL_TEST(name, single, volume, make, kernel)                                  \
    TEST(name)                                                                         \
    {                                                                                  \
        random_state random = {17};                                                    \
        FOR_EACH_CASE                                                                  \
        {                                                                              \
            const rst_frustum frustum = random_frustum(&random, (int)turn);            \
            volume *from = against_fence(state, 0, count * sizeof(volume), turn % 2);  \
            bool *visible = against_fence(state, 1, count, turn % 2);                  \
            for (size_t i = 0; i < count; i++)                                         \
                from[i] = make(&random);                                               \
            if (count > 3) ((float *)from)[turn % 12] = turn % 5 ? INFINITY : NAN;     \
            size_t done = count, kept = 0;                                             \
            if (isa == RST_ISA_WIDEST)                                                 \
                kept = single##_array(&frustum, from, count, visible);                 \
            else                                                                       \
                done = kernels_of(isa)->kernel(&frustum, from, count, visible, &kept); \
            assert_true(count - done < 16);                                            \
            for (size_t i = 0; i < done; kept -= visible[i++])                         \
                assert_int_equal(visible[i], single(&frustum, from[i]));               \
            assert_int_equal(kept, 0);                                                 \
        }                                                                              \
    }
// NOLINTEND(bugprone-macro-parentheses)

static rst_sphere random_sphere(random_state *random)
{
    return rst_sphere_from_box(random_box(random));
}

TRANSFORM_TEST(points_in_2d_match, rst_vec2_transform, rst_vec2, rst_vec2, points2)
TRANSFORM_TEST(directions_in_2d_match, rst_vec2_transform_normal, rst_vec2, rst_vec2, directions2)
TRANSFORM_TEST(points_match, rst_vec3_transform, rst_vec3, rst_vec3, points3)
TRANSFORM_TEST(directions_match, rst_vec3_transform_normal, rst_vec3, rst_vec3, directions3)
TRANSFORM_TEST(points_that_keep_w_match, rst_vec4_transform_vec3, rst_vec3, rst_vec4, points3_to_4)
TRANSFORM_TEST(vectors_in_4d_match, rst_vec4_transform, rst_vec4, rst_vec4, vectors4)
CULL_TEST(culled_boxes_match, rst_frustum_may_intersect_box, rst_box, random_box, boxes)
CULL_TEST(culled_spheres_match, rst_frustum_may_intersect_sphere, rst_sphere, random_sphere,
          spheres)

#define CHECK_ROTATION(type)                                                      \
    do {                                                                          \
        rst_##type vectors[MAX_COUNT], expected[MAX_COUNT];                       \
        fill(&random, (float *)vectors, sizeof vectors / 4);                      \
        for (size_t i = 0; i < MAX_COUNT; i++)                                    \
            expected[i] = rst_##type##_transform_quat(vectors[i], rotation);      \
        rst_##type##_transform_quat_array(vectors, MAX_COUNT, rotation, vectors); \
        assert_memory_equal(vectors, expected, sizeof vectors);                   \
    } while (0)

TEST(rotations_match)
{
    random_state random = {18};
    const rst_quat rotation = random_rotation(&random);
    CHECK_ROTATION(vec2);
    CHECK_ROTATION(vec3);
    CHECK_ROTATION(vec4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_in_2d_match),
        cmocka_unit_test(directions_in_2d_match),
        cmocka_unit_test(points_match),
        cmocka_unit_test(directions_match),
        cmocka_unit_test(points_that_keep_w_match),
        cmocka_unit_test(vectors_in_4d_match),
        cmocka_unit_test(culled_boxes_match),
        cmocka_unit_test(culled_spheres_match),
        cmocka_unit_test(rotations_match),
    };
    return cmocka_run_group_tests(tests, raise_fences, NULL);
}
