// Chooses, fetches, shades and projects the vertices of a piece.
#include "binner.h"
#include "raster/attribute.h"

enum { BATCH_VERTICES = 128 };

void rsti_vertices_start(rsti_open_piece *open)
{
    open->geometry = NULL;
    for (int i = 0; i < RST_BATCH_VECTORS; i++) {
        open->zeros[i] = rst_lane_splat(0);
        open->ones[i] = rst_lane_splat(1);
    }
}

// `indices` gives each corner's number plus `low`; without it, corners are numbered in order.
static void list_corners(rsti_open_piece *open, const rsti_geometry *geometry, rsti_piece piece,
                         const uint32_t *indices, uint32_t low)
{
    const uint32_t step = geometry->step, corner_count = geometry->corner_count;
    const rst_mask odd = -((rst_lane_index() + (int32_t)(piece.first_primitive & 1)) & 1);
    const rst_lane_int steps = rst_lane_index() * (int32_t)step;
    for (uint32_t i = 0; i < piece.primitive_count; i += RST_LANES) {
        rst_lane_int corners[4];
        if (indices) rsti_load4_strided(corners, indices + i * step, step * sizeof *indices);
        RSTI_UNROLL
        for (int32_t k = 0; k < 3; k++)
            corners[k] = indices ? (rst_lane_int)((rst_lane_uint)corners[k] - low)
                                 : steps + ((int32_t)(i * step) + k);
        if (corner_count < 3) corners[2] = corners[0];
        if (corner_count < 2) corners[1] = corners[0];
        // Every other triangle of a strip is turned round, so that all have the first's winding.
        if (corner_count == 3 && step == 1) {
            const rst_lane_int second = corners[1];
            corners[1] = rst_lane_int_select(odd, corners[2], second);
            corners[2] = rst_lane_int_select(odd, second, corners[2]);
        }
        RSTI_UNROLL
        for (int k = 0; k < 3; k++)
            rst_lane_int_store(open->corners[k] + i, corners[k]);
    }
}

// Lists `names[0...]`, or `first...` without them.
static void list_offsets(rsti_open_piece *open, const rsti_geometry *geometry,
                         const uint32_t *names, uint32_t first)
{
    const uint32_t stride = geometry->layout->stride, base = geometry->base_vertex;
    for (uint32_t i = 0; i < open->vertex_count; i += RST_LANES) {
        const rst_lane_uint name = names ? (rst_lane_uint)rst_lane_int_load(names + i)
                                         : (rst_lane_uint)rst_lane_index() + (first + i);
        rst_lane_int_store(open->offsets + i, (rst_lane_int)((name + base) * stride));
    }
}

// Each copy starts where the last ended, and overwrites what that one's last vector spoiled.
static void repeat_for_instances(rsti_open_piece *open, rsti_piece piece)
{
    const uint32_t vertices = open->vertex_count, primitives = open->primitive_count;
    for (uint32_t copy = 0; copy < piece.instance_count; copy++) {
        for (uint32_t i = 0; i < vertices; i += RST_LANES) {
            rst_lane_int_store(open->instances + copy * vertices + i,
                               rst_lane_int_splat((int32_t)(piece.first_instance + copy)));
            if (copy)
                rst_lane_int_store(open->offsets + copy * vertices + i,
                                   rst_lane_int_load(open->offsets + i));
        }
        for (uint32_t i = 0; copy && i < primitives; i += RST_LANES) {
            RSTI_UNROLL
            for (int k = 0; k < 3; k++)
                rst_lane_int_store(
                    open->corners[k] + copy * primitives + i,
                    (rst_lane_int)((rst_lane_uint)rst_lane_int_load(open->corners[k] + i) +
                                   copy * vertices));
        }
    }
    open->vertex_count *= piece.instance_count;
    open->primitive_count *= piece.instance_count;
}

