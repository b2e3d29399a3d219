// Ear clipping (Meisters, "Polygons Have Ears", 1975). Only a reflex corner can spoil an ear, and
// only a clipped ear's neighbours can change, so each corner is tested a few times, against a tree
// of boxes around the reflex corners. Neighbours on the outline are near in space, so the tree
// needs no sorting.
#include "polygon.h"

#include <math.h>
#include <string.h>

typedef struct point {
    double x, y;
} point;

typedef struct corner {
    point at;
    uint32_t previous, next;
    size_t ticket; // Its latest place in the queue; earlier ones are void.
} corner;

typedef struct box {
    point low, high;
} box;

typedef struct clipper {
    size_t count, leaves;
    corner *corners;
    box *boxes; // A heap: 1 is the root, and `leaves + i` is corner i.
    uint32_t *queue;
    size_t queued;
    const uint32_t *input;
    uint32_t *output;
    size_t words;
    rst_context *context;
    rst_error *error;
} clipper;

static const box empty_box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

void rsti_triangle_normal(const float *a, const float *b, const float *c, double normal[3])
{
    const double u[3] = {(double)b[0] - a[0], (double)b[1] - a[1], (double)b[2] - a[2]};
    const double v[3] = {(double)c[0] - a[0], (double)c[1] - a[1], (double)c[2] - a[2]};
    normal[0] = u[1] * v[2] - u[2] * v[1];
    normal[1] = u[2] * v[0] - u[0] * v[2];
    normal[2] = u[0] * v[1] - u[1] * v[0];
}

// Positive where the path from a through b to c turns left.
static double turn(point a, point b, point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool same(point a, point b)
{
    return a.x == b.x && a.y == b.y;
}

static box join(box a, box b)
{
    return (box){
        {a.low.x < b.low.x ? a.low.x : b.low.x, a.low.y < b.low.y ? a.low.y : b.low.y},
        {a.high.x > b.high.x ? a.high.x : b.high.x, a.high.y > b.high.y ? a.high.y : b.high.y}};
}

static double turn_at(const clipper *c, size_t index)
{
    const corner *middle = &c->corners[index];
    return turn(c->corners[middle->previous].at, middle->at, c->corners[middle->next].at);
}

static void emit(clipper *c, size_t first, size_t second, size_t third)
{
    const size_t chosen[] = {first, second, third};
    for (int i = 0; i < 3; i++)
        for (size_t word = 0; word < c->words; word++)
            *c->output++ = c->input[chosen[i] * c->words + word];
}

// Drops the axis that the polygon faces most, so that it winds counter-clockwise.
static void project(clipper *c, rsti_positions positions)
{
    double normal[3] = {0}, piece[3];
    const float *first = rsti_position(positions, c->input[0]);
    for (size_t i = 2; i < c->count; i++) {
        rsti_triangle_normal(first, rsti_position(positions, c->input[(i - 1) * c->words]),
                             rsti_position(positions, c->input[i * c->words]), piece);
        for (int axis = 0; axis < 3; axis++)
            normal[axis] += piece[axis];
    }
    int facing = fabs(normal[1]) > fabs(normal[0]);
    if (fabs(normal[2]) > fabs(normal[facing])) facing = 2;
    const int x = (facing + (normal[facing] < 0 ? 2 : 1)) % 3, y = 3 - facing - x;
    for (size_t i = 0; i < c->count; i++) {
        const float *position = rsti_position(positions, c->input[i * c->words]);
        c->corners[i] = (corner){{position[x], position[y]},
                                 (uint32_t)(i ? i - 1 : c->count - 1),
                                 (uint32_t)(i + 1 < c->count ? i + 1 : 0),
                                 0};
    }
}

static bool wholly_right_of(box bounds, point from, point to)
{
    const point leftmost = {to.y > from.y ? bounds.low.x : bounds.high.x,
                            to.x > from.x ? bounds.high.y : bounds.low.y};
    return turn(from, to, leftmost) < 0;
}

// A bridge to a hole visits its ends twice, so the ear's own points do not spoil it.
static bool spoils(const clipper *c, size_t node, const point ear[3], box ear_bounds)
{
    const box bounds = c->boxes[node];
    if (bounds.low.x > ear_bounds.high.x || bounds.high.x < ear_bounds.low.x ||
        bounds.low.y > ear_bounds.high.y || bounds.high.y < ear_bounds.low.y)
        return false;
    for (int i = 0; i < 3; i++)
        if (wholly_right_of(bounds, ear[i], ear[(i + 1) % 3]) ||
            (same(bounds.low, ear[i]) && same(bounds.high, ear[i])))
            return false;
    return node >= c->leaves || spoils(c, 2 * node, ear, ear_bounds) ||
           spoils(c, 2 * node + 1, ear, ear_bounds);
}

static bool is_ear(const clipper *c, size_t index)
{
    const corner *tip = &c->corners[index];
    const point ear[3] = {c->corners[tip->previous].at, tip->at, c->corners[tip->next].at};
    const double area = turn(ear[0], ear[1], ear[2]);
    // A repeated point or a spike goes at once; a corner on a straight edge waits.
    if (area == 0)
        return (ear[1].x - ear[0].x) * (ear[2].x - ear[1].x) +
                   (ear[1].y - ear[0].y) * (ear[2].y - ear[1].y) <=
               0;
    box bounds = empty_box;
    for (int i = 0; i < 3; i++)
        bounds = join(bounds, (box){ear[i], ear[i]});
    return area > 0 && !spoils(c, 1, ear, bounds);
}

static void set_reflex(clipper *c, size_t index, bool reflex)
{
    const point at = c->corners[index].at;
    size_t node = c->leaves + index;
    if (reflex == same(c->boxes[node].low, at)) return;
    c->boxes[node] = reflex ? (box){at, at} : empty_box;
    for (node /= 2; node; node /= 2)
        c->boxes[node] = join(c->boxes[2 * node], c->boxes[2 * node + 1]);
}

// Going to the back of the queue keeps ears small, and so their tests short.
static void enqueue(clipper *c, uint32_t index)
{
    set_reflex(c, index, turn_at(c, index) <= 0);
    c->corners[index].ticket = c->queued;
    c->queue[c->queued++] = index;
}

// False if it is cancelled.
static bool clip_ears(clipper *c)
{
    for (size_t node = 0; node < 2 * c->leaves; node++)
        c->boxes[node] = empty_box;
    for (size_t i = 0; i < c->count; i++)
        enqueue(c, (uint32_t)i);

    uint32_t survivor = 0;
    for (size_t left = c->count, ticket = 0; left > 3;) {
        // An outline that crosses itself may run out of ears; any corner must do then.
        uint32_t tip = survivor;
        if (ticket < c->queued) {
            if (ticket % 1024 == 1023 &&
                !rst_report_progress(c->context, "splitting a face",
                                     1 - (float)left / (float)c->count, c->error))
                return false;
            tip = c->queue[ticket];
            if (c->corners[tip].ticket != ticket++ || !is_ear(c, tip)) continue;
        }
        const corner clipped = c->corners[tip];
        emit(c, clipped.previous, tip, clipped.next);
        c->corners[clipped.previous].next = survivor = clipped.next;
        c->corners[clipped.next].previous = clipped.previous;
        set_reflex(c, tip, false);
        enqueue(c, clipped.previous);
        enqueue(c, clipped.next);
        left--;
    }
    emit(c, c->corners[survivor].previous, survivor, c->corners[survivor].next);
    return true;
}

// Cuts from a corner at which both halves face the same way. There is room for six corners.
static void split_quad(rsti_positions positions, uint32_t *corners, size_t words)
{
    const float *p[4];
    for (size_t i = 0; i < 4; i++)
        p[i] = rsti_position(positions, corners[i * words]);
    double a[3], b[3];
    rsti_triangle_normal(p[0], p[1], p[2], a);
    rsti_triangle_normal(p[0], p[2], p[3], b);
    const bool turned = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] < 0;
    for (uint32_t *word = corners; word < corners + words; word++) {
        if (turned) {
            const uint32_t first = word[0];
            word[0] = word[words], word[words] = word[2 * words];
            word[2 * words] = word[3 * words], word[3 * words] = first;
        }
        word[5 * words] = word[3 * words], word[4 * words] = word[2 * words];
        word[3 * words] = word[0];
    }
}

