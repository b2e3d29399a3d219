#include "statement.h"

// A backslash in a comment is usually the end of a Windows path.
static bool is_continued(rsti_text line)
{
    const char *end = line.end;
    while (end > line.at && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return end > line.at && end[-1] == '\\' && !memchr(line.at, '#', rsti_length(line));
}

rsti_text rsti_obj_next_statement(rsti_text *text)
{
    rsti_text line = rsti_next_line(text);
    const char *start = line.at;
    while (is_continued(line))
        line = rsti_next_line(text);
    return (rsti_text){start, line.end};
}

statement_walk rsti_obj_walk(const obj_file *file, rsti_text text)
{
    const char *tidy_end = text.end;
    while (tidy_end > text.at && tidy_end[-1] != '\n')
        tidy_end--;
    const rst_context *context = file->loader->options.context;
    const rst_isa isa = context ? rst_context_describe(context)->isa : rst_isa_widest();
    return (statement_walk){text, tidy_end, rsti_obj_line_counters[isa - RST_ISA_BASELINE]};
}

void rsti_obj_skip_lines(statement_walk *walk, unsigned wanted, size_t *counts)
{
    enum { WAIT = 16 };
    if (walk->wait-- > 0) return;
    walk->wait = WAIT;
    const rsti_text rest = {walk->text.at - 1, walk->text.end};
    const char *reached = *rest.at == '\n' ? walk->counter->count(rest, wanted, counts) : rest.at;
    if (reached == rest.at) return;
    // What is left of the last line that was counted.
    walk->text.at = reached;
    rsti_obj_next_statement(&walk->text);
}
