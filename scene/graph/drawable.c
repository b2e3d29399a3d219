#include "drawable.h"

#include <rastrum/scalar.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REACH_JOBS = 64, POINTS_PER_JOB = 1 << 16, INDICES_PER_READ = 1024 };

typedef struct reach_work {
    const rsti_kernels *kernels;
    rsti_points points;
    const rst_vec3 *directions;
    uint32_t jobs;
    float reach[MAX_REACH_JOBS][RSTI_DIRECTIONS];
    bool finite[MAX_REACH_JOBS];
} reach_work;

static void reach_job(void *data, int32_t index)
{
    reach_work *work = data;
    rsti_points points = work->points;
    const uint32_t first = (uint32_t)((uint64_t)points.count * (uint32_t)index / work->jobs);
    const uint32_t end = (uint32_t)((uint64_t)points.count * ((uint32_t)index + 1) / work->jobs);
    points.data += first * points.stride;
    points.count = end - first;
    work->finite[index] = work->kernels->reach(points, work->directions, work->reach[index]);
}

bool rsti_points_reach(rsti_points points, rst_context *context,
                       const rst_vec3 directions[RSTI_DIRECTIONS], float reach[RSTI_DIRECTIONS])
{
    const rsti_kernels *kernels = rsti_scene_kernels(context);
    const uint32_t jobs = points.count / POINTS_PER_JOB;
    if (jobs < 2) return kernels->reach(points, directions, reach);

    reach_work work = {kernels, points, directions, jobs < MAX_REACH_JOBS ? jobs : MAX_REACH_JOBS};
    rst_parallel_for(context, (int32_t)work.jobs, reach_job, &work);
    bool finite = true;
    for (uint32_t job = 0; job < work.jobs; job++) {
        finite &= work.finite[job];
        for (int d = 0; d < RSTI_DIRECTIONS; d++)
            reach[d] = job == 0 ? work.reach[0][d] : rst_max(reach[d], work.reach[job][d]);
    }
    return finite;
}

// Reads a mesh's positions without a call for each.
typedef struct mesh_reader {
    const rst_mesh *mesh;
    const uint8_t *positions; ///< NULL unless they are floats.
    size_t stride;
} mesh_reader;

static mesh_reader open_mesh(const rst_mesh *mesh)
{
    const rst_vertex_layout *layout = rst_mesh_layout(mesh);
    const rst_attribute position = layout->attributes[RST_POSITION];
    mesh_reader reader = {mesh, NULL, layout->stride};
    if (position.format == RST_FLOAT3 || position.format == RST_FLOAT4)
        reader.positions = (const uint8_t *)rst_mesh_vertices(mesh).data + position.offset;
    return reader;
}

static inline rst_vec3 read_position(const mesh_reader *reader, uint32_t vertex)
{
    if (!reader->positions) {
        const rst_vec4 decoded = rst_mesh_attribute(reader->mesh, vertex, RST_POSITION);
        return (rst_vec3){decoded.x, decoded.y, decoded.z};
    }
    rst_vec3 position;
    memcpy(&position, reader->positions + vertex * reader->stride, sizeof position);
    return position;
}

static bool allocate_copy(rsti_drawable *drawable, uint32_t count, const rst_allocator *allocator,
                          rst_error *error)
{
    drawable->copy = rst_allocate(allocator, count, sizeof(rst_vec3), error);
    drawable->points = (rsti_points){(const uint8_t *)drawable->copy, sizeof(rst_vec3), count};
    return drawable->copy != NULL;
}

static bool take_run(rsti_drawable *drawable, const mesh_reader *reader, uint32_t low,
                     uint32_t span, const rst_allocator *allocator, rst_error *error)
{
    if (reader->positions) {
        drawable->points =
            (rsti_points){reader->positions + low * reader->stride, reader->stride, span};
        return true;
    }
    if (!allocate_copy(drawable, span, allocator, error)) return false;
    for (uint32_t i = 0; i < span; i++)
        drawable->copy[i] = read_position(reader, low + i);
    return true;
}

// Reads the drawable's indices from `done` on, and returns how many.
static uint32_t read_indices(const rsti_drawable *drawable, uint32_t done,
                             uint32_t indices[INDICES_PER_READ])
{
    const uint32_t left = drawable->count - done;
    const uint32_t count = left < INDICES_PER_READ ? left : INDICES_PER_READ;
    rst_mesh_read_indices(drawable->mesh, drawable->first + done, count, indices);
    return count;
}

static void *reserve_marks(rsti_marks *marks, size_t size, const rst_allocator *allocator,
                           rst_error *error)
{
    const size_t cleared = marks->capacity;
    uint8_t *zeros = rst_reserve(allocator, marks->zeros, &marks->capacity, size, 1, error);
    if (!zeros) return NULL;
    memset(zeros + cleared, 0, marks->capacity - cleared);
    marks->zeros = zeros;
    return zeros;
}

