#include "paths.h"

#include "io/file/file_system.h"
#include "io/file/path.h"
#include "text.h"

#include <string.h>

char *canonical_path(const char *path)
{
    return must(rsti_canonical_path(path));
}

// A name of only dots, as that of "...obj" would be, could leave the output folder.
static void drop_extension(char *name)
{
    const size_t length = strlen(name) - strlen(rsti_extension_of(name));
    if (strspn(name, ".") < length) name[length] = '\0';
}

char *model_name(const char *path)
{
    char *name = must(strdup(rsti_base_name(path)));
    if (rsti_has_extension(name, ".gz")) drop_extension(name);
    drop_extension(name);
    return name;
}
