#include "fuzzing.h"

// The format is left to be detected, which covers that and both containers.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_model((rst_bytes){data, size}, RST_MODEL_UNKNOWN, SOURCE_DIR "/tests/inputs/gltf");
    return 0;
}
