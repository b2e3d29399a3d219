// The names of the files that `render` writes.
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "cli/common/shot.h"
#include "cli/common/text_list.h"

typedef enum output_kind { OUTPUT_COLOR, OUTPUT_DEPTH, OUTPUT_IDS, OUTPUT_KINDS } output_kind;

/// Each kind's option, which is also its key in JSON.
extern const char *const output_options[OUTPUT_KINDS];

typedef struct output_plan {
    const char *patterns[OUTPUT_KINDS]; ///< NULL: not wanted.
    view_list views;
    int32_t frames; ///< Of each view: at least 1.
} output_plan;

/// A new string, for free(). A model's images count through the frames of one view after another.
char *output_name(const output_plan *plan, output_kind kind, const char *model, int32_t image);

/// Exits unless each image of each of the line's models has a fit name of its own. Returns
/// their canonical paths, sorted.
text_list check_output_names(const output_plan *plan, const command_line *line);

#endif
