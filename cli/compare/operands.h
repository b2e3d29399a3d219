// The files and folders that `compare` is given, and the arrangements of them that it refuses.
#ifndef CLI_OPERANDS_H
#define CLI_OPERANDS_H

#include "options/options.h"
#include "stage/text_list.h"

typedef struct compare_operands {
    const char *expected, *actual;
    const char *diff, *report; ///< May be NULL.
    bool folders;
} compare_operands;

/// Fills in all but `report`, and checks that too. Exits on a mistake.
void read_operands(compare_operands *operands, const command_line *line);

/// The relative paths of the images in either folder, once each and in byte order. Exits if there
/// is no PNG file.
text_list list_images(const compare_operands *operands, const command_line *line);

/// Whether `path` is one of the two inputs or lies inside one, even through links.
bool lies_among_inputs(const compare_operands *operands, const char *path);

#endif
