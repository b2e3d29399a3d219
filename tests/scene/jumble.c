#include "jumble.h"

#include <math.h>
#include <string.h>

enum { SOUP = 400, STRIP = 40, INSTANCES = 5 };
enum { SPHERE, FLOOR, CUBE, SCRAPS, RIBBON };
enum { LINES = JUMBLE_MESHES, PARTS };

// Triangles of very different sizes, with some that are repeated and some that are only lines.
static void fill_soup(random_state *random, rst_vec3 soup[SOUP][3])
{
    for (int i = 0; i < SOUP; i++) {
        const float size = one_in(random, 50) ? 1 : exp2f(random_float(random, -8, -2));
        const rst_vec3 centre = random_vec3(random, -0.5f, 0.5f);
        for (int corner = 0; corner < 3; corner++)
            soup[i][corner] = rst_vec3_add(centre, random_vec3(random, -size, size));
        if (one_in(random, 20)) soup[i][2] = soup[i][1];
        if (i > 0 && one_in(random, 20)) memcpy(soup[i], soup[i / 2], sizeof *soup);
    }
}

static void add_parts(jumble *j)
{
    rst_vec3 soup[SOUP][3];
    fill_soup(&j->random, soup);
    rst_vertex_layout boned = {.stride = 3 * sizeof(rst_vec4)};
    boned.attributes[RST_POSITION] = (rst_attribute){RST_FLOAT3, 0};
    boned.attributes[RST_BONE_INDICES] = (rst_attribute){RST_FLOAT4, sizeof(rst_vec4)};
    boned.attributes[RST_BONE_WEIGHTS] = (rst_attribute){RST_FLOAT4, 2 * sizeof(rst_vec4)};
    rst_vec4 ribbon[STRIP][3];
    rst_vec3 bulge[STRIP];
    for (int i = 0; i < STRIP; i++) {
        const float along = (float)i / STRIP;
        ribbon[i][0] = (rst_vec4){along, (float)(i % 2), 0, 0};
        ribbon[i][1] = (rst_vec4){0, 1, 0, 0};
        ribbon[i][2] = (rst_vec4){1 - along, along, 0, 0};
        bulge[i] = random_vec3(&j->random, -0.3f, 0.3f);
    }
    j->meshes[SPHERE] = rst_shape_create(RST_SHAPE_SPHERE, &(rst_shape_desc){.segments = 16}, NULL);
    j->meshes[FLOOR] = rst_shape_create(RST_SHAPE_PLANE, &(rst_shape_desc){.segments = 10}, NULL);
    j->meshes[CUBE] = rst_shape_create(RST_SHAPE_CUBE, NULL, NULL);
    j->meshes[SCRAPS] = rst_mesh_create(
        &(rst_mesh_desc){.layout = &rst_layout_p, .vertices = RST_BYTES(soup)}, NULL);
    j->meshes[RIBBON] =
        rst_mesh_create(&(rst_mesh_desc){.layout = &boned, .vertices = RST_BYTES(ribbon)}, NULL);

    const rst_material one_sided = rst_material_default();
    rst_scene_add_material(j->scene, &one_sided);
    for (int i = 0; i < JUMBLE_MESHES; i++)
        rst_scene_add_part(j->scene, &(rst_part){j->meshes[i], i % 2 ? RST_NONE : 0,
                                                 i == RIBBON ? RST_TRIANGLE_STRIP : RST_TRIANGLES});
    rst_scene_add_part(j->scene, &(rst_part){j->meshes[SCRAPS], RST_NONE, RST_LINES, 0, 8});
    rst_scene_add_morph_target(j->scene, RIBBON, &(rst_morph_target){bulge});
    rst_scene_add_skin(j->scene, &(rst_skin){(const int32_t[]){0, 1}, NULL, 2});
}