// Copies each marked vertex once, and clears its mark. There are at most `most`.
static bool take_marked(rsti_drawable *drawable, const mesh_reader *reader, uint8_t *used,
                        uint32_t most, const rst_allocator *allocator, rst_error *error)
{
    if (!allocate_copy(drawable, most, allocator, error)) return false;
    uint32_t indices[INDICES_PER_READ], taken = 0;
    for (uint32_t done = 0, count; done < drawable->count; done += count) {
        count = read_indices(drawable, done, indices);
        for (uint32_t i = 0; i < count; i++) {
            if (!used[indices[i]]) continue;
            used[indices[i]] = 0;
            drawable->copy[taken++] = read_position(reader, indices[i]);
        }
    }
    drawable->points.count = taken;
    return true;
}

// A failure may leave marks set.
static bool take_indexed(rsti_drawable *drawable, const mesh_reader *reader, uint8_t *used,
                         const rst_allocator *allocator, rst_error *error)
{
    const uint32_t vertex_count = rst_mesh_vertex_count(drawable->mesh);
    uint32_t indices[INDICES_PER_READ], low = UINT32_MAX, high = 0;
    for (uint32_t done = 0, count; done < drawable->count; done += count) {
        count = read_indices(drawable, done, indices);
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t vertex = indices[i];
            if (vertex >= vertex_count)
                return rst_fail(error, RST_ERROR_ARGUMENT,
                                "index %" PRIu32 " exceeds %" PRIu32 " vertices", vertex,
                                vertex_count);
            used[vertex] = 1;
            low = vertex < low ? vertex : low;
            high = vertex > high ? vertex : high;
        }
    }
    const uint32_t span = high - low + 1;
    if (memchr(used + low, 0, span))
        return take_marked(drawable, reader, used, span < drawable->count ? span : drawable->count,
                           allocator, error);
    memset(used + low, 0, span);
    return take_run(drawable, reader, low, span, allocator, error);
}

static bool find_points(rsti_drawable *drawable, rsti_marks *marks, const rst_allocator *allocator,
                        rst_error *error)
{
    const mesh_reader reader = open_mesh(drawable->mesh);
    if (rst_mesh_index_count(drawable->mesh) == 0)
        return take_run(drawable, &reader, drawable->first, drawable->count, allocator, error);
    uint8_t *used = reserve_marks(marks, rst_mesh_vertex_count(drawable->mesh), allocator, error);
    if (!used) return false;
    if (take_indexed(drawable, &reader, used, allocator, error)) return true;
    memset(used, 0, marks->capacity);
    return false;
}

bool rsti_drawable_find_box(rsti_drawable *drawable, rst_context *context, rst_error *error)
{
    static const rst_vec3 axes[RSTI_DIRECTIONS] = {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1},
                                                   {1, 0, 0},  {0, 1, 0},  {0, 0, 1}};
    float reach[RSTI_DIRECTIONS];
    if (!rsti_points_reach(drawable->points, context, axes, reach))
        return rst_fail(error, RST_ERROR_ARGUMENT, "a position is not finite");
    drawable->box = (rst_box){{-reach[0], -reach[1], -reach[2]}, {reach[3], reach[4], reach[5]}};
    return true;
}

static uint32_t whole_primitives(rst_primitive primitive, uint32_t count)
{
    switch (primitive) {
    case RST_TRIANGLES: return count - count % 3;
    case RST_TRIANGLE_STRIP: return count < 3 ? 0 : count;
    case RST_LINES: return count - count % 2;
    case RST_LINE_STRIP: return count < 2 ? 0 : count;
    default: return count;
    }
}

bool rsti_drawable_init(rsti_drawable *drawable, const rst_part *part, rsti_marks *marks,
                        const rst_allocator *allocator, rst_error *error)
{
    *drawable = (rsti_drawable){0};
    rst_mesh *mesh = part->mesh;
    if (!mesh) return rst_fail(error, RST_ERROR_ARGUMENT, "the mesh is NULL");
    if (!rsti_mesh_has(mesh, RST_POSITION))
        return rst_fail(error, RST_ERROR_ARGUMENT, "the mesh has no positions");
    if ((uint32_t)part->primitive > RST_POINTS)
        return rst_fail(error, RST_ERROR_ARGUMENT, "unknown primitive %d", (int)part->primitive);
    const uint32_t index_count = rst_mesh_index_count(mesh), first = part->first;
    const uint32_t total = index_count ? index_count : rst_mesh_vertex_count(mesh);
    if (first > total || part->count > total - first)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "a range of %" PRIu32 " from %" PRIu32 " exceeds the mesh's %" PRIu32,
                        part->count, first, total);

    const uint32_t count = part->count ? part->count : total - first;
    *drawable = (rsti_drawable){rst_mesh_retain(mesh), part->primitive, first,
                                whole_primitives(part->primitive, count)};
    if (drawable->count == 0) return true;
    if (find_points(drawable, marks, allocator, error) &&
        rsti_drawable_find_box(drawable, NULL, error))
        return true;
    rsti_drawable_release(drawable, allocator);
    return false;
}

