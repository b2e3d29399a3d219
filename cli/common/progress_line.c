#include "progress_line.h"

#include "io/file/path.h"
#include "options/options.h"

#define ERASE_LINE "\r\033[K"

void progress_line_show(progress_line *line, const char *path, const char *activity, float done)
{
    if (!line->enabled || (!activity && line->steps == 1)) return;
    char count[48] = "", stage[32] = "", text[80];
    if (line->steps > 1) snprintf(count, sizeof count, "[%zu/%zu] ", line->steps_done, line->steps);
    if (activity) snprintf(stage, sizeof stage, ": %.20s %d%%", activity, (int)(done * 100));
    // A line that wrapped could not be erased.
    snprintf(text, sizeof text, "%.20s%.32s%.27s", count, rsti_base_name(path), stage);
    make_printable(text);
    fprintf(stderr, ERASE_LINE "%s", text);
    line->showing = true;
}

void progress_line_erase(progress_line *line)
{
    if (line->showing) fputs(ERASE_LINE, stderr);
    line->showing = false;
}