static void place(random_state *random, rst_node *node)
{
    node->translation = random_vec3(random, -6, 6);
    node->scale = one_in(random, 2) ? RST_VEC3_ONE : random_vec3(random, 0.5f, 2);
    if (one_in(random, 6)) node->scale.x *= -1;
    if (one_in(random, 25)) node->scale.z = 0;
    const rst_vec3 axis = random_vec3(random, -1, 1);
    node->rotation = one_in(random, 3) ? RST_QUAT_IDENTITY : (rst_quat){axis.x, axis.y, axis.z, 1};
}

static void choose_parts(random_state *random, rst_node *node)
{
    node->first_part = random_int(random, 0, PARTS - 1);
    node->part_count = node->first_part < PARTS - 1 && one_in(random, 5) ? 2 : 1;
    node->skin = node->first_part == RIBBON && one_in(random, 3) ? 0 : RST_NONE;
}

static void add_node(jumble *j)
{
    random_state *random = &j->random;
    const int32_t count = j->scene->node_count;
    if (count > 0 && one_in(random, 12)) {
        rst_scene_add_node(j->scene, &j->scene->nodes[random_int(random, 0, count - 1)]);
        return;
    }
    if (one_in(random, 8)) {
        rst_mesh *mesh = j->meshes[random_int(random, SPHERE, SCRAPS)];
        rst_scene_add_object(j->scene, RST_NONE, mesh, NULL,
                             rst_mat4_translation(random_vec3(random, -6, 6)));
        return;
    }
    rst_node node = rst_node_default();
    place(random, &node);
    choose_parts(random, &node);
    if (count > 0 && one_in(random, 3)) node.parent = random_int(random, 0, count - 1);
    node.hidden = one_in(random, 15);
    float weight = random_float(random, 0, 1);
    node.weights = &weight;
    node.weight_count = node.first_part == RIBBON && one_in(random, 2);
    rst_mat4 instances[INSTANCES];
    for (int i = 0; i < INSTANCES; i++)
        instances[i] = rst_mat4_translation(random_vec3(random, -3, 3));
    node.instances = instances;
    node.instance_count = one_in(random, 8) ? INSTANCES : 0;
    rst_scene_add_node(j->scene, &node);
}

void jumble_open(jumble *j, uint64_t seed, int32_t nodes)
{
    *j = (jumble){{seed}};
    const rst_allocator allocator = allocator_for(&j->ledger);
    j->scene = rst_scene_create(&allocator, NULL);
    add_parts(j);
    rst_light lamp = rst_light_default(RST_LIGHT_POINT);
    lamp.intensity = 1e5f;
    rst_scene_add_light(j->scene, RST_NONE, &lamp);
    for (int32_t i = 0; i < nodes; i++)
        add_node(j);
    assert_true(rst_scene_update(j->scene, NULL, NULL));
}

void jumble_close(jumble *j)
{
    rst_scene_destroy(j->scene);
    for (int i = 0; i < JUMBLE_MESHES; i++)
        rst_mesh_release(j->meshes[i]);
    assert_int_equal(j->ledger.live, 0);
}

static void edit_geometry(jumble *j)
{
    random_state *random = &j->random;
    if (one_in(random, 2)) {
        rst_vec3 soup[SOUP][3];
        fill_soup(random, soup);
        soup[0][0] = random_vec3(random, -9, 9);
        assert_true(
            rst_mesh_update(j->meshes[SCRAPS], &(rst_mesh_change){0, RST_BYTES(soup)}, NULL));
        return;
    }
    const int32_t part = random_int(random, 0, j->scene->part_count - 1);
    rst_mesh *mesh = one_in(random, 4) ? NULL : j->meshes[random_int(random, SPHERE, SCRAPS)];
    if (part != RIBBON) assert_true(rst_scene_replace_mesh(j->scene, part, mesh, NULL));
}

