// Draws the built-in typeface at any size. Stems and bars are first moved onto the pixel grid,
// which keeps small text sharp, and coverage then comes from each pixel's distance to the path.
#include "letters.h"

#include <rastrum/text.h>
#include <rastrum/vector.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ANCHORS = 16, CURVE_STEPS = 20 };

typedef struct builtin_face {
    rst_allocator allocator;
    float scale;  // Pixels per unit of the letters.
    float stroke; // The pen's width in pixels.
    float phase;  // Where in a pixel the pen's centre makes sharp edges: 0 or a half.
    rst_rect box; // Holds any glyph.
    uint8_t coverage[];
} builtin_face;

static float rounded(float x)
{
    return floorf(x + 0.5f);
}

// ---- Reading paths ----------------------------------------------------------------------------

typedef struct path_command {
    char verb;
    rst_vec2 from, controls[2], to;
} path_command;

static rst_vec2 read_point(const char **path)
{
    char *rest;
    const long x = strtol(*path, &rest, 10), y = strtol(rest, &rest, 10);
    *path = rest;
    return (rst_vec2){(float)x, (float)y};
}

// Replaces a command by the next. Quarter ellipses get the controls of a cubic curve.
static bool read_command(const char **path, path_command *command)
{
    if (!**path) return false;
    command->verb = *(*path)++;
    command->from = command->to;
    for (int i = 0; command->verb == 'C' && i < 2; i++)
        command->controls[i] = read_point(path);
    command->to = read_point(path);
    if (command->verb == 'H' || command->verb == 'V') {
        const float fullness = 0.58f; // A little squarer than an ellipse's 0.55.
        const rst_vec2 corner = command->verb == 'H' ? (rst_vec2){command->to.x, command->from.y}
                                                     : (rst_vec2){command->from.x, command->to.y};
        command->controls[0] = rst_vec2_lerp(command->from, corner, fullness);
        command->controls[1] = rst_vec2_lerp(command->to, corner, fullness);
    }
    return true;
}

// ---- Fitting to the grid ----------------------------------------------------------------------

// Maps one axis of a letter to pixels. Anchors land on whole pixels, and the rest follows.
typedef struct fitted_axis {
    float scale;
    int count;
    float units[MAX_ANCHORS], pixels[MAX_ANCHORS]; // In rising order.
} fitted_axis;

static float fit(const fitted_axis *axis, float unit)
{
    int above = 0;
    while (above < axis->count && axis->units[above] < unit)
        above++;
    if (above == 0 || above == axis->count) {
        const int nearest = above == 0 ? 0 : above - 1;
        return axis->pixels[nearest] + (unit - axis->units[nearest]) * axis->scale;
    }
    const int below = above - 1;
    const float share = (unit - axis->units[below]) / (axis->units[above] - axis->units[below]);
    return axis->pixels[below] + share * (axis->pixels[above] - axis->pixels[below]);
}

static void add_anchor(fitted_axis *axis, float unit)
{
    int place = 0;
    while (place < axis->count && axis->units[place] < unit)
        place++;
    if (axis->count == MAX_ANCHORS || (place < axis->count && axis->units[place] == unit)) return;
    const float pixel = rounded(fit(axis, unit));
    for (int i = axis->count++; i > place; i--)
        axis->units[i] = axis->units[i - 1], axis->pixels[i] = axis->pixels[i - 1];
    axis->units[place] = unit, axis->pixels[place] = pixel;
}

typedef struct fitted_letter {
    fitted_axis x, y;
    rst_vec2 origin; // Of the letter, in the face's box.
} fitted_letter;

static void anchor_path(fitted_letter *fitted, const char *path)
{
    for (path_command command = {0}; read_command(&path, &command);) {
        const bool line = command.verb == 'L', dot = command.verb == 'D';
        if (dot || (line && command.from.x == command.to.x)) add_anchor(&fitted->x, command.to.x);
        if ((dot && command.to.y > 1) || (line && command.from.y == command.to.y))
            add_anchor(&fitted->y, command.to.y);
    }
}

