// Reads the maps of occlusion for the PBR shader's spots.
#include "occlusion.h"
#include "reflections.h"

// ---- Nearby -----------------------------------------------------------------------------------

// Cells of other surfaces are left out. Where all are, as on glass, nothing is known to be near.
RST_INLINE void read_nearby(const rsti_nearby *nearby, const rsti_spot *s, double eye_unit,
                            int32_t plane_count, rst_lane *found)
{
    const rst_lane3 at =
        rst_lane3_multiply_scalar(s->position, rst_lane_splat((float)(eye_unit / nearby->unit)));
    const rst_lane cell = nearby->cell * (nearby->camera.perspective ? -at.z : rst_lane_splat(1));
    const rst_vec2 last = {(float)nearby->camera.width - 1, (float)nearby->camera.height - 1};
    const between b = locate(at.x / cell - nearby->corner.x, nearby->corner.y - at.y / cell, last,
                             nearby->stride);
    const rst_lane tolerance =
        cell * (1 + 2 / at_least(rst_lane3_dot(s->smooth_normal, s->to_eye), 0.1f));
    rst_lane sums[RSTI_NEARBY_PLANES] = {{0}}, total = rst_lane_splat(1e-3f);
    for (int32_t down = 0; down < 2; down++) {
        const rst_lane_int offset = b.offset + down * nearby->stride;
        const pairs distances = pairs_at(nearby->distances, offset);
        const rst_mask left = rst_lane_abs((rst_lane)distances.left + at.z) < tolerance,
                       right = rst_lane_abs((rst_lane)distances.right + at.z) < tolerance;
        const rst_lane weight = down ? b.part.y : 1 - b.part.y;
        const rst_lane2 weights = {rst_lane_keep(left, weight * (1 - b.part.x)),
                                   rst_lane_keep(right, weight * b.part.x)};
        total += weights.x + weights.y;
        for (int32_t k = 0; k < plane_count; k++) {
            const pairs values = pairs_at(nearby->result[k], offset);
            sums[k] += weights.x * (rst_lane)(left & values.left) +
                       weights.y * (rst_lane)(right & values.right);
        }
    }
    for (int32_t k = 0; k < plane_count; k++)
        found[k] = sums[k] / total;
}

// What hides the rest is taken to be like the spot itself, as bright and as hidden. With albedo a,
// the light is then open + (1 - open) a open + (1 - open)^2 a^2 open ...
RST_INLINE rst_lane3 with_bounces(rst_lane open, const rsti_spot *s)
{
    const rst_lane3 back =
        rst_lane3_multiply_scalar(color_up_to(rst_lane4_xyz(s->color), 0.9f), 1 - open);
    return (rst_lane3){open / (1 - back.x), open / (1 - back.y), open / (1 - back.z)};
}

// A narrow reflection that leaves along the normal clears a horizon that hides much of the sky.
RST_INLINE rst_lane open_to_reflection(rst_lane open, const rsti_spot *s)
{
    const rst_lane rise = rst_lane_saturate(rst_lane3_dot(s->mirror, s->smooth_normal));
    const rst_lane cleared = rst_lane_saturate((open + rise * rise - 1) * 2 + open);
    return rst_lane_lerp(rst_lane_max(cleared, open * open), open, rst_lane_sqrt(s->alpha));
}

static void occlude_nearby(const void *data, rsti_occluder_batch *batch)
{
    const rsti_occlusion_maps *maps = data;
    batch->dims_key = maps->has_soft_key;
    for (int32_t i = 0; i < batch->pixels->count; i++) {
        const rsti_spot *s = &batch->spots[i];
        rst_lane hidden;
        read_nearby(&maps->nearby, s, batch->shared->eye.unit, 1, &hidden);
        const rst_lane open = rst_lane_saturate(1 - hidden);
        batch->diffuse[i] = (rsti_occlusion){with_bounces(open, s)};
        batch->specular[i] = (rsti_occlusion){with_bounces(open_to_reflection(open, s), s)};
        batch->key[i] = open;
    }
}

// ---- Distant ----------------------------------------------------------------------------------

RST_INLINE rst_lane reaches(rst_lane_int depths, rst_lane_int depth, rst_lane down)
{
    return rst_lane_keep((depths & 0xFFFF) >= depth, 1 - down) +
           rst_lane_keep((rst_lane_int)((rst_lane_uint)depths >> 16) >= depth, down);
}

typedef struct map_place {
    between texels;
    rst_lane_int depth;
} map_place;

