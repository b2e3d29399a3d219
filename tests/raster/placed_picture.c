#include "placed_picture.h"

#include "raster/context_state.h"

const rst_vertex_layout POSITIONS = {sizeof(rst_vec3), {[RST_POSITION] = {RST_FLOAT3, 0}}};
const rst_vertex_layout COLUMNS = {sizeof(rst_vec4[3]),
                                   {[RST_TRANSFORM0] = {RST_FLOAT4, 0},
                                    [RST_TRANSFORM1] = {RST_FLOAT4, 16},
                                    [RST_TRANSFORM2] = {RST_FLOAT4, 32}}};

placed_draw *add(picture *p, rst_mesh *mesh, rst_mat4 to_clip)
{
    assert_true(p->count < MOST_DRAWS);
    const uint32_t id = (uint32_t)p->count + 1;
    p->draws[p->count] = (placed_draw){
        .geometry.mesh = mesh,
        .uniforms = {.color = {0.75f, (float)(id % 7) / 9, (float)(id % 5) / 6, 0.75f},
                     .to_clip = to_clip},
        .state.id = id};
    return &p->draws[p->count++];
}

/// Returns the queries' sum.
static uint64_t render(canvas *c, const picture *p, void *stencil, uint64_t *shaded)
{
    rst_pass_desc pass = with_all_images(c, p->pass);
    pass.stencil = (rst_image){stencil, c->width, c->height, 0, RST_R8};
    if (p->depth_alone) pass.color = (rst_image){0};
    for (int32_t i = 0; pass.keep_depth && i < c->width * c->height; i++)
        c->depths[i] = i / 7 % 97 ? 0.5f + (float)(i % 5) / 8 : 0.25f, c->ids[i] = 0;
    uint64_t passed = 0;
    *shaded = 0;
    rst_begin(c->context, &pass);
    for (int32_t i = 0; i < p->count; i++) {
        placed_draw d = p->draws[i];
        rst_shader shader = placed_shader;
        shader.discards = d.uniforms.holes;
        d.uniforms.shaded = shaded;
        if (d.counts) d.state.samples_passed = &passed;
        if (d.uniforms.instanced) {
            shader.position_rule = RST_POSITION_BY_INSTANCE_AND_MATRIX;
            d.geometry.instance_layout = &COLUMNS;
            d.geometry.instances = (rst_bytes)RST_BYTES(d.columns);
        }
        rst_draw(c->context,
                 &(rst_draw_desc){&shader, RST_BYTES(d.uniforms), d.geometry, &d.state});
    }
    rst_error error;
    if (!rst_end(c->context, &error)) fail_msg("%s", error.message);
    return passed;
}

effort compare(canvas *c, const picture *p, int passes)
{
    const size_t size = (size_t)c->width * (size_t)c->height;
    uint8_t *stencils = allocate(2, size);
    canvas *general = canvas_create(&(rst_context_desc){1, rst_context_describe(c->context)->isa},
                                    c->width, c->height);
    resize(c, c->width, c->height);
    general->context->general_path = true;
    effort spent;
    const uint64_t passed = render(general, p, stencils, &spent.general);
    for (int i = 0; i < passes; i++) {
        expect(c, render(c, p, stencils + size, &spent.quick) == passed);
        expect(c, same_picture(c, general, true));
        expect(c, memcmp(stencils, stencils + size, size) == 0);
    }
    canvas_destroy(general);
    free(stencils);
    return spent;
}

int32_t count_id(const canvas *c, uint32_t id)
{
    int32_t count = 0;
    for (int32_t i = 0; i < c->width * c->height; i++)
        count += c->ids[i] == id;
    return count;
}
