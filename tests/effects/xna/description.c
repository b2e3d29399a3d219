#include "description.h"
#include "lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// ---- Values -----------------------------------------------------------------------------------

enum { MAX_NUMBERS = 16 };

typedef struct numbers {
    size_t count;
    double values[MAX_NUMBERS];
} numbers;

// `shape` has a letter for each number: f for a float, i for an int, b for a byte. The list may
// also end at a '|'.
static bool read_numbers(const char *text, const char *shape, numbers *list, rst_error *error)
{
    *list = (numbers){0};
    for (const char *rest = text; *shape;) {
        shape += *shape == '|';
        const char kind = *shape++;
        char *end;
        const double value = kind == 'f' ? strtof(rest, &end) : (double)strtoll(rest, &end, 10);
        const bool fits = kind == 'f'   ? isfinite(value)
                          : kind == 'b' ? value >= 0 && value <= 255
                                        : value >= INT32_MIN && value <= INT32_MAX;
        const bool read = end != rest;
        rest = end + strspn(end, " \t");
        if (!read || !fits || (*rest && *rest != ','))
            return rst_fail(error, RST_ERROR_FORMAT, "number %zu of \"%s\" is not %s",
                            list->count + 1, text,
                            kind == 'f'   ? "a finite number"
                            : kind == 'b' ? "a whole number from 0 to 255"
                                          : "a whole number");
        list->values[list->count++] = value;
        if (!*rest++)
            return !*shape || *shape == '|' ||
                   rst_fail(error, RST_ERROR_FORMAT, "\"%s\" has too few numbers", text);
    }
    return rst_fail(error, RST_ERROR_FORMAT, "\"%s\" has too many numbers", text);
}

static rst_vec2 vec2_at(const double *values)
{
    return (rst_vec2){(float)values[0], (float)values[1]};
}

static rst_vec3 vec3_at(const double *values)
{
    return (rst_vec3){(float)values[0], (float)values[1], (float)values[2]};
}

static rst_color color_at(const double *values)
{
    return (rst_color){(uint8_t)values[0], (uint8_t)values[1], (uint8_t)values[2],
                       (uint8_t)values[3]};
}

static rst_rect rect_at(const double *values)
{
    return (rst_rect){(int32_t)values[0], (int32_t)values[1], (int32_t)values[2],
                      (int32_t)values[3]};
}

static bool append(xna_list *list, const void *item, size_t size, rst_error *error)
{
    char *items = rst_reserve(NULL, list->items, &list->capacity, list->count + 1, size, error);
    if (!items) return false;
    list->items = items;
    memcpy(items + list->count++ * size, item, size);
    return true;
}

static bool add_vertex(xna_scene *scene, const char *text, rst_error *error)
{
    static const char *const shapes[] = {[POSITION_COLOR] = "fffbbbb",
                                         [POSITION_TEXTURE] = "fffff",
                                         [POSITION_NORMAL_TEXTURE] = "ffffffff",
                                         [POSITION_DUAL_TEXTURE] = "fffffff",
                                         [POSITION_NORMAL_TEXTURE_WEIGHTS] = "ffffffffbf|bf|bfbf"};
    const int32_t format = scene->vertex_format;
    numbers list;
    if (!read_numbers(text, shapes[format], &list, error)) return false;
    const double *values = list.values;
    xna_vertex vertex = {.position = vec3_at(values)};
    if (format == POSITION_COLOR) {
        vertex.color = color_at(values + 3);
    } else if (format == POSITION_TEXTURE || format == POSITION_DUAL_TEXTURE) {
        vertex.uv = vec2_at(values + 3);
        vertex.uv2 = vec2_at(values + 5);
    } else {
        vertex.normal = vec3_at(values + 3);
        vertex.uv = vec2_at(values + 6);
        for (int i = 0; i < 4; i++) {
            vertex.bone_indices[i] = (float)values[8 + 2 * i];
            vertex.bone_weights[i] = (float)values[9 + 2 * i];
        }
    }
    return append(&scene->vertices, &vertex, sizeof(vertex), error);
}

