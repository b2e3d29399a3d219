/// The processor: its instruction sets and its floating-point mode.
#ifndef RASTRUM_CPU_H
#define RASTRUM_CPU_H

#include <rastrum/base.h>

RST_BEGIN_DECLS

/// The builds of the vector code, narrowest first. All give the same results.
typedef enum rst_isa {
    RST_ISA_WIDEST,   ///< Whichever is the widest on this processor.
    RST_ISA_BASELINE, ///< Four lanes: SSE2, NEON or WebAssembly SIMD.
    RST_ISA_AVX2,     ///< Eight lanes.
    RST_ISA_AVX512,   ///< Sixteen lanes.
} rst_isa;

/// The length of a table with an entry per instruction set, indexed by `isa - RST_ISA_BASELINE`.
enum { RST_ISA_COUNT = 3 };

/// The widest instruction set that this processor runs and the libraries were built for. The
/// narrower ones work too.
RST_API rst_isa rst_isa_widest(void);

/// "sse2", "neon", "simd128" or "portable" for the baseline, "avx2", "avx512"; NULL if unknown.
RST_API const char *rst_isa_name(rst_isa isa);

/// The reverse of rst_isa_name. False for an unknown name.
RST_API bool rst_isa_from_name(const char *name, rst_isa *isa);

typedef struct rst_float_mode {
    uint64_t control, status;
} rst_float_mode;

/// Gives the calling thread IEEE's default mode (round to nearest, no flushing, no traps) and
/// returns the mode it had. Rendering and loading do this themselves; math functions do not.
RST_API rst_float_mode rst_float_mode_enter(void);

/// Restores a mode, with the exception flags as they were.
RST_API void rst_float_mode_leave(rst_float_mode previous);

RST_END_DECLS

#endif
