// What a batch's task says about its model.
#include "batch.h"
#include "escape.h"
#include "text.h"

static void keep_notice(void *user, severity level, const char *message)
{
    batch_task *task = user;
    text_list_add(&task->notices[level], message);
    must_be_complete(&task->notices[level]);
    if (!task->line->quiet)
        write_diagnostic(task->diagnostics, task->line->program, task->name, severity_name(level),
                         message);
}

model_request task_request(batch_task *task, const char *root, import_limits limits)
{
    return (model_request){task->name, root, task->context, limits, {keep_notice, task}};
}

void task_start_json(const batch_task *task, const char *status)
{
    fputs("{\"model\":", task->results);
    print_json_string(task->results, task->name);
    print_json_field(task->results, "status", status);
}

void task_end_json(const batch_task *task, const char *message)
{
    const text_list *notes = &task->notices[SEVERITY_NOTE];
    const text_list *warnings = &task->notices[SEVERITY_WARNING];
    if (message) print_json_field(task->results, "message", message);
    if (notes->count > 0) print_json_list(task->results, "notes", notes->items, notes->count);
    print_json_list(task->results, "warnings", warnings->items, warnings->count);
    fputs("}\n", task->results);
}

void task_fail_model(batch_task *task, int status, const char *message, bool json)
{
    task_fail(task, status, task->name, message);
    if (!json) return;
    task_start_json(task, "error");
    task_end_json(task, message);
}
