// Prints effects/pbr/albedo_tables.c, whose header says what the tables hold:
//
//     cc -I. tools/albedo_tables.c -lm && ./a.out > effects/pbr/albedo_tables.c
#include "effects/pbr/albedo_tables.h"

#include <math.h>
#include <stdio.h>

#define PI 3.14159265358979323846

enum { STEPS = 512 };

static unsigned encode(double value)
{
    return (unsigned)lround(fmin(value, 1) * 65535);
}

static double ggx_lambda(double cosine, double alpha)
{
    return (sqrt(1 + alpha * alpha * (1 / (cosine * cosine) - 1)) - 1) / 2;
}

// Over the visible normals, drawn from a spherical cap (Dupuy and Benyoub, 2023), the integrand is
// just Fresnel's factor and the share of the reflection that is not shadowed.
static unsigned ggx_entry(double facing, double roughness)
{
    const double alpha = fmax(roughness * roughness, 1e-5), across = sqrt(1 - facing * facing);
    const double length = hypot(alpha * across, facing);
    const double eye_x = alpha * across / length, eye_z = facing / length;
    const double masked = 1 + ggx_lambda(facing, alpha);
    double scale = 0, bias = 0;
    for (int i = 0; i < STEPS; i++) {
        for (int j = 0; j < STEPS; j++) {
            const double z = (i + 0.5) / STEPS * (1 + eye_z) - eye_z, turn = PI * (j + 0.5) / STEPS;
            const double ring = sqrt(1 - z * z);
            const double x = alpha * (ring * cos(turn) + eye_x), y = alpha * ring * sin(turn);
            const double size = sqrt(x * x + y * y + (z + eye_z) * (z + eye_z));
            const double to_half = (x * across + (z + eye_z) * facing) / size;
            const double incidence = 2 * to_half * (z + eye_z) / size - facing;
            if (incidence <= 0) continue;
            const double lit = masked / (masked + ggx_lambda(incidence, alpha));
            const double grazing = pow(1 - to_half, 5);
            scale += lit * (1 - grazing) / (STEPS * STEPS);
            bias += lit * grazing / (STEPS * STEPS);
        }
    }
    return encode(bias) << 16 | encode(scale);
}

static double sheen_fit(double cosine, double alpha)
{
    static const double fit[5][2] = RSTI_SHEEN_FIT;
    double k[5];
    for (int i = 0; i < 5; i++)
        k[i] = fit[i][0] + (fit[i][1] - fit[i][0]) * (1 - alpha) * (1 - alpha);
    return k[0] / (1 + k[1] * pow(cosine, k[2])) + k[3] * cosine + k[4];
}

static double sheen_lambda(double cosine, double alpha)
{
    return exp(cosine < 0.5 ? sheen_fit(cosine, alpha)
                            : 2 * sheen_fit(0.5, alpha) - sheen_fit(1 - cosine, alpha));
}

static unsigned sheen_entry(double facing, double roughness)
{
    const double alpha = pow(fmax(roughness, RSTI_SMOOTHEST_SHEEN), 2);
    const double masked = 1 + sheen_lambda(facing, alpha);
    double sum = 0;
    for (int i = 0; i < STEPS; i++) {
        const double incidence = (i + 0.5) / STEPS;
        const double shadowing = 4 * facing * (masked + sheen_lambda(incidence, alpha));
        const double across = sqrt((1 - facing * facing) * (1 - incidence * incidence));
        for (int j = 0; j < STEPS; j++) {
            const double between = facing * incidence + across * cos(PI * (j + 0.5) / STEPS);
            const double sine2 = 1 - pow(facing + incidence, 2) / (2 + 2 * between);
            sum += (2 + 1 / alpha) * pow(fmax(sine2, 0), 0.5 / alpha) / shadowing / (STEPS * STEPS);
        }
    }
    return encode(sum);
}

static void print_table(const char *name, unsigned (*entry)(double, double), int digits)
{
    const int per_line = digits == 8 ? 8 : 12;
    printf("\nconst uint32_t %s[RSTI_ALBEDO_ROWS * RSTI_ALBEDO_COLUMNS] = {", name);
    for (int row = 0; row < RSTI_ALBEDO_ROWS; row++) {
        for (int column = 0; column < RSTI_ALBEDO_COLUMNS; column++) {
            const double facing = fmax(pow(column / (RSTI_ALBEDO_COLUMNS - 1.0), 2), 1e-4);
            printf("%s0x%0*X,", column % per_line ? " " : "\n    ", digits,
                   entry(facing, row / (RSTI_ALBEDO_ROWS - 1.0)));
        }
    }
    printf("\n};\n");
}

int main(void)
{
    printf("// Printed by tools/albedo_tables.c.\n#include \"albedo_tables.h\"\n");
    print_table("rsti_ggx_albedo", ggx_entry, 8);
    print_table("rsti_sheen_albedo", sheen_entry, 4);
    return 0;
}
