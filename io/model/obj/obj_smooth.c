// Normals for the faces of smoothing groups that name none. Those that meet at a position are
// weighted by their angles there (Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal
// Facets", 1998), so it makes no difference how polygons were split.
#include "obj.h"

#include <rastrum/dvec3.h>
#include <rastrum/scalar.h>

#include <stdlib.h>

// A face takes its own normal where the mean leans toward it by less than this. That is where
// others cancel it, as the two sides of a sheet do.
static const double least_agreement = 0.05;

typedef struct normal_sum {
    rst_vec3 sum;
    float weight;
} normal_sum;

typedef struct smoother {
    const obj_file *file;
    rsti_array *normals;
    size_t group_start; // Normals from here on are the present group's.
    normal_sum *sums;   // For each position; zero between groups.
    uint32_t *latest;   // For each position, its latest mean normal, plus 1.
} smoother;

typedef struct triangle {
    uint32_t corners[3];
    rst_dvec3 normal; // Of unit length. One without area gets any.
    double twice_area;
} triangle;

static triangle read_triangle(const obj_file *file, const obj_run *run, size_t first_corner)
{
    triangle face;
    const float *positions[3];
    for (size_t i = 0; i < 3; i++) {
        face.corners[i] = rsti_obj_corner(file, run, first_corner + i)[0];
        positions[i] = (const float *)&file->positions[face.corners[i]];
    }
    double product[3];
    rsti_triangle_normal(positions[0], positions[1], positions[2], product);
    const rst_dvec3 normal = {product[0], product[1], product[2]};
    face.twice_area = rst_dvec3_length(normal);
    face.normal = face.twice_area > 0 ? rst_dvec3_multiply_scalar(normal, 1 / face.twice_area)
                                      : (rst_dvec3){0, 0, 1};
    return face;
}

static float angle_at(const obj_file *file, const triangle *face, size_t corner)
{
    rst_dvec3 points[3];
    for (size_t i = 0; i < 3; i++)
        points[i] = rst_dvec3_from_vec3(file->positions[face->corners[(corner + i) % 3]]);
    const double dot = rst_dvec3_dot(rst_dvec3_subtract(points[1], points[0]),
                                     rst_dvec3_subtract(points[2], points[0]));
    const double scale = 1 / (face->twice_area + fabs(dot)); // To fit floats at any size.
    return rst_atan2((float)(face->twice_area * scale), (float)(dot * scale));
}

static void add_to_sums(const smoother *s, const obj_run *run)
{
    for (size_t first = 0; first < run->count; first += 3) {
        const triangle face = read_triangle(s->file, run, first);
        for (size_t i = 0; i < 3 && face.twice_area > 0; i++) {
            normal_sum *total = &s->sums[face.corners[i]];
            const float angle = angle_at(s->file, &face, i);
            total->sum = rst_dvec3_to_vec3(
                rst_dvec3_add_scaled(rst_dvec3_from_vec3(total->sum), face.normal, angle));
            total->weight += angle;
        }
    }
}

static bool choose_normal(const smoother *s, const triangle *face, uint32_t position,
                          uint32_t *index)
{
    const rst_dvec3 sum = rst_dvec3_from_vec3(s->sums[position].sum);
    const bool shared =
        rst_dvec3_dot(sum, face->normal) > least_agreement * s->sums[position].weight;
    if (shared && s->latest[position] > s->group_start) {
        *index = s->latest[position] - 1;
        return true;
    }
    const rsti_loader *loader = s->file->loader;
    *index = (uint32_t)s->normals->count;
    rst_vec3 *normal =
        rsti_array_extend(loader->allocator, s->normals, 1, sizeof *normal, loader->error);
    if (!normal) return false;
    *normal = rst_dvec3_to_vec3(shared ? rst_dvec3_normalize(sum) : face->normal);
    if (shared) s->latest[position] = *index + 1;
    return true;
}

static bool choose_normals(const smoother *s, const obj_run *run)
{
    for (size_t first = 0; first < run->count; first += 3) {
        const triangle face = read_triangle(s->file, run, first);
        for (size_t i = 0; i < 3; i++)
            if (!choose_normal(s, &face, face.corners[i], &run->made_normals[first + i]))
                return false;
    }
    return true;
}

static bool smooth_group(smoother *s, const obj_run *runs, size_t count)
{
    s->group_start = s->normals->count;
    for (size_t i = 0; i < count; i++)
        add_to_sums(s, &runs[i]);
    for (size_t i = 0; i < count; i++)
        if (!choose_normals(s, &runs[i]) || (i % 16 == 15 && !rsti_poll_loader(s->file->loader)))
            return false;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < runs[i].count; j++)
            s->sums[rsti_obj_corner(s->file, &runs[i], j)[0]] = (normal_sum){0};
    return true;
}

// 0 for none. Some exporters write "s on".
static int64_t group_of(const obj_run *run)
{
    if (run->kind != OBJ_FLAT_FACES) return 0;
    rsti_text label = run->labels[OBJ_SMOOTHING];
    int64_t number;
    return rsti_take_integer(&label, &number) ? number : rsti_is(rsti_next_word(&label), "on");
}

static int by_group(const void *first, const void *second)
{
    const obj_run *a = first, *b = second;
    const int64_t a_group = group_of(a), b_group = group_of(b);
    return a_group != b_group ? (a_group < b_group ? -1 : 1) : rsti_obj_compare_places(a, b);
}

bool rsti_obj_smooth(const obj_file *file, obj_run *runs, size_t count, rsti_array *normals)
{
    rsti_loader *loader = file->loader;
    size_t corner_count = 0;
    for (size_t i = 0; i < count; i++)
        if (group_of(&runs[i])) corner_count += runs[i].count;
    if (!corner_count) return true;
    if (corner_count > INT32_MAX)
        return rst_fail(loader->error, RST_ERROR_LIMIT,
                        "smoothing groups have more than the limit of %d corners", INT32_MAX);
    if (!rsti_claim_geometry(loader, corner_count, sizeof(uint32_t))) return false;
    uint32_t *indices = rsti_scratch(loader, corner_count, sizeof *indices);
    smoother s = {.file = file, .normals = normals};
    s.sums = rsti_scratch(loader, file->counts[OBJ_POSITIONS], sizeof *s.sums);
    s.latest = rsti_scratch(loader, file->counts[OBJ_POSITIONS], sizeof *s.latest);
    if (!indices || !s.sums || !s.latest) return false;

    qsort(runs, count, sizeof *runs, by_group);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const int64_t group = group_of(&runs[first]);
        for (; end < count && group_of(&runs[end]) == group; end++) {
            if (!group) continue;
            runs[end].kind = OBJ_SMOOTHED_FACES;
            runs[end].made_normals = indices;
            indices += runs[end].count;
        }
        if (group && !smooth_group(&s, runs + first, end - first)) return false;
    }
    return true;
}
