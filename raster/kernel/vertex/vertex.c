// Fetches, shades and projects the vertices of a piece.
#include "projection.h"

void rsti_vertices_start(rsti_open_piece *open)
{
    open->geometry = NULL;
    open->batch.point_sizes = open->point_sizes;
    for (int i = 0; i < RST_BATCH_VECTORS; i++) {
        open->zeros[i] = rst_lane_splat(0);
        open->ones[i] = open->point_sizes[i] = rst_lane_splat(1);
    }
}

static void arrange_attributes(rsti_open_piece *open, const rsti_geometry *geometry,
                               uint32_t wanted)
{
    open->geometry = geometry;
    open->wanted = open->batch.supplied = wanted;
    open->batch.first_vertex = geometry->first_vertex;
    open->array_count = 0;
    open->all_fetched = false;
    open->followed = (rst_attribute_array){0};
    int next = 0;
    for (rst_semantic semantic = 0; semantic < RST_SEMANTIC_COUNT; semantic++) {
        const rst_lane **components = open->batch.attributes[semantic];
        components[0] = components[1] = components[2] = open->zeros;
        components[3] = open->ones;
        if (!(wanted >> semantic & 1)) continue;
        const rst_attribute_array array = rsti_geometry_array(geometry, semantic);
        open->arrays[open->array_count++] = array;
        if (!open->followed.stride && !(geometry->instance_semantics >> semantic & 1))
            open->followed = array;
        for (int k = 0; k < rsti_encodings[array.format].components; k++)
            components[k] = open->fetched[next++];
    }
}

RST_INLINE void to_offsets(uint32_t *offsets, const uint32_t *elements, uint32_t stride,
                           int32_t count)
{
    for (int32_t i = 0; i < count * RST_LANES; i += RST_LANES)
        rst_lane_int_store(offsets + i,
                           (rst_lane_int)((rst_lane_uint)rst_lane_int_load(elements + i) * stride));
}

// `by_fours`: each four lanes have one offset, so a quarter of the loads serve.
RST_INLINE void fetch_as(rst_lane (*rows)[RST_BATCH_VECTORS], rsti_encoding encoding,
                         const uint8_t *base, const uint32_t *offsets, int32_t count, bool by_fours)
{
    for (int32_t i = 0; i < count; i++) {
        rst_lane_int words[4];
        if (by_fours) {
            words[0] = words[1] = words[2] = words[3] =
                rst_lane_int_load_records(base, offsets + i * RST_LANES);
            rst_lane_int_transpose(words);
        } else {
            rsti_load4(words, base, offsets + i * RST_LANES);
        }
        RSTI_UNROLL
        for (int k = 0; k < 4; k++)
            if (k < encoding.components) rows[k][i] = rsti_attribute_decode(words, encoding, k);
    }
}

// As with sprites and other instanced quads. Instances are listed in rising order.
static bool instances_come_in_fours(const rsti_open_piece *open, uint32_t first)
{
    rst_lane_int changes = {0};
    for (int32_t i = 0; i < open->batch.count; i++)
        changes |= open->batch.instances[i] ^
                   rst_lane_int_load(open->instances + first + i * RST_LANES + 3);
    return !(rst_mask_bits(changes != 0) & RST_ALL_LANES / 15);
}

static void fetch(rsti_open_piece *open, uint32_t first)
{
    const int32_t count = open->batch.count;
    for (int32_t i = 0; i < count; i++)
        open->batch.instances[i] = rst_lane_int_load(open->instances + first + i * RST_LANES);

    const bool in_fours =
        open->geometry->instance_semantics && instances_come_in_fours(open, first);

    // For vertices and for instances. Interleaved attributes have one stride, and share them.
    uint32_t offsets[2][RSTI_BATCH_VERTICES], strides[2] = {0, 0};
    rst_lane(*rows)[RST_BATCH_VECTORS] = open->fetched;
    for (const rst_attribute_array *array = open->arrays; array < open->arrays + open->array_count;
         array++) {
        const bool per_instance = open->geometry->instance_semantics >> array->semantic & 1;
        uint32_t *at = offsets[per_instance];
        RSTI_ASSERT(array->stride > 0);
        if (strides[per_instance] != array->stride)
            to_offsets(at, (per_instance ? open->instances : open->vertices) + first, array->stride,
                       count);
        strides[per_instance] = array->stride;

        const rsti_encoding encoding = rsti_encodings[array->format];
        const uint8_t *base = array->values.data;
        const bool by_fours = per_instance && in_fours;
        if (encoding.type == RSTI_FLOAT)
            fetch_as(rows, (rsti_encoding){RSTI_FLOAT, 32, encoding.components}, base, at, count,
                     by_fours);
        else if (array->format == RST_UNORM8X4)
            fetch_as(rows, (rsti_encoding){RSTI_UNORM, 8, 4}, base, at, count, by_fours);
        else if (array->format == RST_UINT8X4)
            fetch_as(rows, (rsti_encoding){RSTI_UINT, 8, 4}, base, at, count, by_fours);
        else if (array->format == RST_SINT32X4)
            fetch_as(rows, (rsti_encoding){RSTI_SINT, 32, 4}, base, at, count, by_fours);
        else
            fetch_as(rows, encoding, base, at, count, by_fours);
        rows += encoding.components;
    }
}