void jumble_edit(jumble *j)
{
    random_state *random = &j->random;
    rst_scene *scene = j->scene;
    const int32_t index = random_int(random, 2, scene->node_count - 1);
    rst_node *node = &scene->nodes[index];
    switch (random_int(random, 0, 11)) {
    case 0: node->hidden = !node->hidden; break;
    case 1: node->parent = random_int(random, RST_NONE, index - 1); break;
    case 2: rst_scene_remove_node(scene, index, NULL); break;
    case 3: add_node(j); break;
    case 4: edit_geometry(j); break;
    case 5: place(random, &scene->nodes[random_int(random, 0, 1)]); break; // The joints.
    case 6: node->world = RST_MAT4_IDENTITY; break;
    case 7:
        if (one_in(random, 3)) choose_parts(random, node);
        break;
    case 8:
        for (; node < scene->nodes + scene->node_count; node++) {
            if (node->weight_count) node->weights[0] = random_float(random, -2, 2);
            if (node->instance_count && one_in(random, 3))
                node->instances[2] = rst_mat4_translation(random_vec3(random, -9, 9));
        }
        break;
    default: place(random, node);
    }
}

uint32_t triangle_count(const rst_scene_item *item)
{
    const rst_geometry *geometry = &item->geometry;
    if (geometry->primitive == RST_TRIANGLE_STRIP) return geometry->count - 2;
    return geometry->primitive == RST_TRIANGLES ? geometry->count / 3 : 0;
}

void triangle_corners(const rst_scene_item *item, uint32_t triangle, rst_vec3 corners[3])
{
    const rst_geometry *geometry = &item->geometry;
    const bool strip = geometry->primitive == RST_TRIANGLE_STRIP;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t corner = strip && triangle % 2 ? (3 - i) % 3 : i;
        const uint32_t vertex =
            rst_mesh_index(geometry->mesh, geometry->first + triangle * (strip ? 1 : 3) + corner);
        corners[i] = rst_vec3_transform(
            rst_vec4_xyz(rst_mesh_attribute(geometry->mesh, vertex, RST_POSITION)), item->world);
    }
}

static rst_ray ray_toward(random_state *random, const rst_vec3 corners[3])
{
    const rst_vec3 on_edge = rst_vec3_lerp(corners[0], corners[1], 0.5f);
    const rst_vec3 goals[] = {corners[0], on_edge, rst_vec3_lerp(on_edge, corners[2], 0.3f)};
    const rst_vec3 goal = goals[random_int(random, 0, 2)];
    const rst_vec3 edge = rst_vec3_subtract(corners[1], corners[0]);
    const rst_vec3 anywhere = random_vec3(random, -1, 1);
    const rst_vec3 ways[] = {
        RST_VEC3_UNIT_X, {-0.0f, -1, 0},
        {1, 0, -1},      edge,
        anywhere,        rst_vec3_multiply_scalar(anywhere, rst_vec3_length(edge))};
    const rst_vec3 way = ways[random_int(random, 0, COUNT_OF(ways) - 1)];
    const float backs[] = {0, 1, 1, 8, 1e5f}, back = backs[random_int(random, 0, 4)];
    return (rst_ray){rst_vec3_subtract(goal, rst_vec3_multiply_scalar(way, back)), way};
}

void jumble_rays(const rst_scene *scene, random_state *random, rst_ray *rays, size_t count)
{
    rst_scene_item item = {0};
    for (size_t done = 0; done < count;) {
        if (!rst_scene_next_item(scene, &item)) item = (rst_scene_item){0};
        if (!item.geometry.mesh || triangle_count(&item) == 0 || !one_in(random, 4)) continue;
        rst_vec3 corners[3];
        triangle_corners(&item, random_bits(random) % triangle_count(&item), corners);
        rays[done++] = ray_toward(random, corners);
    }
}

size_t jumble_pick_starved(jumble *j, const rst_ray *rays, size_t count, rst_hit *hits)
{
    j->ledger.keeps_failing = true;
    const size_t found = rst_scene_pick_many(j->scene, NULL, rays, count, hits);
    j->ledger.keeps_failing = false;
    return found;
}

void assert_same_hits(const rst_hit *found, const rst_hit *expected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const rst_hit *a = &found[i], *b = &expected[i];
        if (memcmp((const void *)a, (const void *)b, sizeof *a) != 0)
            fail_msg("ray %zu: node %d, triangle %u at %a, not node %d, triangle %u at %a", i,
                     a->node, a->triangle, a->distance, b->node, b->triangle, b->distance);
    }
}
