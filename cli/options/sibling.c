#include "options.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

void find_sibling_program(const char *name, char *path, size_t size)
{
    char self[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", self, sizeof self - 1);
    self[length > 0 ? length : 0] = '\0';
    const char *slash = strrchr(self, '/');
    if (slash) snprintf(path, size, "%.*s/%s", (int)(slash - self), self, name);
    if (!slash || access(path, X_OK) != 0) snprintf(path, size, "%s", name);
}
