// Decides which pieces need not be shaded.
#include "binner.h"

// False if nothing can be told.
static bool foresee(rsti_binner *binner, const rsti_draw *draw, rsti_piece piece,
                    rsti_forecast *forecast)
{
    if (!rsti_draw_is_foreseeable(draw) || piece.instance_count > 1) return false;
    const uint32_t first = draw->geometry->first + 3 * piece.first_primitive;
    const uint32_t number = first / RSTI_PIECE_INDICES;
    if ((first + 3 * piece.primitive_count - 1) / RSTI_PIECE_INDICES != number) return false;
    const rsti_piece_bounds *bounds = rsti_piece_bounds_find(
        draw->geometry->mesh_data, number, binner->round->purpose == RSTI_TO_DRAW);
    if (!bounds || !bounds->is_finite) return false;

    rsti_outlook *outlook = &binner->outlook;
    if (outlook->draw != draw || outlook->instance != piece.first_instance)
        rsti_outlook_init(outlook, draw, piece.first_instance, binner->uniforms.for_vertices);
    *forecast = rsti_foresee(outlook, bounds, binner->round->attachments->pass);
    return true;
}

static bool is_hidden(const rsti_survey *survey, const rsti_forecast *forecast)
{
    const rsti_box box = forecast->pixels;
    for (int32_t y = box.top >> RSTI_CELL_BITS; y <= box.bottom >> RSTI_CELL_BITS; y++)
        for (int32_t x = box.left >> RSTI_CELL_BITS; x <= box.right >> RSTI_CELL_BITS; x++)
            if (!(forecast->nearest > survey->farthest[(size_t)y * survey->stride + (size_t)x]))
                return false;
    return true;
}

// A bit for each of a vector of facets that is sure to be culled.
RST_INLINE uint32_t facing_away(const rsti_facing_test *test, const int32_t *facets)
{
    const rst_lane_uint words = (rst_lane_uint)rst_lane_int_load(facets);
    const rst_lane3 normal = {rst_lane_from_int((rst_lane_int)(words << 24) >> 24),
                              rst_lane_from_int((rst_lane_int)(words << 16) >> 24),
                              rst_lane_from_int((rst_lane_int)(words << 8) >> 24)};
    const rst_lane thinness = (rst_lane)(words >> 24 << 23), root = thinness * test->root;
    const rst_lane along = rst_lane3_dot(normal, rst_lane3_splat(test->away)) * (1.0f / 127);
    return rsti_bits_less(test->bar + thinness * test->linear + root * root, along) |
           rst_mask_bits(words == 0);
}

// Cuts off both ends of the piece as far as they face away. False if nothing is left.
static bool trim(rsti_piece *piece, const rsti_geometry *geometry, const rsti_facing_test *test)
{
    const int32_t *facets = geometry->mesh_data->facets + geometry->first / 3;
    uint32_t first = piece->first_primitive, end = first + piece->primitive_count;
    // Facets beyond the piece may be another thread's to write.
    if (end - first < RST_LANES) return true;
    while (end - first > RST_LANES && facing_away(test, facets + first) == RST_ALL_LANES)
        first += RST_LANES;
    while (end > first && end - piece->first_primitive >= RST_LANES &&
           facing_away(test, facets + end - RST_LANES) == RST_ALL_LANES)
        end -= RST_LANES;
    if (end <= first) return false;
    piece->first_primitive = first;
    piece->primitive_count = end - first;
    return true;
}

// An occluder is cheap for what it may hide: it has few triangles, or large ones.
static bool is_coarse(rsti_piece piece, const rsti_forecast *forecast)
{
    enum { PIXELS_FOR_EACH = 32 };
    if (!forecast) return piece.primitive_count * piece.instance_count < RSTI_FEWEST_FORESEEN;
    const rsti_box box = forecast->pixels;
    return (uint32_t)((box.right - box.left + 1) * (box.bottom - box.top + 1)) >=
           PIXELS_FOR_EACH * piece.primitive_count;
}

bool rsti_piece_narrow(rsti_binner *binner, const rsti_draw *draw, rsti_piece *piece)
{
    const rsti_round *round = binner->round;
    const rsti_survey *survey = round->purpose == RSTI_TO_DRAW ? round->survey : NULL;
    rsti_forecast forecast;
    const bool foreseen = foresee(binner, draw, *piece, &forecast);
    const bool hideable = foreseen && draw->pipeline->hideable;
    if (foreseen && forecast.draws_nothing) return false;
    if (hideable && survey && draw >= survey->first && draw < survey->end &&
        is_hidden(survey, &forecast))
        return false;
    if (round->purpose == RSTI_TO_DRAW)
        return !foreseen || !forecast.may_face_away ||
               trim(piece, draw->geometry, &forecast.facing);

    const bool occludes =
        draw->pipeline->occludes && is_coarse(*piece, foreseen ? &forecast : NULL);
    if (round->purpose == RSTI_TO_SURVEY) return occludes;
    if (occludes)
        binner->job->occluder_cost += rsti_piece_cost(*piece);
    else if (hideable && !forecast.may_face_away)
        binner->job->hideable_cost += rsti_piece_cost(*piece);
    return false;
}