void rsti_vertices_list(rsti_open_piece *open, const rsti_geometry *geometry, rsti_piece piece)
{
    const uint32_t position = geometry->first + piece.first_primitive * geometry->step;
    const uint32_t used = rsti_indices_used(geometry, piece.primitive_count);
    const uint32_t *indices = geometry->indices ? geometry->indices + position : NULL;
    const rsti_span span =
        indices ? rsti_index_span(indices, used) : (rsti_span){position, position + used - 1};
    const bool compact = span.high - span.low < used;
    open->primitive_count = piece.primitive_count;
    const bool goes_on =
        indices && piece.first_primitive + piece.primitive_count < geometry->primitive_count;
    open->next_indices = goes_on ? (uintptr_t)(indices + used) : 0;
    open->vertex_count = compact ? span.high - span.low + 1 : used;
    RSTI_ASSERT((uint64_t)open->vertex_count * piece.instance_count <= RSTI_PIECE_VERTICES);
    RSTI_ASSERT((uint64_t)piece.primitive_count * piece.instance_count <= RSTI_PIECE_PRIMITIVES);
    list_corners(open, geometry, piece, compact ? indices : NULL, span.low);

    // Where shading the whole span would be more work, each index gets a vertex of its own.
    if (compact) {
        list_offsets(open, geometry, geometry->slots ? geometry->slots + span.low : NULL, span.low);
    } else {
        for (uint32_t i = 0; geometry->slots && i < used; i++)
            // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): slots come with indices.
            open->offsets[i] = geometry->slots[indices[i]];
        list_offsets(open, geometry, geometry->slots ? open->offsets : indices, 0);
    }
    repeat_for_instances(open, piece);

    // Spare lanes repeat the last vertex, so that they read nothing out of bounds.
    const uint32_t last = open->vertex_count - 1;
    rst_lane_int_store(open->offsets + last, rst_lane_int_splat((int32_t)open->offsets[last]));
    rst_lane_int_store(open->instances + last, rst_lane_int_splat((int32_t)open->instances[last]));
    for (int k = 0; k < 3; k++)
        rst_lane_int_store(open->corners[k] + open->primitive_count, rst_lane_int_splat(0));
}

static rst_attribute attribute_of(const rsti_geometry *geometry, int semantic)
{
    const bool per_instance = geometry->instance_semantics >> semantic & 1;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): semantics come with their layout.
    return (per_instance ? geometry->instance_layout : geometry->layout)->attributes[semantic];
}

static void arrange_attributes(rsti_open_piece *open, const rsti_geometry *geometry,
                               uint32_t wanted)
{
    open->geometry = geometry;
    open->wanted = wanted;
    int next = 0;
    for (int semantic = 0; semantic < RST_SEMANTIC_COUNT; semantic++) {
        const rst_lane **components = open->batch.attributes[semantic];
        components[0] = components[1] = components[2] = open->zeros;
        components[3] = open->ones;
        if (!(wanted >> semantic & 1)) continue;
        for (int k = 0; k < rsti_formats[attribute_of(geometry, semantic).format].components; k++)
            components[k] = open->fetched[next++];
    }
}

RST_INLINE void fetch_as(rst_lane (*rows)[RST_BATCH_VECTORS], rsti_format format,
                         const uint8_t *base, const uint32_t *offsets, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        rst_lane_int words[4];
        rsti_load4(words, base, offsets + i * RST_LANES);
        RSTI_UNROLL
        for (int k = 0; k < 4; k++)
            if (k < format.components) rows[k][i] = rsti_attribute_decode(words, format, k);
    }
}

static void fetch(rsti_open_piece *open, uint32_t first)
{
    const rsti_geometry *geometry = open->geometry;
    const int32_t count = open->batch.count;
    uint32_t instance_offsets[RST_BATCH_VECTORS * RST_LANES];
    for (int32_t i = 0; i < count; i++) {
        const rst_lane_int instance = rst_lane_int_load(open->instances + first + i * RST_LANES);
        open->batch.instances[i] = instance;
        if (geometry->instance_layout)
            rst_lane_int_store(
                instance_offsets + i * RST_LANES,
                (rst_lane_int)((rst_lane_uint)instance * geometry->instance_layout->stride));
    }

    rst_lane(*rows)[RST_BATCH_VECTORS] = open->fetched;
    for (uint32_t left = open->wanted; left; left &= left - 1) {
        const int semantic = __builtin_ctz(left);
        const bool per_instance = geometry->instance_semantics >> semantic & 1;
        const rst_attribute attribute = attribute_of(geometry, semantic);
        const rsti_format format = rsti_formats[attribute.format];
        const uint8_t *base =
            (per_instance ? geometry->instances : geometry->vertices) + attribute.offset;
        const uint32_t *offsets = per_instance ? instance_offsets : open->offsets + first;
        if (format.number == RSTI_FLOAT)
            fetch_as(rows, (rsti_format){RSTI_FLOAT, 32, format.components}, base, offsets, count);
        else if (attribute.format == RST_UNORM8X4)
            fetch_as(rows, (rsti_format){RSTI_UNORM, 8, 4}, base, offsets, count);
        else
            fetch_as(rows, format, base, offsets, count);
        rows += format.components;
    }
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
    return ((p->z < 0) & RSTI_OUTSIDE_NEAR) | ((p->z > p->w) & RSTI_OUTSIDE_FAR) |
           (sure &
            (((x < low * p->w) & RSTI_OUTSIDE_LEFT) | ((x > high[0] * p->w) & RSTI_OUTSIDE_RIGHT) |
             ((y < low * p->w) & RSTI_OUTSIDE_TOP) |
             ((y > high[1] * p->w) & RSTI_OUTSIDE_BOTTOM))) |
           (~finite & RSTI_OUTSIDE_NUMBERS);
}