// ---- Keys -------------------------------------------------------------------------------------

typedef struct choice {
    const char *name;
    int32_t value;
} choice;

// Each list ends with what an unknown name means.
enum { REFUSED = -1 };

static const choice primitives[] = {{"TriangleList", RST_TRIANGLES},
                                    {"TriangleStrip", RST_TRIANGLE_STRIP},
                                    {"LineList", RST_LINES},
                                    {"LineStrip", RST_LINE_STRIP},
                                    {NULL, REFUSED}};
static const choice cull_modes[] = {{"None", RST_CULL_NONE},
                                    {"CullClockwiseFace", RST_CULL_CLOCKWISE},
                                    {NULL, RST_CULL_COUNTER_CLOCKWISE}};
static const choice filters[] = {{"Point", POINT_CLAMP}, {NULL, LINEAR_CLAMP}};
static const choice formats[] = {{"PositionTexture", POSITION_TEXTURE},
                                 {"PositionNormalTexture", POSITION_NORMAL_TEXTURE},
                                 {"PositionDualTexture", POSITION_DUAL_TEXTURE},
                                 {"PositionNormalTextureWeights", POSITION_NORMAL_TEXTURE_WEIGHTS},
                                 {NULL, POSITION_COLOR}};
static const choice effects[] = {{"AlphaTestEffect", ALPHA_TEST},
                                 {"DualTextureEffect", DUAL_TEXTURE},
                                 {"EnvironmentMapEffect", ENVIRONMENT_MAP},
                                 {"SkinnedEffect", SKINNED},
                                 {NULL, BASIC}};
static const choice comparisons[] = {{"Always", RST_COMPARE_ALWAYS},
                                     {"Never", RST_COMPARE_NEVER},
                                     {"Less", RST_COMPARE_LESS},
                                     {"LessEqual", RST_COMPARE_LESS_EQUAL},
                                     {"Equal", RST_COMPARE_EQUAL},
                                     {"GreaterEqual", RST_COMPARE_GREATER_EQUAL},
                                     {"Greater", RST_COMPARE_GREATER},
                                     {"NotEqual", RST_COMPARE_NOT_EQUAL},
                                     {NULL, REFUSED}};
static const choice samplers[] = {{"LinearWrap", LINEAR_WRAP},
                                  {"PointClamp", POINT_CLAMP},
                                  {"PointWrap", POINT_WRAP},
                                  {"PointMirror", POINT_MIRROR},
                                  {NULL, LINEAR_CLAMP}};
static const choice flips[] = {{"FlipHorizontally", FLIP_HORIZONTALLY},
                               {"FlipVertically", FLIP_VERTICALLY},
                               {NULL, FLIP_NONE}};
static const choice sorts[] = {{"Immediate", RST_SORT_IMMEDIATE},
                               {"Texture", RST_SORT_TEXTURE},
                               {"BackToFront", RST_SORT_BACK_TO_FRONT},
                               {"FrontToBack", RST_SORT_FRONT_TO_BACK},
                               {NULL, RST_SORT_DEFERRED}};

// The kinds up to SPRITE are plain lists of numbers.
typedef enum value_kind {
    INT,
    FLOAT,
    VEC2,
    VEC3,
    COLOR,
    RECT,
    TEXEL,
    SPRITE,
    BOOL,
    CHOICE,
    VERTEX,
    IGNORED
} value_kind;

typedef struct scene_key {
    const char *name;
    value_kind kind;
    size_t offset;
    const choice *choices;
} scene_key;

#define AT(field) offsetof(xna_scene, field)

