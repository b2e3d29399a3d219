// Building a scene from arrays, and moving its nodes.
#include "scene.h"

#include <stddef.h>
#include <string.h>

// A scene keeps the cause of a failed addition for its next update.
static bool was_added(scene_handle *scene, int32_t index, rst_error *error)
{
    scene->changed = true;
    if (index == RST_NONE) rst_scene_update(scene->stage.scene, NULL, error);
    return index != RST_NONE;
}

static bool has_node(const scene_handle *scene, int32_t node)
{
    if (node >= 0 && node < scene->stage.scene->node_count) return true;
    PyErr_Format(PyExc_IndexError, "node %d does not exist", (int)node);
    return false;
}

static bool add_textured(scene_handle *scene, rst_material material, rst_image image,
                         int32_t *index, rst_error *error)
{
    const rst_texture_desc desc = {image, RST_TEXTURE_SRGB8, .mipmaps = true,
                                   .keep_straight = true};
    rst_texture *texture = image.pixels ? rst_texture_create(&desc, error) : NULL;
    if (image.pixels && !texture) return false;
    material.maps[RST_MAP_BASE_COLOR].texture = texture;
    *index = rst_scene_add_material(scene->stage.scene, &material);
    rst_texture_release(texture);
    return was_added(scene, *index, error);
}

PyObject *add_material(PyObject *module, PyObject *arguments)
{
    (void)module;
    scene_handle *scene;
    const char *color_text;
    float metallic, roughness;
    int two_sided, unlit, alpha_mode;
    pixel_array texture;
    if (!PyArg_ParseTuple(arguments, "O&sffppiO&", to_scene, &scene, &color_text, &metallic,
                          &roughness, &two_sided, &unlit, &alpha_mode, to_pixel_array, &texture))
        return NULL;
    job work;
    int32_t index = RST_NONE;
    bool ok = scene_job_start(&work, scene, USUAL_THREADS);
    if (ok) {
        rst_color color = {0};
        ok = parse_color(color_text, &color, &work.error) ||
             rst_fail(&work.error, RST_ERROR_ARGUMENT, "material's color \"%.200s\": %s",
                      color_text, work.error.message);
        rst_material material = rst_material_from_color(premultiplied(color), metallic, roughness);
        material.two_sided = two_sided;
        material.unlit = unlit;
        if (alpha_mode >= 0) material.alpha_mode = (rst_alpha_mode)alpha_mode;
        ok = ok && add_textured(scene, material, texture.image, &index, &work.error);
        ok = scene_job_finish(&work, scene, ok);
    }
    release_array(&texture.memory);
    return ok ? PyLong_FromLong(index) : NULL;
}

enum { POSITIONS, NORMALS, COLORS, UVS, INDICES, ARRAY_COUNT };

static rst_mesh *make_mesh(const array arrays[ARRAY_COUNT], rst_error *error)
{
    static const rst_attribute_array kinds[] = {[POSITIONS] = {RST_POSITION, RST_FLOAT3},
                                                [NORMALS] = {RST_NORMAL, RST_FLOAT3},
                                                [COLORS] = {RST_COLOR, RST_UNORM8X4},
                                                [UVS] = {RST_TEXCOORD, RST_FLOAT2}};
    rst_attribute_array given[INDICES];
    rst_mesh_desc desc = {.indices = arrays[INDICES].bytes, .arrays = given};
    for (size_t i = 0; i < INDICES; i++) {
        if (!arrays[i].bytes.data) continue;
        given[desc.array_count] = kinds[i];
        given[desc.array_count++].values = arrays[i].bytes;
    }
    return rst_mesh_create(&desc, error);
}

