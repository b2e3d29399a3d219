#include "program.h"

#include "ir/analysis.h"
#include "ir/derivatives.h"
#include "ir/schedule.h"
#include "stages.h"

// A pragma in either file holds for both.
static conventions conventions_of(const module *vertex, const module *fragment)
{
    const conventions a = fragment->source.outline.conventions;
    const conventions b = vertex ? vertex->source.outline.conventions : a;
    return (conventions){.upside_down = a.upside_down || b.upside_down,
                         .depth_zero_to_one = a.depth_zero_to_one || b.depth_zero_to_one,
                         .front_clockwise = a.front_clockwise || b.front_clockwise};
}

program program_lower(const module *vertex, const module *fragment)
{
    program result = {.uniforms = uniforms_collect(vertex, fragment)};
    const conventions how = conventions_of(vertex, fragment);
    vertex_stage first;
    if (vertex) first = lower_vertex_stage(vertex, &result.uniforms, how);
    linkage link = {.vertex = vertex ? &first : NULL};
    lower_fragment_stage(fragment, &result.uniforms, how, &link);

    result.fragment = link.fragment;
    analyse(result.fragment);
    differentiate(result.fragment);
    settle_varyings(&link, &result);
    schedule(result.fragment);
    if (vertex) {
        result.vertex = first.lowering.graph;
        analyse(result.vertex);
        result.attributes = settle_attributes(&first.lowering);
        if (!first.sets_position)
            fail_at((place){result.vertex->file, 1},
                    "gl_Position is never set, so nothing would be drawn");
        schedule(result.vertex);
    }
    return result;
}
