// rastrum-import turns any model that assimp reads into a GLB. It is a program of its own, so that
// assimp can neither slow the start of rastrum nor hang or kill it.
#include "convert.h"
#include "messages.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>

#include <sys/resource.h>
#include <unistd.h>

namespace
{

const char usage[] =
    "usage: rastrum-import MODEL [ROOT] > OUT.glb\n\n"
    "Converts FBX, DAE or another format that assimp reads to GLB. The files that\n"
    "MODEL includes must lie under ROOT, by default its own folder. rastrum runs\n"
    "this program by itself when it needs to.\n";

// Global, since the handler for a lack of memory takes no arguments.
char out_of_memory[160] = "out of memory";

// A wrong count then fails an allocation, rather than taking the machine's memory. The limit
// only ever falls, and zero leaves it.
void limit_memory(uint64_t bytes, uint64_t max_memory)
{
    bool sanitized = false;
#ifdef __has_feature
    sanitized = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#endif
    rlimit memory;
    if (sanitized || !bytes || getrlimit(RLIMIT_DATA, &memory) != 0) return;
    memory.rlim_cur = std::min<rlim_t>(memory.rlim_cur, bytes);
    snprintf(out_of_memory, sizeof out_of_memory,
             "too large: importing it takes more than %.4g MiB of memory%s",
             static_cast<double>(memory.rlim_cur) / (1 << 20),
             memory.rlim_cur == max_memory ? ", the limit of --max-memory" : "");
    setrlimit(RLIMIT_DATA, &memory);
    // assimp would catch the exception, and some of its readers would then go on.
    std::set_new_handler([] {
        tell(REPORT_ERROR, out_of_memory, RST_ERROR_LIMIT);
        _exit(1);
    });
}

void run(const char *path, const char *root, uint64_t max_memory, bool names_only, FILE *output)
{
    const rlimit no_core = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    limit_memory(max_memory, max_memory);
    model_files model(path, root);
    limit_memory((uint64_t{1} << 30) + 500 * uint64_t{model.bytes.size()}, max_memory);
    tell(REPORT_FORMAT, model.format.c_str());
    if (names_only) return name_files(model);

    glb_builder glb = convert(model);
    const std::string start = glb.finish();
    tell(REPORT_MODEL, "");
    for (const std::string_view bytes : {std::string_view(start), glb.binary()})
        fwrite(bytes.data(), 1, bytes.size(), output);
    if (fflush(output) != 0 || ferror(output))
        throw import_failure(RST_ERROR_IO, "cannot write to standard output");
}

} // namespace

int main(int count, char **words)
{
    char **next = words + 1, **const end = words + count;
    const auto starts_with = [&](std::string_view start) {
        return next != end && std::string_view(*next).substr(0, start.size()) == start;
    };
    if (starts_with("--version")) return puts("rastrum-import " RST_VERSION) < 0;
    if (starts_with("--help") || starts_with("-h")) return fputs(usage, stdout) < 0;
    const bool names_only = starts_with("--names=");
    const bool reports = names_only || starts_with("--report=");
    const uint64_t max_memory = reports ? strtoull(strchr(*next++, '=') + 1, nullptr, 10) : 0;
    const bool stray_option = starts_with("-") && std::string_view(*next++) != "--";
    if (stray_option || end - next < 1 || end - next > 2 || isatty(STDOUT_FILENO)) {
        fputs(usage, stderr);
        return 2;
    }
    // Some of assimp's readers print, which would spoil the GLB.
    FILE *output = fdopen(dup(STDOUT_FILENO), "wb");
    if (!output || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        fputs("cannot open standard output\n", stderr);
        return 1;
    }
    if (reports) report_to(output);
    try {
        run(next[0], next[1], max_memory, names_only, output);
        return 0;
    } catch (const import_failure &failure) {
        const bool at_limit = failure.code == RST_ERROR_MEMORY;
        tell(REPORT_ERROR, at_limit ? out_of_memory : failure.what(),
             at_limit ? RST_ERROR_LIMIT : failure.code);
    } catch (const std::exception &failure) {
        tell(REPORT_ERROR, failure.what(), RST_ERROR_FORMAT);
    }
    return 1;
}