RST_INLINE map_place place_in(const rsti_light_map *map, rst_lane3 position, rst_lane3 normal)
{
    // A surface that faces the light squarely needs no lifting.
    const rst_lane cosine = dot_with(normal, map->toward);
    const rst_lane lift = map->lift * rst_lane_sqrt(at_least(1 - cosine * cosine, 0.1f));
    const rst_lane3 at =
        rst_lane3_transform(rst_lane3_add_scaled(position, normal, lift), &map->to_map);
    const rst_vec2 last = {(float)map->columns - 2, (float)map->rows - 2};
    const rst_mask mapped = (at.x > -1) & (at.x < last.x + 2) & (at.y > -1) & (at.y < last.y + 2);
    return (map_place){locate(at.x, at.y, last, map->columns),
                       mapped & rsti_lane_truncate(rst_lane_clamp(at.z, 0, RSTI_DEEPEST))};
}

RST_INLINE rst_lane unshadowed(const rsti_light_map *map, const map_place *place)
{
    const rst_lane2 part = place->texels.part;
    pairs depths;
    rsti_load2(&depths.left, &depths.right, map->texels, (const uint32_t *)&place->texels.offset,
               sizeof(uint32_t));
    return rst_lane_lerp(reaches(depths.left, place->depth, part.y),
                         reaches(depths.right, place->depth, part.y), part.x);
}

// Weighted sums over the lights.
typedef struct tally {
    rst_lane3 power, open_power;
    rst_lane area, open_area;
    rst_lane3 backlight; ///< Of the hidden area.
    rst_lane lobe, open_lobe;
    rst_lane3 lobe_backlight;
} tally;

RST_INLINE rst_lane3 add_color(rst_lane3 sum, rst_vec3 color, rst_lane weight)
{
    return rst_lane3_add(sum, tinted(grey(weight), color));
}

// A reflection wider than a light's region is dimmed by the share of the power that is hidden. A
// narrower one shows a single spot of the surroundings, so there only the direction counts.
RST_INLINE rst_lane lobe_weight(const rsti_light_map *map, const rsti_spot *s)
{
    const rst_lane rough = s->alpha * s->alpha, width = rough + map->width;
    const rst_lane inverse =
        1 / (2 * width + map->width + 0.5f - 0.5f * dot_with(s->mirror, map->toward));
    const rst_lane near = width * inverse;
    const float power = map->power.x + map->power.y + map->power.z;
    return (rough * power + map->width * map->area) * near * inverse * inverse;
}

RST_INLINE void count_light(tally *t, const rsti_light_map *map, const rsti_spot *s,
                            rst_lane cosine, rst_lane open)
{
    const rst_lane area = cosine * map->area;
    t->power = add_color(t->power, map->power, cosine);
    t->open_power = add_color(t->open_power, map->power, cosine * open);
    t->area += area;
    t->open_area += area * open;
    t->backlight = add_color(t->backlight, map->backlight, area * (1 - open));
    const rst_lane lobe = lobe_weight(map, s) * at_most(4 * cosine, 1);
    t->lobe += lobe;
    t->open_lobe += lobe * open;
    t->lobe_backlight = add_color(t->lobe_backlight, map->backlight, lobe * (1 - open));
}

// In short loops, so that the processor has several vectors' roots and loads under way at once.
static void count_light_for_batch(tally *tallies, const rsti_light_map *light,
                                  const rsti_spot *spots, const rst_lane3 *positions, int32_t count)
{
    const rsti_light_map map = *light;
    int32_t facing[RST_BATCH_VECTORS], lit = 0;
    rst_lane cosines[RST_BATCH_VECTORS], open[RST_BATCH_VECTORS];
    map_place places[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < count; i++) {
        facing[lit] = i;
        cosines[i] = at_least(dot_with(spots[i].normal, map.toward), 0);
        lit += rsti_bits_less(rst_lane_splat(0), cosines[i]) != 0;
    }
    for (int32_t k = 0; k < lit; k++)
        places[k] = place_in(&map, positions[facing[k]], spots[facing[k]].smooth_normal);
    for (int32_t k = 0; k < lit; k++)
        open[k] = unshadowed(&map, &places[k]);
    for (int32_t k = 0; k < lit; k++)
        count_light(&tallies[facing[k]], &map, &spots[facing[k]], cosines[facing[k]], open[k]);
}

RST_INLINE rst_lane share(rst_lane part, rst_lane whole)
{
    return rst_lane_saturate((part + 1e-20f) / (whole + 1e-20f));
}

// What is known of the things around a spot. All zeros before they have been drawn.
typedef struct sighted {
    rst_lane nearby[RSTI_NEARBY_PLANES];
    rst_lane4 reflected;
} sighted;

