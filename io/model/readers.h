// One reader for each format. Each fills the loader's scene, and may close the source early.
#ifndef MODEL_READERS_H
#define MODEL_READERS_H

#include "source.h"

bool rsti_read_gltf(rsti_loader *loader, rsti_source *source);
bool rsti_read_glb(rsti_loader *loader, rsti_source *source);
bool rsti_read_obj(rsti_loader *loader, rsti_source *source);
bool rsti_read_stl(rsti_loader *loader, rsti_source *source);
bool rsti_read_ply(rsti_loader *loader, rsti_source *source);
bool rsti_read_3mf(rsti_loader *loader, rsti_source *source);

/// Whether a file that starts so is exactly as long as a binary STL would be.
bool rsti_fits_binary_stl(rst_bytes start, size_t file_size);

#endif
