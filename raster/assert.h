// Checks of internal invariants, such as the capacities of arrays that share one allocation, where
// AddressSanitizer cannot see an overrun. Only test builds (RASTRUM_ASSERTIONS) run them.
#ifndef RASTER_ASSERT_H
#define RASTER_ASSERT_H

#ifdef RSTI_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define RSTI_ASSERT(condition) assert(condition)
#else
#define RSTI_ASSERT(condition) ((void)(0 && (condition)))
#endif

#endif
