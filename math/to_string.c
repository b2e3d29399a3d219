#include <rastrum/to_string.h>

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

RST_PRINTF(1) static rst_string print(const char *format, ...)
{
    rst_string string;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(string.text, sizeof string.text, format, arguments);
    va_end(arguments);
    return string;
}

static rst_string number(float value)
{
    if (isnan(value)) return print("NaN");
    if (isinf(value)) return print("%sInfinity", value < 0 ? "-" : "");
    const rst_string local = print("%.7g", value == 0 ? 0 : (double)value);
    // Whatever stands between the digits is the locale's decimal mark, of one byte or several.
    const size_t whole = strspn(local.text, "0123456789e+-");
    if (!local.text[whole]) return local;
    return print("%.*s.%s", (int)whole, local.text, strpbrk(local.text + whole, "0123456789"));
}

rst_string rst_vec2_to_string(rst_vec2 v)
{
    return print("{X:%s Y:%s}", number(v.x).text, number(v.y).text);
}

rst_string rst_vec3_to_string(rst_vec3 v)
{
    return print("{X:%s Y:%s Z:%s}", number(v.x).text, number(v.y).text, number(v.z).text);
}

rst_string rst_vec4_to_string(rst_vec4 v)
{
    return print("{X:%s Y:%s Z:%s W:%s}", number(v.x).text, number(v.y).text, number(v.z).text,
                 number(v.w).text);
}

rst_string rst_quat_to_string(rst_quat q)
{
    return rst_vec4_to_string((rst_vec4){q.x, q.y, q.z, q.w});
}

static rst_string matrix_row(const rst_mat4 *matrix, int row)
{
    const float *m = matrix->m[row - 1];
    return print("{M%d1:%s M%d2:%s M%d3:%s M%d4:%s}", row, number(m[0]).text, row,
                 number(m[1]).text, row, number(m[2]).text, row, number(m[3]).text);
}

rst_string rst_mat4_to_string(rst_mat4 matrix)
{
    return print("%s %s %s %s", matrix_row(&matrix, 1).text, matrix_row(&matrix, 2).text,
                 matrix_row(&matrix, 3).text, matrix_row(&matrix, 4).text);
}

rst_string rst_plane_to_string(rst_plane plane)
{
    return print("{Normal:%s D:%s}", rst_vec3_to_string(plane.normal).text, number(plane.d).text);
}

rst_string rst_ray_to_string(rst_ray ray)
{
    return print("{Position:%s Direction:%s}", rst_vec3_to_string(ray.position).text,
                 rst_vec3_to_string(ray.direction).text);
}

rst_string rst_box_to_string(rst_box box)
{
    return print("{Min:%s Max:%s}", rst_vec3_to_string(box.min).text,
                 rst_vec3_to_string(box.max).text);
}

rst_string rst_sphere_to_string(rst_sphere sphere)
{
    return print("{Center:%s Radius:%s}", rst_vec3_to_string(sphere.center).text,
                 number(sphere.radius).text);
}

rst_string rst_frustum_to_string(const rst_frustum *frustum)
{
    rst_string planes[RST_FRUSTUM_PLANE_COUNT];
    for (int i = 0; i < RST_FRUSTUM_PLANE_COUNT; i++)
        planes[i] = rst_plane_to_string(frustum->planes[i]);
    return print("{Near:%s Far:%s Left:%s Right:%s Top:%s Bottom:%s}", planes[0].text,
                 planes[1].text, planes[2].text, planes[3].text, planes[4].text, planes[5].text);
}

#define RECT_FIELDS "X:%" PRId32 " Y:%" PRId32 " Width:%" PRId32 " Height:%" PRId32

rst_string rst_point_to_string(rst_point point)
{
    return print("{X:%" PRId32 " Y:%" PRId32 "}", point.x, point.y);
}

rst_string rst_rect_to_string(rst_rect rect)
{
    return print("{" RECT_FIELDS "}", rect.x, rect.y, rect.width, rect.height);
}

rst_string rst_color_to_string(rst_color color)
{
    return print("{R:%d G:%d B:%d A:%d}", color.r, color.g, color.b, color.a);
}

rst_string rst_viewport_to_string(rst_viewport viewport)
{
    return print("{" RECT_FIELDS " MinDepth:%s MaxDepth:%s}", viewport.x, viewport.y,
                 viewport.width, viewport.height, number(viewport.min_depth).text,
                 number(viewport.max_depth).text);
}

rst_string rst_cell_to_string(rst_cell cell)
{
    return print("{X:%" PRId32 " Y:%" PRId32 " Z:%" PRId32 "}", cell.x, cell.y, cell.z);
}

rst_string rst_curve_key_to_string(rst_curve_key key)
{
    return print("{Position:%s Value:%s TangentIn:%s TangentOut:%s Continuity:%s}",
                 number(key.position).text, number(key.value).text, number(key.tangent_in).text,
                 number(key.tangent_out).text,
                 key.continuity == RST_CURVE_STEP ? "Step" : "Smooth");
}
