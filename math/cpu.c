#include <rastrum/cpu.h>

#include <string.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#define BASELINE_NAME "sse2"
#elif defined(__aarch64__)
#define BASELINE_NAME "neon"
#elif defined(__wasm__)
#define BASELINE_NAME "simd128"
#else
#include <fenv.h>
#define BASELINE_NAME "portable"
#endif

rst_isa rst_isa_widest(void)
{
#if defined(RSTI_HAS_WIDE_BUILDS)
    __builtin_cpu_init();
    // Every feature that rastrum_add_shaders builds with: virtual machines hide them one by one.
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt"))
        return RST_ISA_BASELINE;
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return avx512 ? RST_ISA_AVX512 : RST_ISA_AVX2;
#else
    return RST_ISA_BASELINE;
#endif
}

const char *rst_isa_name(rst_isa isa)
{
    switch (isa == RST_ISA_WIDEST ? rst_isa_widest() : isa) {
    case RST_ISA_BASELINE: return BASELINE_NAME;
    case RST_ISA_AVX2: return "avx2";
    case RST_ISA_AVX512: return "avx512";
    default: return NULL;
    }
}

bool rst_isa_from_name(const char *name, rst_isa *isa)
{
    for (rst_isa candidate = RST_ISA_BASELINE; candidate <= RST_ISA_AVX512; candidate++) {
        if (strcmp(name, rst_isa_name(candidate)) != 0) continue;
        *isa = candidate;
        return true;
    }
    return false;
}

// The registers are set directly: fegetenv and fesetenv cost a hundred times as much on x86.
// These stay out of line under link-time optimisation, so that arithmetic does not cross them.
__attribute__((noinline)) rst_float_mode rst_float_mode_enter(void)
{
    rst_float_mode previous = {0, 0};
#if defined(__x86_64__)
    enum { EXCEPTION_FLAGS = 0x3F, DEFAULT_CONTROL = 0x1F80 };
    previous.control = _mm_getcsr();
    if ((previous.control & ~(uint64_t)EXCEPTION_FLAGS) != DEFAULT_CONTROL)
        _mm_setcsr(DEFAULT_CONTROL);
#elif defined(__aarch64__)
    __asm__ volatile("mrs %0, fpcr" : "=r"(previous.control));
    __asm__ volatile("mrs %0, fpsr" : "=r"(previous.status));
    __asm__ volatile("msr fpcr, xzr");
#elif !defined(__wasm__)
    previous.control = (uint64_t)fegetround();
    fesetround(FE_TONEAREST);
#endif
    return previous;
}

__attribute__((noinline)) void rst_float_mode_leave(rst_float_mode previous)
{
#if defined(__x86_64__)
    if (_mm_getcsr() != previous.control) _mm_setcsr((unsigned)previous.control);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(previous.control));
    __asm__ volatile("msr fpsr, %0" : : "r"(previous.status));
#elif defined(__wasm__)
    (void)previous;
#else
    fesetround((int)previous.control);
#endif
}