static const scene_key keys[] = {
    {"width", INT, AT(width)},
    {"height", INT, AT(height)},
    {"profile", IGNORED},
    {"clearcolor", COLOR, AT(clear)},
    {"spritebatchmode", BOOL, AT(sprite_mode)},
    {"texture", BOOL, AT(textures[0].present)},
    {"texturewidth", INT, AT(textures[0].width)},
    {"textureheight", INT, AT(textures[0].height)},
    {"texturepixel", TEXEL, AT(textures[0].texels)},
    {"texture2", BOOL, AT(textures[1].present)},
    {"texture2width", INT, AT(textures[1].width)},
    {"texture2height", INT, AT(textures[1].height)},
    {"texture2pixel", TEXEL, AT(textures[1].texels)},

    {"primitive", CHOICE, AT(primitive), primitives},
    {"cullmode", CHOICE, AT(cull), cull_modes},
    {"depthbias", FLOAT, AT(depth_bias)},
    {"slopescaledepthbias", FLOAT, AT(slope_depth_bias)},
    {"texturefilter", CHOICE, AT(texture_filter), filters},
    {"vertexformat", CHOICE, AT(vertex_format), formats},
    {"vertex", VERTEX},

    {"effect", CHOICE, AT(effect), effects},
    {"vertexcolor", BOOL, AT(vertex_color)},
    {"diffusecolor", VEC3, AT(diffuse_color)},
    {"lighting", BOOL, AT(lit)},
    {"ambientcolor", VEC3, AT(lighting.ambient_color)},
    {"light0enabled", BOOL, AT(lighting.lights[0].enabled)},
    {"light1enabled", BOOL, AT(lighting.lights[1].enabled)},
    {"light2enabled", BOOL, AT(lighting.lights[2].enabled)},
    {"light0diffuse", VEC3, AT(lighting.lights[0].diffuse_color)},
    {"light1diffuse", VEC3, AT(lighting.lights[1].diffuse_color)},
    {"light2diffuse", VEC3, AT(lighting.lights[2].diffuse_color)},
    {"light0direction", VEC3, AT(lighting.lights[0].direction)},
    {"light1direction", VEC3, AT(lighting.lights[1].direction)},
    {"light2direction", VEC3, AT(lighting.lights[2].direction)},
    {"preferpixellighting", BOOL, AT(per_pixel)},
    {"fogenabled", BOOL, AT(fog.enabled)},
    {"fogcolor", VEC3, AT(fog.color)},
    {"fogstart", FLOAT, AT(fog.start)},
    {"fogend", FLOAT, AT(fog.end)},
    {"alphafunction", CHOICE, AT(alpha_function), comparisons},
    {"referencealpha", INT, AT(reference_alpha)},
    {"environmentmap", BOOL, AT(has_cube)},
    {"environmentmapsize", INT, AT(cube_size)},
    {"environmentmappixel", COLOR, AT(cube_color)},
    {"environmentmapamount", FLOAT, AT(cube_amount)},
    {"environmentmapspecular", VEC3, AT(cube_specular)},
    {"fresnelfactor", FLOAT, AT(fresnel_factor)},
    {"weightspervertex", INT, AT(weights_per_vertex)},
    {"bone1translate", VEC3, AT(bone_translations[0])},
    {"bone2translate", VEC3, AT(bone_translations[1])},
    {"bone3translate", VEC3, AT(bone_translations[2])},

    {"spritesampler", CHOICE, AT(sprite_sampler), samplers},
    {"spritedestrect", RECT, AT(sprite_destination)},
    {"spritesourcerect", RECT, AT(sprite_source)},
    {"spritecolor", COLOR, AT(sprite_color)},
    {"spriterotation", FLOAT, AT(sprite_rotation)},
    {"spriteorigin", VEC2, AT(sprite_origin)},
    {"spriteeffects", CHOICE, AT(sprite_flip), flips},
    {"spritedraw", SPRITE, AT(sprites)},
    {"spritesortmode", CHOICE, AT(sprite_sort), sorts},
};

