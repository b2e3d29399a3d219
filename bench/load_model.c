// Loads a model once, and prints the milliseconds that it took.
#define _POSIX_C_SOURCE 200809L
#include <rastrum/image_file.h>
#include <rastrum/model.h>

#ifdef HAS_ASSIMP
#include <assimp/cimport.h>
#endif

#include <stdio.h>
#include <string.h>
#include <time.h>

// Nothing is freed, so that only loading is timed. assimp does no post-processing.
static bool load(const char *reader, const char *path)
{
    if (strcmp(reader, "read") == 0) return rst_file_read(path, NULL).data != NULL;
#ifdef HAS_ASSIMP
    if (strcmp(reader, "assimp") == 0) return aiImportFile(path, 0) != NULL;
#endif
    return strcmp(reader, "rastrum") == 0 &&
           rst_model_load(path, &(rst_model_options){.context = rst_context_create(NULL, NULL)},
                          NULL);
}

int main(int count, char **words)
{
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    if (count != 3 || !load(words[1], words[2])) {
        fputs("cannot load; usage: rastrum-bench-load rastrum|assimp|read FILE\n", stderr);
        return 1;
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%.3f\n",
           (double)(end.tv_sec - start.tv_sec) * 1e3 + (double)(end.tv_nsec - start.tv_nsec) / 1e6);
    return 0;
}
