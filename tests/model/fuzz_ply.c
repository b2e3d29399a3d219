#include "fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_model((rst_bytes){data, size}, RST_MODEL_PLY, NULL);
    return 0;
}