static xna_scene default_scene(void)
{
    const rst_directional_light light = {.direction = {0, 0, -1}};
    return (xna_scene){.width = 256,
                       .height = 256,
                       .clear = {100, 149, 237, 255},
                       .texture_filter = POINT_CLAMP,
                       .diffuse_color = {1, 1, 1},
                       .lighting = {.lights = {light, light, light}},
                       .fog = {.end = 1},
                       .alpha_function = RST_COMPARE_ALWAYS,
                       .cube_color = {0, 0, 0, 255},
                       .cube_amount = 1,
                       .fresnel_factor = 1,
                       .weights_per_vertex = 4,
                       .sprite_color = {255, 255, 255, 255}};
}

static bool set_numbers(void *field, value_kind kind, const char *text, rst_error *error)
{
    static const char *const shapes[] = {
        [INT] = "i",      [FLOAT] = "f",   [VEC2] = "ff",    [VEC3] = "fff",
        [COLOR] = "bbbb", [RECT] = "iiii", [TEXEL] = "bbbb", [SPRITE] = "iiiibbbbf|i"};
    numbers list;
    if (!read_numbers(text, shapes[kind], &list, error)) return false;
    const double *values = list.values;
    if (kind == TEXEL) {
        const rst_color texel = color_at(values);
        return append(field, &texel, sizeof(texel), error);
    }
    if (kind == SPRITE) {
        const xna_sprite sprite = {rect_at(values), color_at(values + 4), (float)values[8],
                                   values[9] == 1};
        return append(field, &sprite, sizeof(sprite), error);
    }
    if (kind == INT) *(int32_t *)field = (int32_t)values[0];
    if (kind == FLOAT) *(float *)field = (float)values[0];
    if (kind == VEC2) *(rst_vec2 *)field = vec2_at(values);
    if (kind == VEC3) *(rst_vec3 *)field = vec3_at(values);
    if (kind == COLOR) *(rst_color *)field = color_at(values);
    if (kind == RECT) *(rst_rect *)field = rect_at(values);
    return true;
}

static bool set_choice(int32_t *field, const choice *choices, const char *text, rst_error *error)
{
    while (choices->name && strcmp(choices->name, text) != 0)
        choices++;
    *field = choices->value;
    return *field != REFUSED || rst_fail(error, RST_ERROR_FORMAT, "unknown name \"%s\"", text);
}

static bool set_value(xna_scene *scene, const scene_key *key, const char *text, rst_error *error)
{
    void *field = (char *)scene + key->offset;
    if (field == &scene->sprite_source) scene->has_sprite_source = true;
    if (field == &scene->vertex_format && scene->vertices.count > 0)
        return rst_fail(error, RST_ERROR_FORMAT, "vertexformat must come before the first vertex");
    switch (key->kind) {
    case IGNORED: return true;
    case BOOL: *(bool *)field = strcmp(text, "true") == 0; return true;
    case CHOICE: return set_choice(field, key->choices, text, error);
    case VERTEX: return add_vertex(scene, text, error);
    default: return set_numbers(field, key->kind, text, error);
    }
}

static bool read_line(void *scene, char *line, rst_error *error)
{
    char *equals = strchr(line, '=');
    if (line[0] == '#' || !equals) return true;
    *equals = '\0';
    const char *name = trimmed(line);
    for (size_t i = 0; i < sizeof(keys) / sizeof(keys[0]); i++)
        if (strcmp(keys[i].name, name) == 0)
            return set_value(scene, &keys[i], trimmed(equals + 1), error);
    return rst_fail(error, RST_ERROR_FORMAT, "unknown key \"%s\"", name);
}

bool xna_scene_read(const char *path, xna_scene *scene, rst_error *error)
{
    *scene = default_scene();
    return read_lines(path, read_line, scene, error);
}

void xna_scene_free(xna_scene *scene)
{
    rst_free(NULL, scene->textures[0].texels.items);
    rst_free(NULL, scene->textures[1].texels.items);
    rst_free(NULL, scene->vertices.items);
    rst_free(NULL, scene->sprites.items);
}
