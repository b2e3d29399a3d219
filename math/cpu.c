#include <rastrum/cpu.h>

#include <string.h>

#if defined(__x86_64__)
#include <cpuid.h>
#include <stdatomic.h>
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

#ifdef RSTI_HAS_WIDE_BUILDS
static bool has_all(uint32_t bits, uint32_t wanted)
{
    return (bits & wanted) == wanted;
}

// Every feature that the flags of rastrum_add_shaders name or imply: virtual machines hide them one
// by one. __builtin_cpu_supports would need a library that Visual Studio does not link.
static rst_isa ask_processor(void)
{
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xE6 };
    unsigned eax, ebx, edx, basic, extended, unused;
    if (!__get_cpuid(1, &eax, &ebx, &basic, &edx) ||
        !__get_cpuid_count(7, 0, &eax, &extended, &unused, &edx) ||
        !has_all(basic, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_XSAVE |
                            bit_OSXSAVE | bit_AVX) ||
        !has_all(extended, bit_AVX2 | bit_BMI | bit_BMI2))
        return RST_ISA_BASELINE;
    uint32_t system_saves;
    __asm__ volatile("xgetbv" : "=a"(system_saves), "=d"(edx) : "c"(0));
    if (!has_all(system_saves, SAVES_YMM)) return RST_ISA_BASELINE;
    const bool avx512 = has_all(system_saves, SAVES_ZMM) && has_all(basic, bit_FMA | bit_F16C) &&
                        has_all(extended, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL);
    return avx512 ? RST_ISA_AVX512 : RST_ISA_AVX2;
}
#endif

rst_isa rst_isa_widest(void)
{
#ifdef RSTI_HAS_WIDE_BUILDS
    // In a virtual machine, asking takes many microseconds.
    static atomic_int known = RST_ISA_WIDEST;
    if (known == RST_ISA_WIDEST) known = (int)ask_processor();
    return (rst_isa)known;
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
