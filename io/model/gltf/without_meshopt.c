#include "gltf.h"

bool rsti_gltf_can_decompress(rst_bytes packed)
{
    (void)packed;
    return false;
}

rst_bytes rsti_gltf_decompress(gltf *g, const cJSON *extension, rst_bytes packed)
{
    (void)extension, (void)packed;
    rsti_gltf_fail(g, RST_ERROR_UNSUPPORTED,
                   "this build reads no meshopt compression: it lacks meshoptimizer");
    return (rst_bytes){0};
}
