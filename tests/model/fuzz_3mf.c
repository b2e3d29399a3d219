// Checksums would refuse nearly every change to a package, so XML is packed here. Anything else
// goes in as it is, and tries the ZIP and gzip readers and the telling of formats.
#include "fuzzing.h"
#include "package.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const rst_bytes input = {data, size};
    fuzz_model(size && *data == '<' ? package_from_text(input) : input, RST_MODEL_UNKNOWN, NULL);
    return 0;
}
