// Times picking beside Embree with its defaults, on one thread, and checks that they agree.
// usage: rastrum-bench-rays [SEED]
#define _POSIX_C_SOURCE 200809L
#include <rastrum/rastrum.h>

#include <embree3/rtcore.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TRIANGLES = 1000000, RAYS_ACROSS = 100, RAYS = RAYS_ACROSS * RAYS_ACROSS, ROUNDS = 3 };
enum { SCATTERED, FROM_A_CAMERA, RAY_KINDS };

static struct {
    rst_vec3 vertices[TRIANGLES + 1]; // Embree reads past the last.
    uint32_t triangles[TRIANGLES][3];
    uint32_t vertex_count, triangle_count;
    float ray_distance; // Rays start up to so far from the origin.
} model;
static rst_ray rays[RAY_KINDS][RAYS];
static rst_hit our_hits[RAY_KINDS][RAYS];
static struct RTCRayHit their_hits[RAY_KINDS][RAYS];
static uint64_t random_state;

static float random_between(float low, float high)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (float)(random_state >> 40) * 0x1p-24f;
}

static rst_vec3 random_point(float reach)
{
    rst_vec3 point;
    point.x = random_between(-reach, reach);
    point.y = random_between(-reach, reach);
    point.z = random_between(-reach, reach);
    return point;
}

// ---- Models -----------------------------------------------------------------------------------

typedef rst_vec3 surface(float u, float v);

static rst_vec3 torus(float u, float v)
{
    const float radius = 0.75f + 0.25f * cosf(2 * RST_PI * v);
    return (rst_vec3){radius * cosf(2 * RST_PI * u), 0.25f * sinf(2 * RST_PI * v),
                      radius * sinf(2 * RST_PI * u)};
}

static rst_vec3 tube(float u, float v)
{
    return (rst_vec3){cosf(2 * RST_PI * u), 2 * v - 1, sinf(2 * RST_PI * u)};
}

static rst_vec3 rough_ball(float u, float v)
{
    const float radius =
        0.9f + 0.05f * sinf(14 * RST_PI * u) * sinf(9 * RST_PI * v) + random_between(0, 0.002f);
    const rst_vec3 around = tube(u, 0.5f);
    return (rst_vec3){radius * around.x * sinf(RST_PI * v), radius * cosf(RST_PI * v),
                      radius * around.z * sinf(RST_PI * v)};
}

static void add_surface(surface *point, uint32_t columns, uint32_t rows, rst_mat4 place)
{
    for (uint32_t row = 0; row <= rows; row++) {
        for (uint32_t column = 0; column <= columns; column++) {
            const uint32_t a = model.vertex_count++, b = a - 1, c = b - columns, d = c - 1;
            model.vertices[a] = rst_vec3_transform(
                point((float)column / (float)columns, (float)row / (float)rows), place);
            if (row == 0 || column == 0) continue;
            uint32_t(*pair)[3] = &model.triangles[model.triangle_count];
            pair[0][0] = a, pair[0][1] = b, pair[0][2] = c;
            pair[1][0] = c, pair[1][1] = b, pair[1][2] = d;
            model.triangle_count += 2;
        }
    }
}

static rst_mat4 random_place(rst_vec3 scale)
{
    const rst_vec3 turn = random_point(RST_PI), place = random_point(0.9f);
    return rst_mat4_multiply(
        rst_mat4_multiply(rst_mat4_scale(scale), rst_mat4_from_yaw_pitch_roll(turn.x, turn.y, 0)),
        rst_mat4_translation(place));
}

static void make_torus(void)
{
    add_surface(torus, 1000, 500, RST_MAT4_IDENTITY);
    model.ray_distance = 3;
}

static void make_scan(void)
{
    add_surface(rough_ball, 1000, 500, RST_MAT4_IDENTITY);
    for (uint32_t i = TRIANGLES - 1; i > 0; i--) {
        uint32_t *other = model.triangles[(uint32_t)random_between(0, (float)i)];
        for (int corner = 0; corner < 3; corner++) {
            const uint32_t index = other[corner];
            other[corner] = model.triangles[i][corner];
            model.triangles[i][corner] = index;
        }
    }
    model.ray_distance = 3;
}