static int by_number(const void *first, const void *second)
{
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

bool rsti_drawable_renumber(const rsti_drawable *drawable, uint32_t *vertices, uint32_t *indices,
                            rsti_marks *marks, const rst_allocator *allocator, rst_error *error)
{
    const uint32_t vertex_count = rst_mesh_vertex_count(drawable->mesh);
    const bool indexed = rst_mesh_index_count(drawable->mesh) > 0;
    if (indexed) rst_mesh_read_indices(drawable->mesh, drawable->first, drawable->count, indices);
    if (!indexed || drawable->points.count == vertex_count) {
        for (uint32_t i = 0; i < drawable->points.count; i++)
            vertices[i] = indexed ? i : drawable->first + i;
        return true;
    }

    // For each vertex: first whether it is listed, and then its place in the list.
    uint32_t *places = reserve_marks(marks, vertex_count * sizeof *places, allocator, error);
    if (!places) return false;
    uint32_t listed = 0;
    for (uint32_t i = 0; i < drawable->count; i++) {
        if (!places[indices[i]]) vertices[listed++] = indices[i];
        places[indices[i]] = 1;
    }
    qsort(vertices, listed, sizeof *vertices, by_number);
    for (uint32_t i = 0; i < listed; i++)
        places[vertices[i]] = i;
    for (uint32_t i = 0; i < drawable->count; i++)
        indices[i] = places[indices[i]];
    for (uint32_t i = 0; i < listed; i++)
        places[vertices[i]] = 0;
    return true;
}

bool rsti_drawable_init_posed(rsti_drawable *drawable, const rsti_drawable *rest, rst_mesh *mesh,
                              rst_context *context, const rst_allocator *allocator,
                              rst_error *error)
{
    *drawable = (rsti_drawable){rst_mesh_retain(mesh), rest->primitive, 0, rest->count};
    const mesh_reader reader = open_mesh(mesh);
    if (take_run(drawable, &reader, 0, rest->points.count, allocator, error) &&
        rsti_drawable_find_box(drawable, context, error))
        return true;
    rsti_drawable_release(drawable, allocator);
    return false;
}

void rsti_drawable_release(rsti_drawable *drawable, const rst_allocator *allocator)
{
    rst_mesh_release(drawable->mesh);
    rst_free(allocator, drawable->copy);
    *drawable = (rsti_drawable){0};
}

rst_geometry rsti_drawable_geometry(const rsti_drawable *drawable)
{
    return (rst_geometry){.mesh = drawable->mesh,
                          .primitive = drawable->primitive,
                          .first = drawable->first,
                          .count = drawable->count};
}

uint32_t rsti_drawable_primitive_count(const rsti_drawable *drawable)
{
    if (drawable->count == 0) return 0;
    switch (drawable->primitive) {
    case RST_TRIANGLES: return drawable->count / 3;
    case RST_TRIANGLE_STRIP: return drawable->count - 2;
    case RST_LINES: return drawable->count / 2;
    case RST_LINE_STRIP: return drawable->count - 1;
    default: return drawable->count;
    }
}

void rsti_drawable_triangles(const rsti_drawable *drawable, uint32_t first, uint32_t count,
                             rst_vec3 (*corners)[3])
{
    const mesh_reader reader = open_mesh(drawable->mesh);
    const bool strip = drawable->primitive == RST_TRIANGLE_STRIP;
    if (!strip && rst_mesh_index_count(drawable->mesh) == 0) {
        const uint8_t *next = drawable->points.data + 3 * (size_t)first * drawable->points.stride;
        if (drawable->points.stride == sizeof(rst_vec3)) {
            memcpy(corners, next, count * sizeof *corners);
            return;
        }
        for (uint32_t i = 0; i < count; i++)
            for (int corner = 0; corner < 3; corner++, next += drawable->points.stride)
                memcpy(&corners[i][corner], next, sizeof(rst_vec3));
        return;
    }
    uint32_t indices[3 * RSTI_TRIANGLES_PER_READ];
    rst_mesh_read_indices(drawable->mesh, drawable->first + (strip ? first : 3 * first),
                          strip ? count + 2 : 3 * count, indices);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *triangle = &indices[strip ? i : 3 * i], odd = strip ? (first + i) % 2 : 0;
        corners[i][0] = read_position(&reader, triangle[0]);
        corners[i][1] = read_position(&reader, triangle[1 + odd]);
        corners[i][2] = read_position(&reader, triangle[2 - odd]);
    }
}

void rsti_drawable_corners(const rsti_drawable *drawable, uint32_t first, uint32_t count,
                           rst_vec3 (*corners)[3])
{
    if (rsti_is_triangles(drawable->primitive)) {
        rsti_drawable_triangles(drawable, first, count, corners);
        return;
    }
    const mesh_reader reader = open_mesh(drawable->mesh);
    const uint32_t step = drawable->primitive == RST_LINES ? 2 : 1;
    const uint32_t to_end = drawable->primitive == RST_POINTS ? 0 : 1;
    uint32_t indices[2 * RSTI_TRIANGLES_PER_READ];
    rst_mesh_read_indices(drawable->mesh, drawable->first + step * first,
                          step * (count - 1) + to_end + 1, indices);
    for (uint32_t i = 0; i < count; i++) {
        corners[i][0] = read_position(&reader, indices[step * i]);
        corners[i][1] = corners[i][2] = read_position(&reader, indices[step * i + to_end]);
    }
}
