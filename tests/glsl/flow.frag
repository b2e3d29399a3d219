#version 300 es
// Each row tries something else on the pixel's column. test_language.c has the same in C.
precision highp float;
uniform int row, limit;
uniform float weights[5];
out vec4 result;

struct pair { int low; float high[2]; };
const int primes[8] = int[](2, 3, 5, 7, 11, 13, 17, 19);

int collatz(int n, out int peak)
{
    peak = n;
    for (int steps = 0;; steps++) {
        if (n <= 1) return steps;
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        peak = max(peak, n);
    }
}

int nested(int x)
{
    int sum = 0;
    for (int i = 0; i < limit; i++) {
        if ((x >> i & 1) == 0) continue;
        int j = 0;
        do {
            if (i + j == 7) break;
            if (sum > 40) return -sum;
            sum += i + j;
        } while (++j < x % 5);
    }
    return sum;
}

int cases(int x)
{
    int sum = 0;
    switch (x % 6) {
    case 4: sum += 1;
    default: sum += 10;
    case 1: sum += 100; if (x > 30) break;
    case 0: sum += 1000; break;
    case 2: return -1;
    }
    return sum;
}

// `both` is needed in a branch, and outside it too.
vec3 shared_condition(float x)
{
    bool outer = x > 8.0, first = x < 40.0;
    float root = exp2(log2(x) / 2.0);
    bool second = x * x > 400.0;
    float cube = exp2(3.0 * log2(x / 64.0)), early = outer ? root : 0.0, late = 0.0;
    bool both = first && second;
    if (outer) if (both) late = cube;
    return vec3(early, both, late);
}

void discard_thirds(int x) { if (x % 3 == 0) discard; }

void main()
{
    int x = int(gl_FragCoord.x), peak;
    if (row == 0) {
        int steps = collatz(x, peak);
        result = vec4(steps, peak, nested(x), cases(x));
    } else if (row == 1) {
        pair pairs[3];
        for (int i = 0; i < 3; i++) pairs[i] = pair(i, float[2](10.0, 20.0));
        pairs[x - 1].high[x & 1] += 5.0;
        int a = 0, b = 1;
        for (int i = 0; i < x % 20; i++) { int old = a; a = b; b += old; }
        result = vec4(primes[x - 2], weights[x - 3], pairs[1].high[0] + pairs[2].high[1], a);
    } else if (row == 2) {
        float zero = float(x / 1000);
        result = vec4(x / (x & 1), x % (x & 1), floatBitsToInt(zero / zero) >> 16, 1 << x % 24 + 32);
    } else if (row == 5) {
        result = vec4((x - 32) / 8, (x - 32) % 8, uint(x - 32) / 0x10000000u, uint(x - 32) % 4u);
    } else if (row == 6) {
        int bits = 0;
        for (int i = 0; i < 3; i++) bits += (2 ^ i) * (-8 >> i | 1) * x;
        result = vec4(shared_condition(float(x)), bits);
    } else if (row == 3) {
        int outer = 0, inner = 0;
        while (x < limit) {
            outer++;
            while (x == 1) inner++;
        }
        result = vec4(outer, inner, 0, 0);
    } else {
        discard_thirds(x);
        mat3 m = mat3(2, 0, 0, 0, 4, 0, x, 8, 1);
        result = vec4(inverse(m) * vec3(x + 6, 28, 1), determinant(m) + (vec2(1, 2) * mat2x2(m)).y);
    }
}
