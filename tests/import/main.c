// usage: test-import [FOLDER], where FOLDER holds a rastrum-import built on another assimp.
#include "importing.h"

int main(int count, char **words)
{
    importer_folder = count > 1 ? words[1] : PROGRAM_FOLDER;
    return run_child_tests() + run_collada_tests() + run_fbx_tests() != 0;
}
