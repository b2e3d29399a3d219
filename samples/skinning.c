// One tapering tube bends along a chain of bones. Eight poses of it make an octopus.
#include "sample.h"

enum { ARMS = 8, BONES = 9, RINGS_PER_BONE = 5, RINGS = BONES * RINGS_PER_BONE + 1, SIDES = 16 };
static const float bone_length = 0.36f;

typedef struct vertex {
    rst_vertex_pnt base;
    rst_vec4 bones, weights;
} vertex;

typedef struct skinning {
    rst_mesh *arm;
    rst_texture *skin;
    bool hide_bones, wireframe;
} skinning;

static rst_vec4 paint_skin(rst_vec2 uv)
{
    const float along = 18 * uv.y - (float)(int)(18 * uv.y);
    const rst_vec2 sucker = {7 * (uv.x < 0.5f ? uv.x - 0.42f : uv.x - 0.58f), along - 0.5f};
    const rst_color skin =
        rst_color_lerp(SAMPLE_CORAL, RST_BISQUE, 2 * -rst_cos(RST_TWO_PI * uv.x) - 0.6f);
    return rst_color_to_vec4(rst_vec2_length(sucker) < 0.3f ? RST_INDIAN_RED : skin);
}

// At rest the arm lies along +X. Each ring follows its own bone and the two beside it, by the
// weights of a quadratic B-spline.
static vertex arm_vertex(int ring, int side)
{
    const float along = (float)ring / (RINGS - 1), around = (float)side / SIDES;
    const rst_vec3 normal = {0, rst_cos(around * RST_TWO_PI), -rst_sin(around * RST_TWO_PI)};
    const float radius = ring == RINGS - 1 ? 0 : rst_lerp(0.3f, 0.035f, along);
    const rst_vec3 position = {along * BONES * bone_length, radius * normal.y, radius * normal.z};

    const int own = ring / RINGS_PER_BONE;
    const float bone = (float)own, t = (float)(ring % RINGS_PER_BONE) / RINGS_PER_BONE;
    const float before = (1 - t) * (1 - t) / 2, after = t * t / 2;
    return (vertex){{position, normal, {around, along}},
                    {rst_max(bone - 1, 0), rst_min(bone, BONES - 1), rst_min(bone + 1, BONES - 1)},
                    {before, 1 - before - after, after}};
}

static bool create(sample_host *host, void *state)
{
    vertex vertices[RINGS][SIDES + 1];
    uint16_t indices[RINGS - 1][SIDES][6];
    for (int ring = 0; ring < RINGS; ring++)
        for (int side = 0; side <= SIDES; side++) {
            vertices[ring][side] = arm_vertex(ring, side);
            const int corners[] = {0, 1, SIDES + 1, 1, SIDES + 2, SIDES + 1};
            for (int i = 0; i < 6 && ring + 1 < RINGS && side < SIDES; i++)
                indices[ring][side][i] = (uint16_t)(ring * (SIDES + 1) + side + corners[i]);
        }
    rst_vertex_layout layout = rst_layout_pnt;
    layout.stride = sizeof(vertex);
    layout.attributes[RST_BONE_INDICES] = (rst_attribute){RST_FLOAT4, offsetof(vertex, bones)};
    layout.attributes[RST_BONE_WEIGHTS] = (rst_attribute){RST_FLOAT4, offsetof(vertex, weights)};

    skinning *self = state;
    self->arm = rst_mesh_create(
        &(rst_mesh_desc){&layout, RST_BYTES(vertices), .indices16 = RST_BYTES(indices)},
        &host->error);
    self->skin = sample_paint(host, 256, paint_skin);
    return self->arm && self->skin;
}

// Each joint turns, then sits at the end of its parent's bone. The last one is the arm's tip.
static void pose_arm(int arm, float time, rst_mat4 joints[BONES + 1])
{
    const float heading = ((float)arm + 0.5f) * RST_TWO_PI / ARMS;
    const float phase = 1.4f * time + 2.4f * (float)arm;
    joints[0] = rst_mat4_multiply(rst_mat4_multiply(rst_mat4_rotation_z(-0.9f),
                                                    rst_mat4_translation((rst_vec3){0.35f, 0, 0})),
                                  rst_mat4_rotation_y(heading));
    for (int i = 1; i <= BONES; i++) {
        const float along = (float)i / BONES, wave = phase - 4 * along;
        const float curl = 0.2f + 0.45f * along * along + 0.3f * along * rst_sin(wave);
        const rst_quat turn = rst_quat_from_yaw_pitch_roll(0.15f * rst_cos(wave), 0, curl);
        const rst_mat4 local = rst_mat4_compose(RST_VEC3_ONE, turn, (rst_vec3){bone_length, 0, 0});
        joints[i] = rst_mat4_multiply(local, joints[i - 1]);
    }
}

