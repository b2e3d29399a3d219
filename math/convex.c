#include "convex.h"

#include <math.h>

void rsti_box_planes(rst_box box, rst_plane planes[CONVEX_PLANES])
{
    planes[0] = (rst_plane){{-1, 0, 0}, box.min.x};
    planes[1] = (rst_plane){{1, 0, 0}, -box.max.x};
    planes[2] = (rst_plane){{0, -1, 0}, box.min.y};
    planes[3] = (rst_plane){{0, 1, 0}, -box.max.y};
    planes[4] = (rst_plane){{0, 0, -1}, box.min.z};
    planes[5] = (rst_plane){{0, 0, 1}, -box.max.z};
}

bool rsti_planes_meet(rst_plane a, rst_plane b, segment *line)
{
    const rst_dvec3 direction =
        rst_dvec3_cross(rst_dvec3_from_vec3(a.normal), rst_dvec3_from_vec3(b.normal));
    const rst_dvec3 sideways =
        rst_dvec3_add_scaled(rst_dvec3_multiply_scalar(rst_dvec3_from_vec3(a.normal), b.d),
                             rst_dvec3_from_vec3(b.normal), -a.d);
    const rst_dvec3 origin = rst_dvec3_multiply_scalar(rst_dvec3_cross(sideways, direction),
                                                       1 / rst_dvec3_length_squared(direction));
    *line = (segment){origin, direction, -INFINITY, INFINITY, -1};
    return isfinite(rst_dvec3_length_squared(origin));
}

static bool clip(const rst_plane *planes, int index, segment *part)
{
    const double height = height_above(planes[index], part->origin);
    const double climb = rst_dvec3_dot(rst_dvec3_from_vec3(planes[index].normal), part->direction);
    if (climb == 0) return height <= 0;
    const double crossing = -height / climb;
    if (climb > 0 && crossing < part->end) part->end = crossing;
    if (climb < 0 && crossing > part->start) part->start = crossing, part->entered = index;
    return part->start <= part->end && !isnan(crossing);
}

bool rsti_convex_clip(const rst_plane planes[CONVEX_PLANES], segment *part)
{
    for (int i = 0; i < CONVEX_PLANES; i++)
        if (!clip(planes, i, part)) return false;
    return true;
}

int rsti_convex_edges(const rst_plane planes[CONVEX_PLANES], segment edges[CONVEX_EDGES])
{
    int count = 0;
    for (int i = 0; i < CONVEX_PLANES; i++) {
        for (int j = (i | 1) + 1; j < CONVEX_PLANES; j++) {
            // Pairs 0, 1 and 2 add up to 3: the one that is left holds the edge's ends.
            const int ends = 2 * (3 - i / 2 - j / 2);
            segment *edge = &edges[count];
            count += rsti_planes_meet(planes[i], planes[j], edge) && clip(planes, ends, edge) &&
                     clip(planes, ends + 1, edge);
        }
    }
    return count;
}

static bool an_edge_meets(const rst_plane *owner, const rst_plane *other)
{
    segment edges[CONVEX_EDGES];
    for (int i = rsti_convex_edges(owner, edges); i-- > 0;)
        if (rsti_convex_clip(other, &edges[i])) return true;
    return false;
}

// A corner of the shared volume is on three planes. Two have the same owner, so it is on an edge.
bool rsti_convex_intersects(const rst_plane a[CONVEX_PLANES], const rst_plane b[CONVEX_PLANES])
{
    return an_edge_meets(a, b) || an_edge_meets(b, a);
}

rst_containment rsti_convex_contains(const rst_plane outer[CONVEX_PLANES],
                                     const rst_plane inner[CONVEX_PLANES])
{
    if (!rsti_convex_intersects(outer, inner)) return RST_DISJOINT;
    segment edges[CONVEX_EDGES];
    const int count = rsti_convex_edges(inner, edges);
    for (int i = 0; i < count; i++) {
        segment part = edges[i];
        if (!rsti_convex_clip(outer, &part) || part.start > edges[i].start ||
            part.end < edges[i].end)
            return RST_INTERSECTS;
    }
    return count > 0 ? RST_CONTAINS : RST_INTERSECTS;
}

static bool is_behind_others(const rst_plane *planes, int skipped, rst_dvec3 point)
{
    for (int i = 0; i < CONVEX_PLANES; i++)
        if (i != skipped && !(height_above(planes[i], point) <= 0)) return false;
    return true;
}

// The nearest point of the volume is the point itself, or is on a face, or is on an edge.
bool rsti_convex_is_within(const rst_plane planes[CONVEX_PLANES], rst_dvec3 point, double distance)
{
    if (is_behind_others(planes, -1, point)) return true;
    for (int i = 0; i < CONVEX_PLANES; i++) {
        const double height = height_above(planes[i], point);
        if (height > distance) return false;
        if (height > 0 &&
            is_behind_others(
                planes, i,
                rst_dvec3_add_scaled(point, rst_dvec3_from_vec3(planes[i].normal), -height)))
            return true;
    }
    segment edges[CONVEX_EDGES];
    for (int i = rsti_convex_edges(planes, edges); i-- > 0;) {
        const segment *edge = &edges[i];
        const rst_dvec3 offset = rst_dvec3_subtract(point, edge->origin);
        const double along =
            rst_dvec3_dot(offset, edge->direction) / rst_dvec3_length_squared(edge->direction);
        const double nearest = fmin(fmax(along, edge->start), edge->end);
        if (rst_dvec3_length_squared(rst_dvec3_add_scaled(offset, edge->direction, -nearest)) <=
            distance * distance)
            return true;
    }
    return false;
}
