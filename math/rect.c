#include <rastrum/rect.h>

#include <math.h>

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int32_t saturate(int64_t value)
{
    return (int32_t)greatest(INT32_MIN, least(value, INT32_MAX));
}

static rst_point point_at(int64_t x, int64_t y)
{
    return (rst_point){saturate(x), saturate(y)};
}

rst_point rst_point_add(rst_point a, rst_point b)
{
    return point_at((int64_t)a.x + b.x, (int64_t)a.y + b.y);
}

rst_point rst_point_subtract(rst_point a, rst_point b)
{
    return point_at((int64_t)a.x - b.x, (int64_t)a.y - b.y);
}

rst_point rst_point_multiply(rst_point a, rst_point b)
{
    return point_at((int64_t)a.x * b.x, (int64_t)a.y * b.y);
}

static int64_t quotient(int64_t a, int64_t b)
{
    return b == 0 ? a * UINT32_MAX : a / b;
}

rst_point rst_point_divide(rst_point a, rst_point b)
{
    return point_at(quotient(a.x, b.x), quotient(a.y, b.y));
}

bool rst_point_equals(rst_point a, rst_point b)
{
    return a.x == b.x && a.y == b.y;
}

static int32_t toward_zero(float value)
{
    if (fabsf(value) < 0x1p31f) return (int32_t)value;
    return value > 0 ? INT32_MAX : value < 0 ? INT32_MIN : 0;
}

rst_point rst_point_truncate(rst_vec2 v)
{
    return (rst_point){toward_zero(v.x), toward_zero(v.y)};
}

rst_point rst_point_floor(rst_vec2 v)
{
    return rst_point_truncate((rst_vec2){floorf(v.x), floorf(v.y)});
}

rst_point rst_point_nearest(rst_vec2 v)
{
    return rst_point_truncate((rst_vec2){roundf(v.x), roundf(v.y)});
}

rst_vec2 rst_point_to_vec2(rst_point point)
{
    return (rst_vec2){(float)point.x, (float)point.y};
}

typedef struct edges {
    int64_t left, top, right, bottom;
} edges;

static edges edges_of(rst_rect rect)
{
    return (edges){rect.x, rect.y, (int64_t)rect.x + rect.width, (int64_t)rect.y + rect.height};
}

static rst_rect rect_of(edges e)
{
    const rst_point corner = point_at(e.left, e.top);
    return (rst_rect){corner.x, corner.y, saturate(e.right - corner.x),
                      saturate(e.bottom - corner.y)};
}

int32_t rst_rect_left(rst_rect rect)
{
    return rect.x;
}

int32_t rst_rect_right(rst_rect rect)
{
    return saturate(edges_of(rect).right);
}

int32_t rst_rect_top(rst_rect rect)
{
    return rect.y;
}

int32_t rst_rect_bottom(rst_rect rect)
{
    return saturate(edges_of(rect).bottom);
}

rst_point rst_rect_location(rst_rect rect)
{
    return (rst_point){rect.x, rect.y};
}

rst_point rst_rect_center(rst_rect rect)
{
    return rst_point_add(rst_rect_location(rect), (rst_point){rect.width / 2, rect.height / 2});
}

bool rst_rect_is_empty(rst_rect rect)
{
    return rst_rect_equals(rect, RST_RECT_EMPTY);
}

bool rst_rect_has_area(rst_rect rect)
{
    return rect.width > 0 && rect.height > 0;
}

bool rst_rect_equals(rst_rect a, rst_rect b)
{
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

bool rst_rect_contains_point(rst_rect rect, rst_point point)
{
    return rst_rect_contains_rect(rect, (rst_rect){point.x, point.y, 1, 1});
}

bool rst_rect_contains_rect(rst_rect rect, rst_rect other)
{
    const edges outer = edges_of(rect), inner = edges_of(other);
    return outer.left <= inner.left && inner.right <= outer.right && outer.top <= inner.top &&
           inner.bottom <= outer.bottom;
}

bool rst_rect_intersects(rst_rect a, rst_rect b)
{
    return rst_rect_has_area(rst_rect_intersect(a, b));
}

rst_rect rst_rect_intersect(rst_rect a, rst_rect b)
{
    const edges p = edges_of(a), q = edges_of(b);
    const rst_rect shared = rect_of((edges){greatest(p.left, q.left), greatest(p.top, q.top),
                                            least(p.right, q.right), least(p.bottom, q.bottom)});
    return rst_rect_has_area(shared) ? shared : RST_RECT_EMPTY;
}

rst_rect rst_rect_union(rst_rect a, rst_rect b)
{
    const edges p = edges_of(a), q = edges_of(b);
    return rect_of((edges){least(p.left, q.left), least(p.top, q.top), greatest(p.right, q.right),
                           greatest(p.bottom, q.bottom)});
}

rst_rect rst_rect_offset(rst_rect rect, rst_point offset)
{
    const rst_point corner = rst_point_add(rst_rect_location(rect), offset);
    return (rst_rect){corner.x, corner.y, rect.width, rect.height};
}

rst_rect rst_rect_inflate(rst_rect rect, int32_t horizontal, int32_t vertical)
{
    const edges e = edges_of(rect);
    return rect_of(
        (edges){e.left - horizontal, e.top - vertical, e.right + horizontal, e.bottom + vertical});
}
