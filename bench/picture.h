// Keeps and checks the picture that a time is for.
#ifndef BENCH_PICTURE_H
#define BENCH_PICTURE_H

#include <rastrum/image.h>

/// Writes packed RGBA bytes as they are, still premultiplied.
bool picture_save(const char *path, rst_image picture, rst_error *error);

/// How closely the picture matches a saved one, over red, green and blue, in dB. Pictures that are
/// closer than 99, or equal, give 99.
bool picture_match(const char *path, rst_image picture, double *psnr, rst_error *error);

#endif