static void project(rsti_open_piece *open, const rsti_pipeline *pipeline, rst_pass_info pass,
                    uint32_t first, uint8_t *vertices)
{
    enum { BAND = RSTI_GUARD_BAND - RSTI_GUARD_MARGIN };
    const float low = -BAND * RSTI_SUBPIXELS;
    const float high[2] = {(float)((pass.width + BAND) * RSTI_SUBPIXELS),
                           (float)((pass.height + BAND) * RSTI_SUBPIXELS)};
    const size_t size = pipeline->vertex_size;
    const uint32_t varying_count = pipeline->varying_count;
    for (int32_t i = 0; i < open->batch.count; i++) {
        const rst_lane4 p = open->batch.positions[i];
        open->positions[first / RST_LANES + (uint32_t)i] = p;
        const rst_lane x = p.x / p.w * pipeline->scale[0] + pipeline->offset[0];
        const rst_lane y = p.y / p.w * pipeline->scale[1] + pipeline->offset[1];
        const rst_lane depth = p.z / p.w * pipeline->scale[2] + pipeline->offset[2];
        const rst_mask inside = (p.z >= 0) & (p.z <= p.w) & (p.w <= 0x1.fffffep127f) & (x >= low) &
                                (x <= high[0]) & (y >= low) & (y <= high[1]);
        rst_lane_int snapped_x, snapped_y;
        if (rst_mask_all(inside)) {
            snapped_x = rsti_lane_nearest(x);
            snapped_y = rsti_lane_nearest(y);
        } else {
            snapped_x = rst_lane_int_select(inside, rsti_lane_nearest(rst_lane_keep(inside, x)),
                                            rst_lane_int_splat(RSTI_UNPROJECTED));
            snapped_y =
                rst_lane_int_select(inside, rsti_lane_nearest(rst_lane_keep(inside, y)),
                                    outside_bits(&open->batch.positions[i], pipeline, low, high));
        }
        const uint32_t start = first + (uint32_t)i * RST_LANES;
        uint8_t *out = vertices + start * size;

        // The last varyings spill into the next vertex, so positions are written after them.
        const rst_lane_int *varyings = (const rst_lane_int *)open->batch.varyings[i];
        for (uint32_t k = 0; k < varying_count; k += 4)
            rsti_store4_strided(out + sizeof(rsti_screen_vertex) + k * sizeof(float), size,
                                varyings[k], varyings[k + 1], varyings[k + 2], varyings[k + 3]);
        rsti_store4_strided(out, size, snapped_x, snapped_y, (rst_lane_int)depth,
                            (rst_lane_int)p.w);

        if (start + BATCH_VERTICES >= open->vertex_count) continue;
        RSTI_UNROLL
        for (uint32_t lane = 0; lane < RST_LANES; lane++)
            __builtin_prefetch(open->geometry->vertices +
                               open->offsets[start + BATCH_VERTICES + lane]);
    }
}

void rsti_vertices_shade(rsti_open_piece *open, const rsti_round *round, const rsti_draw *draw,
                         const void *uniforms, uint8_t *vertices)
{
    const rsti_pipeline *pipeline = draw->pipeline;
    const rsti_geometry *geometry = draw->geometry;
    const rst_shader *shader = &pipeline->key.shader;
    const uint32_t wanted = shader->attributes ? shader->attributes
                                               : geometry->semantics | geometry->instance_semantics;
    if (geometry != open->geometry || wanted != open->wanted)
        arrange_attributes(open, geometry, wanted);
    open->batch.textures = pipeline->textures;

    for (uint32_t first = 0; first < open->vertex_count; first += BATCH_VERTICES) {
        const uint32_t left = open->vertex_count - first;
        open->batch.count = rsti_vectors_for(left < BATCH_VERTICES ? left : BATCH_VERTICES);

        fetch(open, first);
        shader->code[round->isa - RST_ISA_BASELINE]->vertex(uniforms, &open->batch);
        project(open, pipeline, round->attachments->pass, first, vertices);
    }
}