static void draw_arm(const sample_panel *panel, const skinning *self, const rst_mat4 *joints,
                     bool wireframe)
{
    // A bone's matrix takes a vertex from the rest pose to the joint's space, then to the world.
    rst_mat4 bones[BONES];
    for (int i = 0; i < BONES; i++)
        bones[i] = rst_mat4_multiply(
            rst_mat4_translation((rst_vec3){-bone_length * (float)i, 0, 0}), joints[i]);

    rst_skinned_effect effect = rst_skinned_effect_default();
    effect.view = panel->effect.view;
    effect.projection = panel->effect.projection;
    effect.lighting = panel->effect.lighting;
    effect.specular_color = panel->effect.specular_color;
    effect.specular_power = panel->effect.specular_power;
    effect.prefer_per_pixel_lighting = true;
    effect.texture = self->skin;
    effect.bones = bones;
    effect.bone_count = BONES;
    rst_draw_skinned(panel->host->context, &effect, &(rst_geometry){self->arm},
                     &(rst_state){.wireframe = wireframe});
}

static void draw_bones(const sample_panel *panel, const rst_mat4 *joints)
{
    for (int i = 0; i < BONES; i++) {
        const rst_vec3 joint = rst_mat4_get_translation(joints[i]);
        sample_draw_ball(panel, joint, 0.13f, SAMPLE_TEAL);
        sample_draw_rod(panel, joint, rst_mat4_get_translation(joints[i + 1]), 0.05f, SAMPLE_CHALK);
    }
}

static void draw_head(const sample_panel *panel)
{
    const rst_mat4 head = sample_place((rst_vec3){1.7f, 1.9f, 1.7f}, (rst_vec3){0, 0.65f, 0});
    sample_draw_shape(panel, RST_SHAPE_SPHERE, head, SAMPLE_CORAL);
    for (int side = -1; side <= 1; side += 2) {
        sample_draw_ball(panel, (rst_vec3){0.33f * (float)side, 0.55f, 0.68f}, 0.46f, RST_WHITE);
        sample_draw_ball(panel, (rst_vec3){0.35f * (float)side, 0.58f, 0.82f}, 0.26f, SAMPLE_NIGHT);
    }
}

static bool draw(sample_host *host, void *state)
{
    skinning *self = state;
    self->hide_bones ^= host->input.pressed['b'];
    self->wireframe ^= host->input.pressed['e'];

    const sample_panel panel = sample_panel_at(host, 0, 0, 1, 1);
    sample_begin(&panel);
    draw_head(&panel);
    rst_mat4 joints[ARMS][BONES + 1];
    for (int arm = 0; arm < ARMS; arm++) {
        pose_arm(arm, host->time, joints[arm]);
        draw_arm(&panel, self, joints[arm], self->wireframe);
    }
    // With depth cleared, bones show through the skin but still hide one another.
    rst_clear(host->context, &(rst_clear_desc){.keep_channels = RST_CHANNEL_ALL});
    for (int arm = ARMS - 2; arm < ARMS && !self->hide_bones; arm++)
        draw_bones(&panel, joints[arm]);
    return sample_end(&panel, NULL);
}

static void destroy(void *state)
{
    skinning *self = state;
    rst_mesh_release(self->arm);
    rst_texture_release(self->skin);
}

const sample sample_skinning = {
    .name = "skinning",
    .keys = "B: bones     E: wireframe     Drag: orbit     Wheel: zoom",
    .time = 1,
    .orbit = {{0, -0.1f, 0}, .azimuth = 0.1f, .elevation = 0.35f, .distance = 8.4f, 0.5f},
    .state_size = sizeof(skinning),
    .create = create,
    .draw = draw,
    .destroy = destroy,
};