// Walls, pipes of long thin triangles, and small things of many sizes, seen from within.
static void make_hall(void)
{
    add_surface(tube, 4, 1, rst_mat4_scale((rst_vec3){3, 2, 3}));
    for (int i = 0; i < 100; i++)
        add_surface(tube, 24, 1, random_place((rst_vec3){0.01f, 0.3f, 0.01f}));
    while (model.triangle_count + 2 * 40 * 20 <= TRIANGLES) {
        const float size = exp2f(random_between(-8, -3));
        add_surface(torus, 40, 20, random_place((rst_vec3){size, size, size}));
    }
    model.ray_distance = 1;
}

static void make_rays(void)
{
    const rst_vec3 eye =
        rst_vec3_multiply_scalar(rst_vec3_normalize(random_point(1)), model.ray_distance);
    const rst_vec3 right = rst_vec3_normalize(rst_vec3_cross(RST_VEC3_UP, eye));
    const rst_vec3 up = rst_vec3_normalize(rst_vec3_cross(eye, right));
    for (int i = 0; i < RAYS; i++) {
        const rst_vec3 from = random_point(model.ray_distance), to = random_point(0.7f);
        rays[SCATTERED][i] = (rst_ray){from, rst_vec3_subtract(to, from)};
        const int column = i % RAYS_ACROSS, row = i / RAYS_ACROSS;
        const rst_vec3 seen =
            rst_vec3_add(rst_vec3_multiply_scalar(right, 2.0f * (float)column / RAYS_ACROSS - 1),
                         rst_vec3_multiply_scalar(up, 2.0f * (float)row / RAYS_ACROSS - 1));
        rays[FROM_A_CAMERA][i] = (rst_ray){eye, rst_vec3_subtract(seen, eye)};
    }
}

// ---- Timing -----------------------------------------------------------------------------------

typedef struct timing {
    double build, rays[RAY_KINDS];
} timing;

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void keep_least(double *least, double start)
{
    *least = fmin(*least, milliseconds() - start);
}

static bool time_ours(rst_mesh *mesh, timing *best, rst_error *error)
{
    rst_scene *scene = rst_scene_create(NULL, error);
    if (!scene) return false;
    double start = milliseconds();
    rst_scene_add_object(scene, RST_NONE, mesh, NULL, RST_MAT4_IDENTITY);
    const bool ok = rst_scene_update(scene, NULL, error);
    rst_scene_pick(scene, (rst_ray){{0, 0, 0}, {1, 0, 0}}, NULL);
    keep_least(&best->build, start);
    for (int kind = 0; kind < RAY_KINDS; kind++) {
        start = milliseconds();
        rst_scene_pick_many(scene, NULL, rays[kind], RAYS, our_hits[kind]);
        keep_least(&best->rays[kind], start);
    }
    rst_scene_destroy(scene);
    return ok;
}

static void time_theirs(RTCDevice device, timing *best)
{
    double start = milliseconds();
    RTCScene scene = rtcNewScene(device);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               model.vertices, 0, sizeof *model.vertices, model.vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               model.triangles, 0, sizeof *model.triangles, model.triangle_count);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcCommitScene(scene);
    keep_least(&best->build, start);
    for (int kind = 0; kind < RAY_KINDS; kind++) {
        struct RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        start = milliseconds();
        for (int i = 0; i < RAYS; i++) {
            const rst_vec3 from = rays[kind][i].position, along = rays[kind][i].direction;
            their_hits[kind][i] = (struct RTCRayHit){
                {from.x, from.y, from.z, 0, along.x, along.y, along.z, 0, INFINITY, UINT32_MAX},
                {.geomID = RTC_INVALID_GEOMETRY_ID}};
            rtcIntersect1(scene, &context, &their_hits[kind][i]);
        }
        keep_least(&best->rays[kind], start);
    }
    rtcReleaseGeometry(geometry);
    rtcReleaseScene(scene);
}