// Asks for the vector of vertices from `first` on, which the next batch fetches.
RST_INLINE void prefetch_vertices(const rsti_open_piece *open, uint32_t first)
{
    uint32_t offsets[RST_LANES];
    to_offsets(offsets, open->vertices + first, open->followed.stride, 1);
    RSTI_UNROLL
    for (uint32_t lane = 0; lane < RST_LANES; lane++)
        rsti_prefetch((uintptr_t)open->followed.values.data + offsets[lane]);
}

static rst_lane_int outside_bits(const rst_lane4 *p, const rsti_pipeline *pipeline, const float low,
                                 const float high[2])
{
    const rst_lane x = p->x * pipeline->scale[0] + p->w * pipeline->offset[0];
    const rst_lane y = p->y * pipeline->scale[1] + p->w * pipeline->offset[1];
    // Times zero, a finite number gives zero and any other gives NaN.
    const rst_mask finite = p->x * 0 + p->y * 0 + p->z * 0 + p->w * 0 == 0;
    // Where these products overflow, they say nothing, and the clipper decides.
    const rst_mask sure = x * 0 + y * 0 == 0;
    const rst_lane_int beyond_depths =
        pipeline->key.state.depth_clamp
            ? (p->w <= 0) & RSTI_OUTSIDE_NEAR
            : ((p->z < 0) & RSTI_OUTSIDE_NEAR) | ((p->z > p->w) & RSTI_OUTSIDE_FAR);
    return beyond_depths |
           (sure &
            (((x < low * p->w) & RSTI_OUTSIDE_LEFT) | ((x > high[0] * p->w) & RSTI_OUTSIDE_RIGHT) |
             ((y < low * p->w) & RSTI_OUTSIDE_TOP) |
             ((y > high[1] * p->w) & RSTI_OUTSIDE_BOTTOM))) |
           (~finite & RSTI_OUTSIDE_NUMBERS);
}

static void project(rsti_open_piece *open, const rsti_pipeline *pipeline, rst_pass_info pass,
                    uint32_t first, uint8_t *vertices)
{
    const rsti_band band = rsti_band_of(pass);
    const size_t size = pipeline->vertex_size;
    const uint32_t varying_count = pipeline->varying_count;
    for (int32_t i = 0; i < open->batch.count; i++) {
        const rst_lane4 p = open->batch.positions[i];
        open->positions[first / RST_LANES + (uint32_t)i] = p;
        const rsti_projected on_screen = rsti_project(p, pipeline, band);
        const rst_lane x = on_screen.x, y = on_screen.y, depth = on_screen.depth;
        const rst_mask inside = on_screen.inside;
        rst_lane_int snapped_x, snapped_y;
        if (rst_mask_all(inside)) {
            snapped_x = rsti_lane_nearest(x);
            snapped_y = rsti_lane_nearest(y);
        } else {
            snapped_x = rst_lane_int_select(inside, rsti_lane_nearest(rst_lane_keep(inside, x)),
                                            rst_lane_int_splat(RSTI_UNPROJECTED));
            snapped_y = rst_lane_int_select(
                inside, rsti_lane_nearest(rst_lane_keep(inside, y)),
                outside_bits(&open->batch.positions[i], pipeline, band.low, band.high));
        }
        const uint32_t start = first + (uint32_t)i * RST_LANES;
        uint8_t *out = vertices + start * size;

        // The last varyings spill into the next vertex, so positions are written after them.
        const rst_lane_int *varyings = (const rst_lane_int *)open->batch.varyings[i];
        for (uint32_t k = 0; k < varying_count; k += 4)
            rsti_store4_strided(out + sizeof(rsti_screen_vertex) + k * sizeof(float), size,
                                varyings[k], varyings[k + 1], varyings[k + 2], varyings[k + 3]);
        rsti_store4_strided(
            out, size, snapped_x, snapped_y, (rst_lane_int)depth,
            (rst_lane_int)(pipeline->sized_points ? open->batch.point_sizes[i] : p.w));

        if (start + RSTI_BATCH_VERTICES < open->vertex_count)
            prefetch_vertices(open, start + RSTI_BATCH_VERTICES);
    }
}

void rsti_batch_shade(rsti_open_piece *open, const rsti_round *round, const rsti_draw *draw,
                      const void *uniforms, uint32_t first)
{
    const rsti_pipeline *pipeline = draw->pipeline;
    const rsti_geometry *geometry = draw->geometry;
    const rst_shader *shader = &pipeline->key.shader;
    const uint32_t wanted = shader->attributes ? shader->attributes : geometry->semantics;
    if (geometry != open->geometry || wanted != open->wanted)
        arrange_attributes(open, geometry, wanted);
    open->batch.textures = pipeline->textures;
    open->batch.viewport = &pipeline->key.state.viewport;

    const uint32_t left = open->vertex_count - first;
    open->batch.count = rsti_vectors_for(left < RSTI_BATCH_VERTICES ? left : RSTI_BATCH_VERTICES);
    open->batch.vertices = open->vertices + first;
    if (!open->all_fetched) fetch(open, first);
    open->all_fetched = open->vertex_count <= RSTI_BATCH_VERTICES;
    shader->code[round->isa - RST_ISA_BASELINE]->vertex(uniforms, &open->batch);
}

void rsti_vertices_shade(rsti_open_piece *open, const rsti_round *round, const rsti_draw *draw,
                         const void *uniforms, uint8_t *vertices)
{
    for (uint32_t first = 0; first < open->vertex_count; first += RSTI_BATCH_VERTICES) {
        rsti_batch_shade(open, round, draw, uniforms, first);
        project(open, draw->pipeline, round->attachments->pass, first, vertices);
    }
}
