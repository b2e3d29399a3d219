// Each input is read as an OBJ file and as its material library, "self.mtl". The two formats
// ignore each other's statements.
#define _POSIX_C_SOURCE 200809L
#include "fuzzing.h"

#include <fcntl.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static int library = -1;
    if (library < 0) library = open(SCRATCH_DIR "/self.mtl", O_WRONLY | O_CREAT, 0644);
    if (pwrite(library, data, size, 0) != (ssize_t)size || ftruncate(library, (off_t)size) != 0)
        abort();
    fuzz_model((rst_bytes){data, size}, RST_MODEL_OBJ, SCRATCH_DIR);
    return 0;
}