// ---- Comparing --------------------------------------------------------------------------------

static bool is_near_edge(float u, float v)
{
    return fminf(fminf(u, v), 1 - u - v) < 0.01f;
}

// Embree works in floats, so a few rays may pass on the other side of an edge.
static bool hits_agree(int kind)
{
    int found = 0, doubtful = 0;
    for (int i = 0; i < RAYS; i++) {
        const rst_hit *ours = &our_hits[kind][i];
        const struct RTCRayHit *theirs = &their_hits[kind][i];
        const bool we_hit = ours->node != RST_NONE;
        const bool they_hit = theirs->hit.geomID != RTC_INVALID_GEOMETRY_ID;
        if (!we_hit && !they_hit) continue;
        const bool as_far = fabsf(ours->distance - theirs->ray.tfar) < 1e-4f;
        if (as_far && ours->triangle == theirs->hit.primID)
            found++;
        else if (as_far || (we_hit && is_near_edge(ours->barycentric.y, ours->barycentric.z)) ||
                 (they_hit && is_near_edge(theirs->hit.u, theirs->hit.v)))
            doubtful++;
        else
            return false;
    }
    return found > 0 && doubtful <= RAYS / 500;
}

static bool compare(RTCDevice device, const char *name, void (*make)(void), rst_error *error)
{
    model.vertex_count = model.triangle_count = 0;
    make();
    make_rays();
    const rst_mesh_desc desc = {
        .layout = &rst_layout_p,
        .vertices = {model.vertices, model.vertex_count * sizeof *model.vertices},
        .indices = {model.triangles, model.triangle_count * sizeof *model.triangles}};
    rst_mesh *mesh = rst_mesh_create(&desc, error);
    timing ours = {INFINITY, {INFINITY, INFINITY}}, theirs = ours;
    bool ok = mesh != NULL;
    for (int round = 0; ok && round < ROUNDS; round++) {
        ok = time_ours(mesh, &ours, error);
        time_theirs(device, &theirs);
    }
    rst_mesh_release(mesh);
    if (!ok) return false;
    if (!hits_agree(SCATTERED) || !hits_agree(FROM_A_CAMERA))
        return rst_fail(error, RST_ERROR_ARGUMENT, "rastrum and Embree disagree");
    printf("| %s | %.0f | %.0f | %.2f | %.2f | %.2f | %.2f |\n", name, ours.build, theirs.build,
           ours.rays[SCATTERED], theirs.rays[SCATTERED], ours.rays[FROM_A_CAMERA],
           theirs.rays[FROM_A_CAMERA]);
    return true;
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*make)(void);
    } models[] = {{"A torus", make_torus},
                  {"A scan, in no order", make_scan},
                  {"A hall with pipes and clutter", make_hall}};
    char *end = NULL;
    random_state = count > 1 ? strtoull(arguments[1], &end, 10) : 1;
    if (count > 2 || (end && (*end || end == arguments[1]))) {
        fputs("usage: rastrum-bench-rays [SEED]\n", stderr);
        return 2;
    }
    RTCDevice device = rtcNewDevice("threads=1");
    if (!device) {
        fputs("Embree did not start\n", stderr);
        return 1;
    }
    puts("| A million triangles | Building, ms | Embree | 10,000 scattered rays, ms | Embree "
         "| 10,000 from a camera, ms | Embree |\n|---|--:|--:|--:|--:|--:|--:|");
    bool ok = true;
    for (size_t i = 0; ok && i < sizeof models / sizeof *models; i++) {
        rst_error error;
        ok = compare(device, models[i].name, models[i].make, &error);
        if (!ok) fprintf(stderr, "%s: %s\n", models[i].name, error.message);
    }
    rtcReleaseDevice(device);
    return !ok;
}
