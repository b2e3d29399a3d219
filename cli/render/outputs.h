// The files that `render` writes: their names and formats.
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "stage/shot.h"
#include "stage/text_list.h"

#include <rastrum/image_file.h>

typedef enum output_kind {
    OUTPUT_COLOR,
    OUTPUT_DEPTH,
    OUTPUT_IDS,
    OUTPUT_NORMALS,
    OUTPUT_KINDS
} output_kind;

/// Each kind's option, which is also its key in JSON.
extern const char *const output_options[OUTPUT_KINDS];

/// A model's images count through its frames, then its views, then its variants.
typedef struct output_plan {
    const char *patterns[OUTPUT_KINDS]; ///< NULL: not wanted.
    const char *variant;                ///< As --variant gives it, or NULL.
    /// What {variant} stands for in each variant's names. NULL before the model is known.
    char *const *variant_labels;
    int32_t variant_count; ///< At least 1.
    view_list views;
    int32_t frames; ///< Of each view: at least 1.

    // Set by check_output_names.
    rst_image_format formats[OUTPUT_KINDS];
    bool animated; ///< The colour of all frames goes to one file.
} output_plan;

int32_t image_count(const output_plan *plan);
int32_t variant_of_image(const output_plan *plan, int32_t image);
const named_view *view_of_image(const output_plan *plan, int32_t image);

/// Whether the image completes a file of that kind. An animation is complete with its last frame.
bool completes_file(const output_plan *plan, output_kind kind, int32_t image);

/// Of one model.
int32_t file_count(const output_plan *plan);

/// For {variant}: the names of `count` variants from `first` on, made distinct and fit for a path.
text_list label_variants(const rst_scene *scene, int32_t first, int32_t count);

/// A new string, for free().
char *output_name(const output_plan *plan, output_kind kind, const char *model, int32_t image);

/// Those of all of a model's files, in the order of writing. `kinds` may be NULL; otherwise it
/// receives an array for free().
text_list output_names(const output_plan *plan, const char *model, output_kind **kinds);

/// Exits unless each file of each of the line's models has a fit name of its own. False if none
/// of them can exist already.
bool check_output_names(output_plan *plan, const command_line *line);

#endif
