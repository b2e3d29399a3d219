#include "io/model/readers.h"

bool rsti_read_gltf(rsti_loader *loader, rsti_source *source)
{
    (void)source;
    return rst_fail(loader->error, RST_ERROR_UNSUPPORTED,
                    "this build reads no glTF: it lacks cJSON");
}

bool rsti_read_glb(rsti_loader *loader, rsti_source *source)
{
    return rsti_read_gltf(loader, source);
}

bool rst_model_supports_extension(const char *name)
{
    (void)name;
    return false;
}