PyObject *add_part(PyObject *module, PyObject *arguments)
{
    (void)module;
    scene_handle *scene;
    int corners, material;
    array arrays[ARRAY_COUNT];
    if (!PyArg_ParseTuple(arguments, "O&iiO&O&O&O&O&", to_scene, &scene, &corners, &material,
                          to_array, &arrays[POSITIONS], to_array, &arrays[NORMALS], to_array,
                          &arrays[COLORS], to_array, &arrays[UVS], to_array, &arrays[INDICES]))
        return NULL;
    job work;
    int32_t index = RST_NONE;
    bool ok = scene_job_start(&work, scene, USUAL_THREADS);
    if (ok) {
        const rst_primitive primitive = corners == 3   ? RST_TRIANGLES
                                        : corners == 2 ? RST_LINES
                                                       : RST_POINTS;
        const rst_part part = {make_mesh(arrays, &work.error), material, primitive,
                               .srgb_colors = true};
        if (part.mesh) index = rst_scene_add_part(scene->stage.scene, &part);
        ok = scene_job_finish(&work, scene, part.mesh && was_added(scene, index, &work.error));
        rst_mesh_release(part.mesh);
    }
    for (size_t i = 0; i < ARRAY_COUNT; i++)
        release_array(&arrays[i]);
    return ok ? PyLong_FromLong(index) : NULL;
}

PyObject *add_node(PyObject *module, PyObject *arguments)
{
    (void)module;
    scene_handle *scene;
    rst_node node = rst_node_default();
    int part, original;
    if (!PyArg_ParseTuple(arguments, "O&siii", to_scene, &scene, &node.name, &node.parent, &part,
                          &original) ||
        (original != RST_NONE && !has_node(scene, original)))
        return NULL;
    if (original != RST_NONE) {
        node.first_part = scene->stage.scene->nodes[original].first_part;
        node.part_count = scene->stage.scene->nodes[original].part_count;
    } else if (part != RST_NONE) {
        node.first_part = part;
        node.part_count = 1;
    }
    const int32_t index = rst_scene_add_node(scene->stage.scene, &node);
    rst_error error;
    return was_added(scene, index, &error) ? PyLong_FromLong(index) : raise_error(&error);
}

// Where the node keeps that field, once the scene is at rest. NULL with an exception set.
static char *find_field(scene_handle *scene, int32_t node, const char *name, size_t *size)
{
    static const struct {
        const char *name;
        size_t offset, size;
    } fields[] = {{"translation", offsetof(rst_node, translation), sizeof(rst_vec3)},
                  {"rotation", offsetof(rst_node, rotation), sizeof(rst_quat)},
                  {"scale", offsetof(rst_node, scale), sizeof(rst_vec3)},
                  {"matrix", offsetof(rst_node, matrix), sizeof(rst_mat4)},
                  {"world", offsetof(rst_node, world), sizeof(rst_mat4)},
                  {"hidden", offsetof(rst_node, hidden), sizeof(bool)}};
    if (!has_node(scene, node)) return NULL;
    return_to_rest(scene);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        *size = fields[i].size;
        if (!strcmp(name, fields[i].name))
            return (char *)&scene->stage.scene->nodes[node] + fields[i].offset;
    }
    PyErr_Format(PyExc_AttributeError, "a node has no %s", name);
    return NULL;
}

PyObject *get_node(PyObject *module, PyObject *arguments)
{
    (void)module;
    scene_handle *scene;
    int node;
    const char *name;
    size_t size;
    if (!PyArg_ParseTuple(arguments, "O&is", to_scene, &scene, &node, &name)) return NULL;
    const char *field = find_field(scene, node, name, &size);
    if (!field) return NULL;
    if (scene->changed && !strcmp(name, "world")) {
        job work;
        if (!scene_job_start(&work, scene, USUAL_THREADS) ||
            !scene_job_finish(&work, scene, update_scene(scene, &work.error)))
            return NULL;
    }
    return PyBytes_FromStringAndSize(field, (Py_ssize_t)size);
}

PyObject *set_node(PyObject *module, PyObject *arguments)
{
    (void)module;
    scene_handle *scene;
    int node;
    const char *name, *value;
    Py_ssize_t given;
    size_t size;
    if (!PyArg_ParseTuple(arguments, "O&isy#", to_scene, &scene, &node, &name, &value, &given))
        return NULL;
    char *field = find_field(scene, node, name, &size);
    if (!field) return NULL;
    if ((size_t)given != size) return PyErr_Format(PyExc_ValueError, "%s has another size", name);
    memcpy(field, value, size);
    scene->changed = true;
    return Py_NewRef(Py_None);
}
