// Times the math module beside cglm's inline functions, on one thread, and checks that they agree.
#define _POSIX_C_SOURCE 200809L
#include <rastrum/math.h>

#include <cglm/cglm.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { SMALL = 1024, LARGE = 1 << 20, ROUNDS = 9 };

// The two libraries store matrices, vectors, boxes and planes alike, so they share the data.
typedef union matrix {
    rst_mat4 ours;
    mat4 theirs;
} matrix;

static matrix matrices[SMALL], view;
static rst_frustum frustum;
static vec4 inward_planes[6];
static union {
    rst_vec3 points[LARGE];
    vec3 their_points[LARGE];
    rst_vec4 vectors[LARGE];
    vec4 their_vectors[LARGE];
    rst_box boxes[LARGE];
    vec3 their_boxes[LARGE][2];
} input;
static union {
    float floats[4 * LARGE];
    matrix matrices[SMALL];
    rst_vec3 points[LARGE];
    vec3 their_points[LARGE];
    rst_vec4 vectors[LARGE];
    vec4 their_vectors[LARGE];
    bool visible[LARGE];
} output, expected;

static void our_multiply(size_t count)
{
    for (size_t i = 0; i < count; i++)
        output.matrices[i].ours = rst_mat4_multiply(matrices[i].ours, view.ours);
}

static void their_multiply(size_t count)
{
    for (size_t i = 0; i < count; i++)
        glm_mat4_mul(view.theirs, matrices[i].theirs, output.matrices[i].theirs);
}

static void our_inverse(size_t count)
{
    for (size_t i = 0; i < count; i++)
        rst_mat4_invert(matrices[i].ours, &output.matrices[i].ours);
}

static void their_inverse(size_t count)
{
    for (size_t i = 0; i < count; i++)
        glm_mat4_inv(matrices[i].theirs, output.matrices[i].theirs);
}

static void our_points(size_t count)
{
    rst_vec3_transform_array(input.points, count, view.ours, output.points);
}

static void their_points(size_t count)
{
    for (size_t i = 0; i < count; i++)
        glm_mat4_mulv3(view.theirs, input.their_points[i], 1, output.their_points[i]);
}

static void our_vectors(size_t count)
{
    rst_vec4_transform_array(input.vectors, count, view.ours, output.vectors);
}

static void their_vectors(size_t count)
{
    for (size_t i = 0; i < count; i++)
        glm_mat4_mulv(view.theirs, input.their_vectors[i], output.their_vectors[i]);
}

static void our_culling(size_t count)
{
    rst_frustum_may_intersect_box_array(&frustum, input.boxes, count, output.visible);
}

static void their_culling(size_t count)
{
    for (size_t i = 0; i < count; i++)
        output.visible[i] = glm_aabb_frustum(input.their_boxes[i], inward_planes);
}

typedef struct contest {
    const char *name;
    void (*ours)(size_t count), (*theirs)(size_t count);
    size_t count;
    size_t floats; // In each result; 0 if it is a flag.
} contest;

static rst_vec3 scatter(size_t index, float size)
{
    const uint32_t bits = rst_point_hash((rst_point){(int32_t)index, 0});
    const rst_vec3 steps = {(float)(bits & 1023), (float)(bits >> 10 & 1023), (float)(bits >> 22)};
    return rst_vec3_multiply_scalar(steps, size / 1024);
}

static void prepare(void)
{
    view.ours = rst_mat4_look_at((rst_vec3){50, 40, 90}, (rst_vec3){45, 50, 0}, RST_VEC3_UP);
    frustum = rst_frustum_from_matrix(
        rst_mat4_multiply(view.ours, rst_mat4_perspective_field_of_view(1, 1.5f, 1, 100)));
    // Sides first, as cglm orders them: they reject the most.
    for (int i = 0; i < 6; i++) {
        memcpy(inward_planes[i], &frustum.planes[(i + RST_FRUSTUM_LEFT) % 6], sizeof(vec4));
        glm_vec4_negate(inward_planes[i]);
    }
    for (size_t i = 0; i < SMALL; i++) {
        const rst_vec3 angles = scatter(i, RST_TWO_PI);
        matrices[i].ours = rst_mat4_compose(
            rst_vec3_add(scatter(i + 1, 2), RST_VEC3_ONE),
            rst_quat_from_yaw_pitch_roll(angles.x, angles.y, angles.z), scatter(i + 2, 10));
    }
    for (size_t i = 0; i < LARGE; i++)
        input.boxes[i] = rst_box_from_center_size(scatter(i, 100), scatter(i + LARGE, 4));
}

static bool results_agree(const contest *c)
{
    const size_t size = c->count * (c->floats ? c->floats * sizeof(float) : sizeof(bool));
    c->theirs(c->count);
    memcpy(&expected, &output, size);
    memset(&output, 0, size);
    c->ours(c->count);
    if (!c->floats) return memcmp(output.visible, expected.visible, size) == 0;
    for (size_t i = 0; i < c->count * c->floats; i++)
        if (!(fabsf(output.floats[i] - expected.floats[i]) <=
              1e-3f + 1e-5f * fabsf(expected.floats[i])))
            return false;
    return true;
}

static double nanoseconds_each(void (*run)(size_t count), size_t count)
{
    // Through a volatile pointer, so that the repeats cannot be merged.
    void (*volatile opaque)(size_t count) = run;
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (size_t done = 0; done < LARGE; done += count)
        opaque(count);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
           LARGE;
}

int main(void)
{
    static const contest contests[] = {
        {"matrix multiply", our_multiply, their_multiply, SMALL, 16},
        {"matrix inverse", our_inverse, their_inverse, SMALL, 16},
        {"transform vec3", our_points, their_points, SMALL, 3},
        {"transform vec3", our_points, their_points, LARGE, 3},
        {"transform vec4", our_vectors, their_vectors, SMALL, 4},
        {"transform vec4", our_vectors, their_vectors, LARGE, 4},
        {"cull boxes", our_culling, their_culling, SMALL, 0},
        {"cull boxes", our_culling, their_culling, LARGE, 0},
    };
    prepare();
    printf("| Operation | Items | rastrum (%s), ns each | cglm, ns each | Speed-up |\n",
           rst_isa_name(RST_ISA_WIDEST));
    puts("|---|--:|--:|--:|--:|");
    for (const contest *c = contests; c < contests + sizeof contests / sizeof *c; c++) {
        if (!results_agree(c)) {
            fprintf(stderr, "%s: rastrum and cglm disagree\n", c->name);
            return 1;
        }
        double ours = INFINITY, theirs = INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            ours = fmin(ours, nanoseconds_each(c->ours, c->count));
            theirs = fmin(theirs, nanoseconds_each(c->theirs, c->count));
        }
        printf("| %s | %zu | %.2f | %.2f | %.2fx |\n", c->name, c->count, ours, theirs,
               theirs / ours);
    }
    return 0;
}