// From the pen's place to the middle of the letter's first column of strokes.
static float left_margin(const builtin_face *face, const rsti_letter *letter)
{
    return rounded((float)letter->left * face->scale + face->stroke / 2 - face->phase) +
           face->phase;
}

static fitted_letter fit_letter(const builtin_face *face, const rsti_letter_form *form)
{
    const float baseline = rounded(face->stroke) / 2;
    fitted_letter fitted = {
        {face->scale, 1},
        {face->scale, 1},
        {left_margin(face, form->letter) - (float)face->box.x, -baseline - (float)face->box.y}};
    add_anchor(&fitted.x, form->letter->width);
    add_anchor(&fitted.y, RSTI_CAP_HEIGHT);
    add_anchor(&fitted.y, RSTI_X_HEIGHT);
    add_anchor(&fitted.y, RSTI_ASCENDER);
    add_anchor(&fitted.y, RSTI_DESCENDER);
    anchor_path(&fitted, form->letter->path);
    return fitted;
}

// ---- Drawing ----------------------------------------------------------------------------------

static void draw_segment(builtin_face *face, rst_vec2 a, rst_vec2 b, float radius)
{
    const float reach = radius + 0.5f;
    const int32_t left = (int32_t)fmaxf(fminf(a.x, b.x) - reach, 0);
    const int32_t top = (int32_t)fmaxf(fminf(a.y, b.y) - reach, 0);
    const int32_t right = (int32_t)fminf(fmaxf(a.x, b.x) + reach, (float)face->box.width - 1);
    const int32_t bottom = (int32_t)fminf(fmaxf(a.y, b.y) + reach, (float)face->box.height - 1);
    const rst_vec2 along = {b.x - a.x, b.y - a.y};
    const float inverse = 1 / (along.x * along.x + along.y * along.y + 1e-12f);
    for (int32_t y = top; y <= bottom; y++) {
        for (int32_t x = left; x <= right; x++) {
            const rst_vec2 p = {(float)x + 0.5f - a.x, (float)y + 0.5f - a.y};
            const float share = (p.x * along.x + p.y * along.y) * inverse;
            const float t = share < 0 ? 0 : share > 1 ? 1 : share;
            const rst_vec2 away = {p.x - t * along.x, p.y - t * along.y};
            const float inside = reach - sqrtf(away.x * away.x + away.y * away.y);
            const int32_t level = inside >= 1 ? 255 : (int32_t)(inside * 255 + 0.5f);
            uint8_t *pixel = &face->coverage[y * face->box.width + x];
            if (level > *pixel) *pixel = (uint8_t)level;
        }
    }
}

static rst_vec2 point_on(const path_command *curve, float t)
{
    rst_vec2 points[4] = {curve->from, curve->controls[0], curve->controls[1], curve->to};
    for (int count = 3; count > 0; count--)
        for (int i = 0; i < count; i++)
            points[i] = rst_vec2_lerp(points[i], points[i + 1], t);
    return points[0];
}

static void draw_path(builtin_face *face, const fitted_letter *fitted, const char *path)
{
    rst_vec2 pen = {0, 0};
    for (path_command command = {0}; read_command(&path, &command);) {
        const bool curved = strchr("CHV", command.verb) != NULL;
        for (int step = curved ? 1 : CURVE_STEPS; step <= CURVE_STEPS; step++) {
            const rst_vec2 point =
                curved ? point_on(&command, (float)step / CURVE_STEPS) : command.to;
            const rst_vec2 next = {fitted->origin.x + fit(&fitted->x, point.x),
                                   fitted->origin.y - fit(&fitted->y, point.y)};
            if (command.verb == 'D')
                draw_segment(face, next, next, face->stroke * 0.68f);
            else if (command.verb != 'M')
                draw_segment(face, pen, next, face->stroke / 2);
            pen = next;
        }
    }
}

