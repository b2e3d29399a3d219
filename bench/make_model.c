// Writes a rippled torus of about so many triangles.
#include <rastrum/scalar.h>
#include <rastrum/types.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The torus is a grid of side by side vertices, closed in both directions.
typedef struct torus {
    uint32_t side, vertex_count, triangle_count;
    rst_vec3 *positions, *normals;
} torus;

static void place_vertices(torus *t)
{
    for (uint32_t i = 0; i < t->vertex_count; i++) {
        const uint32_t ring = i / t->side;
        const float around = 2 * RST_PI * (float)ring / (float)t->side;
        const float across = 2 * RST_PI * (float)(i % t->side) / (float)t->side;
        const float radius = 0.4f + 0.03f * sinf(23 * around) * sinf(11 * across);
        const rst_vec3 out = {cosf(around) * cosf(across), sinf(around) * cosf(across),
                              sinf(across)};
        t->normals[i] = out;
        t->positions[i] = (rst_vec3){cosf(around) + radius * out.x, sinf(around) + radius * out.y,
                                     radius * out.z};
    }
}

static uint32_t corner(const torus *t, uint32_t triangle, uint32_t which)
{
    static const uint32_t steps[2][3][2] = {{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}};
    const uint32_t cell = triangle / 2, *step = steps[triangle % 2][which];
    return (cell / t->side + step[0]) % t->side * t->side + (cell + step[1]) % t->side;
}

static void print_vector(const char *prefix, rst_vec3 v)
{
    printf("%s%.6f %.6f %.6f\n", prefix, (double)v.x, (double)v.y, (double)v.z);
}

static void write_obj(const torus *t)
{
    for (uint32_t i = 0; i < t->vertex_count; i++)
        print_vector("v ", t->positions[i]);
    for (uint32_t i = 0; i < t->vertex_count; i++)
        print_vector("vn ", t->normals[i]);
    for (uint32_t i = 0; i < t->triangle_count; i++) {
        const uint32_t a = corner(t, i, 0) + 1, b = corner(t, i, 1) + 1, c = corner(t, i, 2) + 1;
        printf("f %u//%u %u//%u %u//%u\n", a, a, b, b, c, c);
    }
}

// The binary formats are written in the machine's byte order, which is taken to be little-endian.
static void write_ply(const torus *t, bool binary)
{
    printf(
        "ply\nformat %s 1.0\nelement vertex %u\nproperty float x\nproperty float y\n"
        "property float z\nelement face %u\nproperty list uchar int vertex_indices\nend_header\n",
        binary ? "binary_little_endian" : "ascii", t->vertex_count, t->triangle_count);
    if (binary) fwrite(t->positions, sizeof *t->positions, t->vertex_count, stdout);
    for (uint32_t i = 0; !binary && i < t->vertex_count; i++)
        print_vector("", t->positions[i]);
    for (uint32_t i = 0; i < t->triangle_count; i++) {
        const uint32_t indices[] = {corner(t, i, 0), corner(t, i, 1), corner(t, i, 2)};
        if (binary) {
            putchar(3);
            fwrite(indices, sizeof indices, 1, stdout);
        } else {
            printf("3 %u %u %u\n", indices[0], indices[1], indices[2]);
        }
    }
}

static void write_stl(const torus *t)
{
    printf("%80s", "");
    fwrite(&t->triangle_count, sizeof t->triangle_count, 1, stdout);
    for (uint32_t i = 0; i < t->triangle_count; i++) {
        const rst_vec3 facet[5] = {t->normals[corner(t, i, 0)], t->positions[corner(t, i, 0)],
                                   t->positions[corner(t, i, 1)], t->positions[corner(t, i, 2)]};
        fwrite(facet, 4 * sizeof *facet + 2, 1, stdout);
    }
}

// The model part of a 3MF package.
static void write_3mf_model(const torus *t)
{
    puts("<model xmlns=\"http://schemas.microsoft.com/3dmanufacturing/core/2015/02\">\n"
         "<resources><object id=\"1\" type=\"model\"><mesh><vertices>");
    for (const rst_vec3 *p = t->positions; p < t->positions + t->vertex_count; p++)
        printf("<vertex x=\"%.6f\" y=\"%.6f\" z=\"%.6f\"/>\n", (double)p->x, (double)p->y,
               (double)p->z);
    puts("</vertices><triangles>");
    for (uint32_t i = 0; i < t->triangle_count; i++)
        printf("<triangle v1=\"%u\" v2=\"%u\" v3=\"%u\"/>\n", corner(t, i, 0), corner(t, i, 1),
               corner(t, i, 2));
    puts("</triangles></mesh></object></resources><build><item objectid=\"1\"/></build></model>");
}

int main(int count, char **words)
{
    const double triangles = count == 3 ? strtod(words[2], NULL) : 0;
    if (!(triangles >= 18 && triangles <= 1e9)) {
        fputs("usage: rastrum-bench-make-model obj|stl|ply|ascii.ply|3mf TRIANGLES > FILE\n",
              stderr);
        return 2;
    }
    const uint32_t side = (uint32_t)ceil(sqrt(triangles / 2));
    torus t = {side, side * side, 2 * side * side,
               calloc((size_t)side * side, 2 * sizeof(rst_vec3))};
    if (!t.positions) return 1;
    t.normals = t.positions + t.vertex_count;
    place_vertices(&t);
    if (strcmp(words[1], "obj") == 0)
        write_obj(&t);
    else if (strcmp(words[1], "stl") == 0)
        write_stl(&t);
    else if (strcmp(words[1], "3mf") == 0)
        write_3mf_model(&t);
    else
        write_ply(&t, strcmp(words[1], "ply") == 0);
    free(t.positions);
    return fclose(stdout) != 0;
}
