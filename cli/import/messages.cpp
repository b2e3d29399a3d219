#include "messages.h"

namespace
{

FILE *records;

} // namespace

void report_to(FILE *stream)
{
    records = stream;
}

void tell(report_kind kind, const char *text, int detail)
{
    const bool is_message = kind == REPORT_NOTICE || kind == REPORT_ERROR;
    if (records)
        fprintf(records, "%c%c", kind, detail);
    else if (!is_message)
        return;
    else if (kind == REPORT_NOTICE)
        fputs("warning: ", stderr);
    FILE *stream = records ? records : stderr;
    for (; *text; text++)
        fputc(is_message && static_cast<unsigned char>(*text) < ' ' ? ' ' : *text, stream);
    fputc(records ? '\0' : '\n', stream);
    fflush(stream);
}
