// Brings a scene that its nodes place far out, as on a globe, back to where floats are fine.
//
// Each node gets a pivot, a point in its own space that becomes that space's zero. A node that
// nothing depends on takes the place of its first descendant that has parts, so the large offsets
// cancel in doubles at whatever level they are.
#include "gltf.h"
#include "io/model/far_out.h"

#include <rastrum/matrix.h>

typedef struct pivot {
    double at[3];
    bool has_content;
} pivot;

static void transform(const double point[3], const rst_mat4 *matrix, const double offset[3],
                      double result[3])
{
    for (int axis = 0; axis < 3; axis++)
        result[axis] = point[0] * matrix->m[0][axis] + point[1] * matrix->m[1][axis] +
                       point[2] * matrix->m[2][axis] + offset[axis];
}

static void read_position(const rst_mesh *mesh, uint32_t vertex, double position[3])
{
    const rst_vec4 value = rst_mesh_attribute(mesh, vertex, RST_POSITION);
    position[0] = value.x;
    position[1] = value.y;
    position[2] = value.z;
}

static bool stays_near(const rst_mesh *mesh, const rst_mat4 *world, rsti_cluster *cluster)
{
    const double offset[] = {world->m[3][0], world->m[3][1], world->m[3][2]};
    for (uint32_t vertex = 0; vertex < rst_mesh_vertex_count(mesh); vertex++) {
        double local[3], position[3];
        read_position(mesh, vertex, local);
        transform(local, world, offset, position);
        const float rounded[] = {(float)position[0], (float)position[1], (float)position[2]};
        if (!rsti_cluster_add(cluster, rounded)) return false;
    }
    return true;
}

static rst_mat4 *world_matrices(gltf *g)
{
    const rst_scene *scene = g->loader->scene;
    rst_mat4 *worlds = rsti_gltf_scratch(g, (size_t)scene->node_count, sizeof *worlds);
    for (int32_t i = 0; worlds && i < scene->node_count; i++) {
        const int32_t index = g->node_order[i], parent = scene->nodes[index].parent;
        worlds[index] = rst_node_local(&scene->nodes[index]);
        if (parent != RST_NONE) worlds[index] = rst_mat4_multiply(worlds[index], worlds[parent]);
    }
    return worlds;
}

static bool is_far_out(gltf *g)
{
    const rst_scene *scene = g->loader->scene;
    const rst_mat4 *worlds = world_matrices(g);
    rsti_cluster cluster = {0};
    for (int32_t i = 0; worlds && i < scene->node_count; i++) {
        const rst_node *node = &scene->nodes[i];
        if (node->skin != RST_NONE) continue;
        for (int32_t j = 0; j < node->instance_count || j == 0; j++) {
            const rst_mat4 world =
                node->instance_count ? rst_mat4_multiply(node->instances[j], worlds[i]) : worlds[i];
            for (int32_t part = node->first_part; part < node->first_part + node->part_count;
                 part++)
                if (!stays_near(scene->parts[part].mesh, &world, &cluster) ||
                    !gltf_try(g, rsti_poll_loader(g->loader)))
                    return false;
        }
    }
    return rsti_is_far_out(&cluster);
}

static void to_parent(const gltf *g, int32_t index, const double point[3], double result[3])
{
    const rst_node *node = &g->loader->scene->nodes[index];
    const rst_mat4 local = rst_node_local(node);
    double offset[3];
    transform(g->nodes[index].translation, &node->matrix, g->nodes[index].matrix_translation,
              offset);
    transform(point, &local, offset, result);
}

// Children come before parents. The last pivot is that of the world.
static void choose_pivots(const gltf *g, pivot *pivots)
{
    const rst_scene *scene = g->loader->scene;
    for (int32_t i = scene->node_count; i--;) {
        const int32_t index = g->node_order[i];
        const rst_node *node = &scene->nodes[index];
        pivot *own = &pivots[index];
        if (node->part_count && node->skin == RST_NONE) {
            read_position(scene->parts[node->first_part].mesh, 0, own->at);
            own->has_content = true;
        }
        pivot *parent = &pivots[node->parent == RST_NONE ? scene->node_count : node->parent];
        if (own->has_content) {
            to_parent(g, index, own->at, parent->at);
            parent->has_content = true;
        }
        if (g->nodes[index].pinned) own->at[0] = own->at[1] = own->at[2] = 0;
    }
}

void rsti_gltf_move_origin(gltf *g)
{
    rst_scene *scene = g->loader->scene;
    // After a failed addition the scene is incomplete, and its update will say why.
    if (scene->node_count != g->tables[GLTF_NODES].count ||
        (size_t)scene->part_count != g->primitives.count || !is_far_out(g))
        return;
    pivot *pivots = rsti_gltf_scratch(g, (size_t)scene->node_count + 1, sizeof *pivots);
    if (!pivots) return;
    choose_pivots(g, pivots);
    for (int32_t i = 0; i < scene->node_count; i++) {
        rst_node *node = &scene->nodes[i];
        const pivot *parent = &pivots[node->parent == RST_NONE ? scene->node_count : node->parent];
        // Clips set the translation, so that of a moving node must keep its meaning.
        double place[3];
        to_parent(g, i, pivots[i].at, place);
        const double *kept = g->nodes[i].moving ? g->nodes[i].matrix_translation : place;
        if (!g->nodes[i].moving) node->translation = (rst_vec3){0, 0, 0};
        for (int axis = 0; axis < 3; axis++)
            node->matrix.m[3][axis] = (float)(kept[axis] - parent->at[axis]);
    }
    for (int axis = 0; axis < 3; axis++)
        scene->origin[axis] = pivots[scene->node_count].at[axis];
}
