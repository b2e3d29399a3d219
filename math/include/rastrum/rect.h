/// Whole-number points and rectangles. Results that do not fit 32 bits stop at the limits, and
/// comparisons are exact whatever the values.
#ifndef RASTRUM_RECT_H
#define RASTRUM_RECT_H

#include <rastrum/types.h>

RST_BEGIN_DECLS

#define RST_POINT_ZERO RST_LITERAL(rst_point, 0, 0)
#define RST_RECT_EMPTY RST_LITERAL(rst_rect, 0, 0, 0, 0)

RST_API rst_point rst_point_add(rst_point a, rst_point b);
RST_API rst_point rst_point_subtract(rst_point a, rst_point b);
RST_API rst_point rst_point_multiply(rst_point a, rst_point b);
/// Rounds toward zero. Dividing by zero gives the limit of the same sign, or 0 for 0.
RST_API rst_point rst_point_divide(rst_point a, rst_point b);
RST_API bool rst_point_equals(rst_point a, rst_point b);

/// Down, toward zero, and to the nearest with halves away from zero. NaN gives 0.
RST_API rst_point rst_point_floor(rst_vec2 v);
RST_API rst_point rst_point_truncate(rst_vec2 v);
RST_API rst_point rst_point_nearest(rst_vec2 v);
RST_API rst_vec2 rst_point_to_vec2(rst_point point);

RST_API int32_t rst_rect_left(rst_rect rect);
RST_API int32_t rst_rect_right(rst_rect rect);
RST_API int32_t rst_rect_top(rst_rect rect);
RST_API int32_t rst_rect_bottom(rst_rect rect);
RST_API rst_point rst_rect_location(rst_rect rect);
RST_API rst_point rst_rect_center(rst_rect rect);
/// As in XNA, only when all four fields are zero. rst_rect_has_area is usually the one you want.
RST_API bool rst_rect_is_empty(rst_rect rect);
RST_API bool rst_rect_has_area(rst_rect rect);
RST_API bool rst_rect_equals(rst_rect a, rst_rect b);

RST_API bool rst_rect_contains_point(rst_rect rect, rst_point point);
/// Compares edges, as XNA does, whether or not the rectangles have area.
RST_API bool rst_rect_contains_rect(rst_rect rect, rst_rect other);
/// Whether they share a point: not if they only touch, or if either has no area.
RST_API bool rst_rect_intersects(rst_rect a, rst_rect b);
/// RST_RECT_EMPTY if they share no point.
RST_API rst_rect rst_rect_intersect(rst_rect a, rst_rect b);
/// Spans all the edges, as XNA does: a rectangle without area counts too.
RST_API rst_rect rst_rect_union(rst_rect a, rst_rect b);
RST_API rst_rect rst_rect_offset(rst_rect rect, rst_point offset);
/// On every side. Negative amounts can make the size negative.
RST_API rst_rect rst_rect_inflate(rst_rect rect, int32_t horizontal, int32_t vertical);

RST_END_DECLS

#endif
