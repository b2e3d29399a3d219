// The twins of geometry_cases.c, and of those in sprite_cases.c that have one.
#include "twin.h"

enum { RUN_OF_QUADS = 100 };

static scn_vec3 *split_values;

static void use_split_arrays(twin_stage *stage)
{
    const scn_mesh *mesh = &stage->scene->meshes[0];
    const size_t size = mesh->vertex_count * sizeof *split_values;
    split_values = scn_reallocate(NULL, 2 * size);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        split_values[i] = mesh->vertices[i].position;
        split_values[mesh->vertex_count + i] = mesh->vertices[i].normal;
    }
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(2 * size), NULL, GL_STREAM_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets so.
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 0, (void *)size);
}

static void send_arrays_and_draw(twin_stage *stage, const scn_draw *draw)
{
    const size_t size = stage->scene->meshes[0].vertex_count * sizeof *split_values;
    glBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)(2 * size), split_values);
    twin_draw(draw);
}

// These scenes have one mesh, whose buffer is still bound.
static void send_vertices_and_draw(twin_stage *stage, const scn_draw *draw)
{
    glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)(draw->first_vertex * sizeof(scn_vertex)),
                    (GLsizeiptr)(draw->vertex_count * sizeof(scn_vertex)),
                    stage->scene->meshes[0].vertices + draw->first_vertex);
    twin_draw(draw);
}

static void send_and_draw_runs(twin_stage *stage, const scn_draw *draw)
{
    for (uint32_t first = 0, quads = draw->vertex_count / 4; first < quads; first += RUN_OF_QUADS) {
        const uint32_t count = quads - first < RUN_OF_QUADS ? quads - first : RUN_OF_QUADS;
        send_vertices_and_draw(stage, &(scn_draw){.first_index = 6 * first,
                                                  .index_count = 6 * count,
                                                  .first_vertex = 4 * first,
                                                  .vertex_count = 4 * count});
    }
}

static void clamp_depth(twin_stage *stage)
{
    enum { DEPTH_CLAMP = 0x864F };
    (void)stage;
    glEnable(DEPTH_CLAMP);
}

static const char FADED_SOURCE[] =
    "uniform highp sampler2D u_texture;\n"
    "out vec4 o_color;\n"
    "void main() {\n"
    "    vec4 color = texture(u_texture, v_uv) * v_color;\n"
    "    float grey = dot(color.rgb, vec3(0.299, 0.587, 0.114));\n"
    "    o_color = vec4(mix(color.rgb, vec3(grey), 0.75), color.a);\n"
    "}\n";

static void flip_quads(twin_stage *stage)
{
    const scn_mesh *mesh = &stage->scene->meshes[0];
    for (uint32_t i = 0; i < mesh->vertex_count; i += 4)
        for (uint32_t k = 0; k < 2; k++) {
            const scn_vec2 uv = mesh->vertices[i + k].uv;
            mesh->vertices[i + k].uv = mesh->vertices[i + 3 - k].uv;
            mesh->vertices[i + 3 - k].uv = uv;
        }
}

const twin geometry_twins[] = {
    {"arrays", "dense", .prepare = use_split_arrays, .draw = send_arrays_and_draw},
    {"mesh_update", "dense", .draw = send_vertices_and_draw},
    {"mesh_ring", "sprites", .draw = send_and_draw_runs},
    {"depth_clamp", "interior", .prepare = clamp_depth},
    {"clamped_slab", "clipping", .prepare = clamp_depth},
    {"sprite_shader", "sprites", .fragment_source = FADED_SOURCE, .draw = send_vertices_and_draw},
    {"sprite_flipped", "sprites", .prepare = flip_quads, .draw = send_vertices_and_draw},
    {0}};
