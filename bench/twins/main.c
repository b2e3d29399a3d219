// Times a twin by the rules of the peer's program, whose source it includes.
#include "twin.h"
#include "variants.h"

static const twin *const TWIN_TABLES[] = {target_twins, texture_twins, geometry_twins, pbr_twins,
                                          NULL};

// The hooks below have no parameter to carry these.
static const twin *running;
static twin_stage staged;
static int next_draw;
static void *peer_renderer;

static void set_shader_source(GLuint shader, GLsizei count, const char **parts)
{
    GLint kind;
    glGetShaderiv(shader, GL_SHADER_TYPE, &kind);
    const char *own = kind == GL_VERTEX_SHADER ? running->vertex_source : running->fragment_source;
    if (own) parts[count - 1] = own;
    glShaderSource(shader, count, parts, NULL);
}

static void bind_texture(GLuint name)
{
    glBindTexture(staged.scene && running->texture_kind ? running->texture_kind : GL_TEXTURE_2D,
                  name);
}

void twin_draw(const scn_draw *draw)
{
    glDrawRangeElements(draw->primitive == SCN_LINES ? GL_LINES : GL_TRIANGLES, draw->first_vertex,
                        draw->first_vertex + draw->vertex_count - 1, (GLsizei)draw->index_count,
                        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets so.
                        GL_UNSIGNED_INT, (void *)(draw->first_index * sizeof(uint32_t)));
}

static void draw_next(void)
{
    const scn_draw *draw = &staged.scene->draws[next_draw++];
    if (running->draw)
        running->draw(&staged, draw);
    else
        twin_draw(draw);
}

#define glShaderSource(shader, count, parts, lengths) set_shader_source(shader, count, parts)
#define glBindTexture(kind, name) bind_texture(name)
#define glDrawRangeElements(...) draw_next()
#define glFinish() (void)0
#define main peer_main
#include <peer_gles.c> // NOLINT(bugprone-suspicious-include)
#undef glShaderSource
#undef glBindTexture
#undef glDrawRangeElements
#undef glFinish
#undef main

void twin_draw_scene(void)
{
    next_draw = 0;
    draw_frame(peer_renderer, staged.scene);
}

GLuint twin_link(const char *vertex_source, const char *fragment_source)
{
    const GLuint name = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const char *parts[] = {"#version 300 es\nprecision highp float;\n",
                               i ? fragment_source : vertex_source};
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 2, parts, NULL);
        glCompileShader(shader);
        glAttachShader(name, shader);
    }
    glLinkProgram(name);
    GLint linked;
    glGetProgramiv(name, GL_LINK_STATUS, &linked);
    if (!linked) fail("%s: a program does not link", running->name);
    return name;
}

static const twin *find_twin(const char *name)
{
    for (const twin *const *table = TWIN_TABLES; *table; table++)
        for (const twin *entry = *table; entry->name; entry++)
            if (variant_names(name, entry->name)) return entry;
    fail("there is no twin of %s", name);
}

static void prepare_twin(renderer *gl, scn_scene *scene)
{
    GLuint *textures = allocate((size_t)scene->material_count, sizeof *textures);
    GLuint *programs = allocate((size_t)scene->material_count, sizeof *programs);
    for (int i = 0; i < scene->material_count; i++)
        textures[i] = gl->bindings[i].texture, programs[i] = gl->bindings[i].program->name;
    const bool embedded = strstr((const char *)glGetString(GL_VERSION), "OpenGL ES") != NULL;
    staged = (twin_stage){scene,    embedded, gl->target, gl->resolved, gl->vertex_arrays,
                          textures, programs};
    peer_renderer = gl;
    if (running->prepare) running->prepare(&staged);
    for (int i = 0; i < scene->material_count; i++)
        gl->bindings[i].texture = textures[i];
    if (gl->resolved == gl->target) gl->resolved = staged.target;
    gl->target = staged.target;
}

static double time_twin(int frame)
{
    scn_set_frame(staged.scene, frame);
    const double start = now_ms();
    if (running->frame)
        running->frame(&staged);
    else
        twin_draw_scene();
    glFinish();
    return now_ms() - start;
}

int main(int argc, char **argv)
{
    static scn_scene scene;
    static renderer gl;
    const options chosen = parse_options(argc, argv);
    running = find_twin(chosen.scene);
    const bool small = strcmp(chosen.scene, running->name) != 0;
    if (!variant_build(&scene, running->scene, small, chosen.seed, chosen.scale)) usage();
    open_context();
    gl = create_renderer(&scene, chosen.depth_format);
    prepare_twin(&gl, &scene);

    double *times = allocate((size_t)chosen.frames, sizeof *times);
    times[0] = time_twin(0);
    if (chosen.png && running->show) running->show(&staged);
    if (chosen.png) save_png(&(renderer){staged.target, staged.shown}, &scene, chosen.png);
    for (int frame = 1; chosen.frames > 0 && frame < WARM_UP_FRAMES + chosen.frames; frame++)
        times[frame < WARM_UP_FRAMES ? 0 : frame - WARM_UP_FRAMES] = time_twin(frame);
    if (glGetError() != GL_NO_ERROR) fail("%s: OpenGL reports an error", running->name);
    qsort(times, (size_t)chosen.frames, sizeof *times, compare_times);
    printf("%s\t%.3f\t%.3f\t%s\n", chosen.scene, times[0], times[chosen.frames / 2],
           (const char *)glGetString(GL_RENDERER));
    free(times);
    return EXIT_SUCCESS;
}
