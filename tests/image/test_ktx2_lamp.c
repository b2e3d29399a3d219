// The textures of Khronos's StainedGlassLamp. files/README.md says where the checksums come from.
#include "samples.h"

#include <stdio.h>
#include <unistd.h>

static void every_level_equals_the_official_transcoder(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        uint32_t checksum;
    } textures[] = {
        {"base_basecolor", 0xF2BBAFDF},
        {"base_emissive", 0x03584C25},
        {"base_normal", 0x2EFD714E},
        {"base_occlusion-rough-metal", 0x5AEAF739},
        {"bulbs_occlusion-rough-metal", 0x60D13681},
        {"glass_basecolor-alpha", 0xD722219A},
        {"glass_emissive", 0x76AA88CF},
        {"glass_normal", 0x883A0023},
        {"glass_occlusion-rough-metal_transmission", 0x2B2E860F},
        {"glass_transmission-clearcoat", 0x5C755FCC},
        {"grill_basecolor-alpha", 0x40BF8F8C},
        {"grill_emissive", 0x49522125},
        {"grill_normal", 0xEADB14B2},
        {"grill_occlusion-rough-metal", 0x13B5CE8B},
        {"hardware_basecolor", 0xB520B8D8},
        {"hardware_emissive", 0x32974305},
        {"hardware_normal", 0xC377A5B7},
        {"hardware_occlusion-rough-metal", 0xADAA92B0},
        {"steel_occlusion-rough-metal", 0x66B54696},
    };
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/ktx2/StainedGlassLamp_%s.ktx2", PUBLIC_DATA_DIR,
                 textures[i].name);
        if (checksum_of_texture(path) != textures[i].checksum) fail_msg("%s differs", path);
    }
}

int main(void)
{
    if (access(PUBLIC_DATA_DIR "/ktx2", F_OK) != 0) {
        puts("skipped: no KTX2 textures in " PUBLIC_DATA_DIR);
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_equals_the_official_transcoder)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