static bool split(clipper *c, rsti_positions positions)
{
    project(c, positions);
    // Zero turns take the long way too: a repeated point can hide a reflex corner.
    for (size_t i = 0; i < c->count; i++)
        if (!(turn_at(c, i) > 0)) return clip_ears(c);
    for (size_t i = 2; i < c->count; i++)
        emit(c, 0, i - 1, i);
    return true;
}

bool rsti_triangulate(rst_context *context, const rst_allocator *allocator, rsti_array *work,
                      rsti_positions positions, rsti_array *corners, size_t count, size_t words,
                      rst_error *error)
{
    if (count == 3) return true;
    if (count == 4) {
        uint32_t *added = rsti_array_extend(allocator, corners, 2, words * sizeof *added, error);
        if (added) split_quad(positions, added - 4 * words, words);
        return added != NULL;
    }
    if (count > UINT32_MAX / 512)
        return rst_fail(error, RST_ERROR_LIMIT, "a face has more than the limit of %u corners",
                        UINT32_MAX / 512);
    clipper c = {.count = count, .leaves = 4, .words = words, .context = context, .error = error};
    while (c.leaves < count)
        c.leaves *= 2;
    const size_t input_size = count * words * sizeof(uint32_t);
    const size_t size =
        count * (sizeof(corner) + 3 * sizeof(uint32_t)) + 2 * c.leaves * sizeof(box) + input_size;
    const size_t first = corners->count - count;
    work->count = 0;
    c.boxes = rsti_array_extend(allocator, work, size, 1, error);
    if (!c.boxes ||
        !rsti_array_extend(allocator, corners, 2 * count - 6, words * sizeof(uint32_t), error))
        return false;
    c.corners = (corner *)(c.boxes + 2 * c.leaves);
    c.queue = (uint32_t *)(c.corners + count);
    c.output = (uint32_t *)corners->items + first * words;
    c.input = memcpy(c.queue + 3 * count, c.output, input_size);
    return split(&c, positions);
}

static uint64_t stir(uint64_t value)
{
    value *= 0x9E3779B97F4A7C15u; // 2^64 over the golden ratio.
    return value ^ value >> 32;
}

static uint64_t hash_position(const float *position)
{
    // Adding zero turns a negative zero into the other one.
    const float coordinates[] = {position[0] + 0.0f, position[1] + 0.0f, position[2] + 0.0f};
    uint32_t bits[3];
    memcpy(bits, coordinates, sizeof bits);
    return stir(stir((uint64_t)bits[0] << 32 ^ bits[1]) + bits[2] + 1);
}

// The sum over the edges changes its sign with their direction. Alone it would also cancel over any
// closed surface, so it is multiplied by a hash of the whole face.
uint64_t rsti_winding_mark(rsti_positions positions, const uint32_t *corners, size_t count,
                           size_t words)
{
    uint64_t from = hash_position(rsti_position(positions, corners[(count - 1) * words]));
    uint64_t edges = 0, face = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t to = hash_position(rsti_position(positions, corners[i * words]));
        edges += from * (to >> 7) - to * (from >> 7);
        face += from = to;
    }
    return edges * (stir(face) | 1);
}
