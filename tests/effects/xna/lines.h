// Reading a text file line by line.
#ifndef XNA_LINES_H
#define XNA_LINES_H

#include <rastrum/error.h>

// May change `line`, which is trimmed.
typedef bool line_handler(void *user, char *line, rst_error *error);

// Stops at the first line that the handler refuses, and puts "path:number: " before its message.
bool read_lines(const char *path, line_handler *handler, void *user, rst_error *error);

// Cuts white space off both ends, in place.
char *trimmed(char *text);

#endif