// An accent is fitted alone, so that it keeps its shape and stays clear of its letter.
static void draw_accent(builtin_face *face, const fitted_letter *letter,
                        const rsti_letter_form *form)
{
    const float scale = fmaxf(face->scale, 0.125f);
    fitted_letter accent = {{scale, 1},
                            {scale, 1},
                            {letter->origin.x + rounded(fit(&letter->x, (float)form->accent_x)),
                             letter->origin.y - fit(&letter->y, (float)form->accent_y)}};
    anchor_path(&accent, form->accent);
    draw_path(face, &accent, form->accent);
}

// Shrinks the image to the pixels that the pen touched.
static rst_glyph_image cropped(builtin_face *face)
{
    const rst_rect box = face->box;
    int32_t left = box.width, top = box.height, right = -1, bottom = -1;
    for (int32_t y = 0; y < box.height; y++) {
        for (int32_t x = 0; x < box.width; x++) {
            if (!face->coverage[y * box.width + x]) continue;
            left = x < left ? x : left, right = x > right ? x : right;
            top = y < top ? y : top, bottom = y;
        }
    }
    if (right < 0) return (rst_glyph_image){0};
    const int32_t width = right - left + 1;
    for (int32_t y = top; y <= bottom; y++)
        memmove(face->coverage + (y - top) * width, face->coverage + y * box.width + left,
                (size_t)width);
    return (rst_glyph_image){{box.x + left, box.y + top, width, bottom - top + 1}, face->coverage};
}

// ---- The glyph source -------------------------------------------------------------------------

static uint32_t find(const void *user, uint32_t code_point)
{
    (void)user;
    return rsti_find_letter(code_point);
}

static float advance(const void *user, uint32_t glyph)
{
    const builtin_face *face = user;
    const rsti_letter *letter = rsti_letter_form_of(glyph).letter;
    const float right = (float)letter->right * face->scale + face->stroke / 2;
    return left_margin(face, letter) + rounded((float)letter->width * face->scale) + right;
}

static bool render(void *user, uint32_t glyph, rst_glyph_image *image, rst_error *error)
{
    (void)error;
    builtin_face *face = user;
    const rsti_letter_form form = rsti_letter_form_of(glyph);
    const fitted_letter fitted = fit_letter(face, &form);
    memset(face->coverage, 0, (size_t)face->box.width * (size_t)face->box.height);
    draw_path(face, &fitted, form.letter->path);
    if (form.accent) draw_accent(face, &fitted, &form);
    *image = cropped(face);
    return true;
}

static void destroy(void *user)
{
    const rst_allocator allocator = ((builtin_face *)user)->allocator;
    rst_free(&allocator, user);
}

static rst_font *create(float size, rst_allocator allocator, rst_error *error)
{
    const int32_t margin = (int32_t)(size * 0.15f) + 3, em = (int32_t)size + 1;
    const rst_rect box = {-margin, -em - margin, em + 2 * margin, em + 3 * margin};
    builtin_face *face =
        rst_allocate(&allocator, 1, sizeof(*face) + (size_t)box.width * (size_t)box.height, error);
    if (!face) return NULL;

    // A stroke near a whole number of pixels is sharp; the rest keeps the weight growing evenly.
    const float ideal = fmaxf(size * 0.082f, 0.9f), whole = rounded(ideal);
    *face = (builtin_face){allocator, size / 100, (ideal + whole) / 2,
                           (int32_t)whole % 2 ? 0.5f : 0, box};
    const rst_glyph_source source = {.ascent = size,
                                     .line_height = size * 1.25f,
                                     .find = find,
                                     .advance = advance,
                                     .render = render,
                                     .destroy = destroy,
                                     .user = face};
    return rst_font_create_from_source(&source, &allocator, error);
}

rst_font *rst_font_create(const rst_font_desc *desc, rst_error *error)
{
    const rst_float_mode mode = rst_float_mode_enter();
    const float size = rst_font_desc_size(desc, error);
    rst_font *font =
        size > 0 ? create(size, desc ? desc->allocator : (rst_allocator){0}, error) : NULL;
    rst_float_mode_leave(mode);
    return font;
}