// The light of what hides the surroundings is known as far as the camera sees that. The rest faces
// away from the lights that it hides, has this albedo, and is darker where the spot sees little
// sky.
RST_INLINE void settle(const tally *t, const sighted *known, rst_lane3 albedo,
                       rsti_occlusion *diffuse, rsti_occlusion *specular)
{
    const rst_lane open = share(t->open_area, t->area), open_lobe = share(t->open_lobe, t->lobe);
    const rst_lane most = at_least(rst_lane_max(known->nearby[RSTI_HIDDEN], 1 - open), 0.01f);
    // What is unseen is likely to go on as what is seen, the more so as more is seen.
    const rst_lane unseen = 1 - known->nearby[RSTI_HIDDEN] / most;
    const rst_lane3 seen = rst_lane3_multiply_scalar(
        rst_lane3_load(known->nearby + RSTI_HIDING_LIGHT), (1 + unseen) / most);
    const rst_lane3 guess = rst_lane3_multiply_scalar(
        albedo, unseen * unseen * at_most(0.1f + 1.5f * rst_lane_sqrt(open), 1));
    *diffuse = (rsti_occlusion){
        {share(t->open_power.x, t->power.x), share(t->open_power.y, t->power.y),
         share(t->open_power.z, t->power.z)},
        add_product(rst_lane3_multiply_scalar(seen, 1 - open), guess,
                    rst_lane3_multiply_scalar(t->backlight, 1 / (t->area + 1e-20f)))};

    const rst_lane3 blurred =
        add_product(rst_lane3_multiply_scalar(seen, 1 - open_lobe), guess,
                    rst_lane3_multiply_scalar(t->lobe_backlight, 1 / (t->lobe + 1e-20f)));
    const rst_lane untraced =
        at_least(1 - open_lobe - known->reflected.w, 0) / (1 - open_lobe + 1e-6f);
    *specular =
        (rsti_occlusion){grey(rst_lane_min(open_lobe, 1 - known->reflected.w)),
                         rst_lane3_add_scaled(rst_lane4_xyz(known->reflected), blurred, untraced)};
}

// Light that shines through arrives on the far side.
static void share_key(const rsti_distant *distant, rsti_occluder_batch *batch,
                      const rst_lane3 *positions)
{
    const int32_t count = batch->pixels->count;
    for (int32_t i = 0; i < count; i++)
        batch->key[i] = rst_lane_splat(0);
    for (int32_t light = 0; light < distant->key_count; light++) {
        const rsti_light_map map = distant->maps[distant->count + light];
        map_place places[RST_BATCH_VECTORS];
        for (int32_t i = 0; i < count; i++) {
            const rst_lane3 normal = batch->spots[i].smooth_normal;
            const rst_mask behind = dot_with(normal, map.toward) < 0;
            places[i] =
                place_in(&map, positions[i], rst_lane3_select(behind, opposite(normal), normal));
        }
        for (int32_t i = 0; i < count; i++)
            batch->key[i] += unshadowed(&map, &places[i]);
    }
    for (int32_t i = 0; i < count; i++)
        batch->key[i] /= (float)distant->key_count;
}

// Light by light, so that the batch's neighbouring spots find each map in the cache.
static void occlude_distant(const void *data, rsti_occluder_batch *batch)
{
    const rsti_occlusion_maps *maps = data;
    const int32_t count = batch->pixels->count;
    const double unit = batch->shared->eye.unit;
    tally tallies[RST_BATCH_VECTORS];
    rst_lane3 positions[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < count; i++) {
        tallies[i] = (tally){0};
        positions[i] = rst_lane3_multiply_scalar(
            batch->spots[i].position, rst_lane_splat((float)(unit / maps->distant.unit)));
    }
    for (int32_t light = 0; light < maps->distant.count; light++)
        count_light_for_batch(tallies, &maps->distant.maps[light], batch->spots, positions, count);
    batch->dims_key = maps->distant.key_count > 0;
    if (batch->dims_key) share_key(&maps->distant, batch, positions);
    for (int32_t i = 0; i < count; i++) {
        const rsti_spot *s = &batch->spots[i];
        sighted known = {0};
        rst_lane3 albedo =
            rst_lane3_multiply_scalar(rst_lane4_xyz(s->color), 0.8f - 0.4f * s->metallic);
        if (maps->has_nearby) {
            read_nearby(&maps->nearby, s, unit, RSTI_NEARBY_PLANES, known.nearby);
            known.reflected = reflected_light(&maps->nearby, batch, i);
            albedo = rst_lane3_splat(maps->albedo);
        }
        settle(&tallies[i], &known, albedo, &batch->diffuse[i], &batch->specular[i]);
    }
}

const rsti_occluder_code RST_VARIANT(rsti_nearby_occluder) = {occlude_nearby, false};
RST_VARIANT_TABLE(rsti_occluder_code, rsti_nearby_occluders, rsti_nearby_occluder);

const rsti_occluder_code RST_VARIANT(rsti_distant_occluder) = {occlude_distant, true};
RST_VARIANT_TABLE(rsti_occluder_code, rsti_distant_occluders, rsti_distant_occluder);
