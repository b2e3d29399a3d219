// A twin draws one of rastrum-bench's cases on OpenGL. It is the peer's program, with some of its
// steps replaced.
#ifndef BENCH_TWINS_TWIN_H
#define BENCH_TWINS_TWIN_H

#include <GLES3/gl3.h>
#include <scenes.h>

/// What the peer's program has set up. `target` is bound.
typedef struct twin_stage {
    scn_scene *scene;
    bool embedded; ///< OpenGL ES 3.0, or else OpenGL 4.3.
    GLuint target; ///< The framebuffer of the draws. `prepare` may bind another in its place.
    GLuint shown;  ///< The one whose RGBA8 pixels are saved.
    const GLuint *vertex_arrays; ///< By mesh.
    GLuint *textures;            ///< By material. `prepare` may replace them.
    const GLuint *programs;      ///< By material.
} twin_stage;

/// All but the first two fields are optional.
typedef struct twin {
    const char *name, *scene; ///< As in the case.
    /// In place of the peer's VERTEX_SOURCE and FRAGMENT_SOURCE, after the same declarations.
    const char *vertex_source, *fragment_source;
    GLenum texture_kind; ///< What `textures` are bound as. Default: GL_TEXTURE_2D.
    void (*prepare)(twin_stage *stage);
    /// Replaces each draw call, once its material, mesh and matrices are bound.
    void (*draw)(twin_stage *stage, const scn_draw *draw);
    void (*frame)(twin_stage *stage); ///< Replaces the whole frame. glFinish follows.
    void (*show)(twin_stage *stage);  ///< Brings the picture to `shown`. It is not timed.
} twin;

/// Each ends with a NULL name.
extern const twin target_twins[], texture_twins[], geometry_twins[], pbr_twins[];

/// The peer's frame: it clears, draws everything, and resolves samples.
void twin_draw_scene(void);

/// The peer's draw call.
void twin_draw(const scn_draw *draw);

/// From whole GLSL ES 3.00 sources, without the version and precision lines.
GLuint twin_link(const char *vertex_source, const char *fragment_source);

#endif
