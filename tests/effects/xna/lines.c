#include "lines.h"

#include <rastrum/image_file.h>

#include <ctype.h>
#include <string.h>

char *trimmed(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (size_t end = strlen(text); end > 0 && isspace((unsigned char)text[end - 1]); end--)
        text[end - 1] = '\0';
    return text;
}

static bool split_lines(const char *path, char *text, line_handler *handler, void *user,
                        rst_error *error)
{
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) text += 3;
    for (int number = 1; *text; number++) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        *end = '\0';
        if (!handler(user, trimmed(line), error))
            return rst_fail(error, error->code, "%s:%d: %s", path, number, error->message);
    }
    return true;
}

bool read_lines(const char *path, line_handler *handler, void *user, rst_error *error)
{
    const rst_bytes file = rst_file_read(path, error);
    if (!file.data) return rst_fail(error, error->code, "%s: %s", path, error->message);
    char *text = rst_allocate(NULL, file.size + 1, 1, error);
    bool ok = text != NULL;
    if (ok) {
        memcpy(text, file.data, file.size);
        text[file.size] = '\0';
        ok = strlen(text) == file.size
                 ? split_lines(path, text, handler, user, error)
                 : rst_fail(error, RST_ERROR_FORMAT, "%s: has zero bytes; save it as UTF-8", path);
    }
    rst_free(NULL, text);
    rst_bytes_free(file);
    return ok;
}
