// check-xna and its format, on scenes of our own.
#include "check.h"

#include <rastrum/image_file.h>
#include <rastrum/rastrum.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static char output[8192];

// The folder goes by way of the environment, so that the shell never reads it as code.
static int run_on(const char *folder)
{
    assert_int_equal(setenv("PROGRAM", CHECK_XNA, 1) | setenv("FOLDER", folder, 1), 0);
    FILE *pipe = popen("\"$PROGRAM\" \"$FOLDER\" 2>&1", "r");
    assert_non_null(pipe);
    output[fread(output, 1, sizeof(output) - 1, pipe)] = '\0';
    const int status = pclose(pipe);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void write_text(const char *path, const char *text)
{
    assert_true(rst_file_write(path, (rst_bytes){text, strlen(text)}, NULL));
}

// The picture is a row of pixels, by their initials. The background is '.' and half grey 'h'.
static int run_scene(const char *scene, const char *picture, const char *limits)
{
    static const char initials[] = ".rgbwh";
    const rst_color colors[] = {RST_CORNFLOWER_BLUE, RST_RED, RST_LIME, RST_BLUE, RST_WHITE,
                                {128, 128, 128, 255}};
    rst_color pixels[8];
    const size_t width = strlen(picture);
    for (size_t i = 0; i < width; i++)
        pixels[i] = colors[strchr(initials, picture[i]) - initials];
    assert_true(rst_png_write("a.png", (rst_image){pixels, (int32_t)width, 1}, NULL));
    char text[2048];
    snprintf(text, sizeof(text),
             "\xEF\xBB\xBF# comment=1\r\n width = %zu \r\n\nno key\nheight=1\n%s", width, scene);
    write_text("a.scene", text);
    snprintf(text, sizeof(text), "scene\tmax_diff\tskip_rows\tskip_columns\r\na\t%s\r\n\r\n",
             limits);
    write_text("expected.tsv", text);
    return run_on(".");
}

#define RED_GREEN \
    "texturewidth=2\ntextureheight=1\ntexturepixel=255,0,0,255\ntexturepixel=0,255,0,255\n"
#define WHITE "texture=true\ntexturewidth=1\ntextureheight=1\ntexturepixel=255,255,255,255\n"
#define SPRITES "spritebatchmode=true\n" RED_GREEN
#define COVER(z, rest) \
    "vertex=-3,-3," z "," rest "\nvertex=-3,9," z "," rest "\nvertex=9,-3," z "," rest "\n"
#define LIT "vertexformat=PositionNormalTexture\n" COVER("0", "0,0,1,0,0")

static void keys_have_their_documented_effects(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"..", "profile=Reach"},
        {"rr", "vertexcolor=true\n" COVER("0.5", "255,0,0,255") COVER("0.6", "0,0,255,255")},
        {"ww", "vertexcolor=True\neffect=Unknown\ndepthbias=0.1\nslopescaledepthbias=1\n" COVER(
                   "0.5", "255,0,0,255")},
        {"ww", "primitive=TriangleStrip\nvertex=-3,-3,0,0,0,0,0\nvertex=-3,3,0,0,0,0,0\nvertex=-2,-"
               "3,0,0,0,0,0\nvertex=30,3,0,0,0,0,0"},
        {"www.", "primitive=LineStrip\nvertex=-1,1,0,0,0,0,0\nvertex=0,1,0,0,0,0,0\nvertex=0.5,1,0,"
                 "0,0,0,0"},
        {"hh", "vertexformat=PositionTexture\ntexture=true\ntexturefilter=Other\ntexturewidth="
               "2\ntextureheight=1\n"
               "texturepixel=1,1,1,255\ntexturepixel=255,255,255,255\n" COVER("0", "0.5,0")},
        {"bb", "lighting=true\nlight2enabled=true\nlight2diffuse=0,0,1\nlight0diffuse=1,0,0\n" LIT},
        {"gg", "lighting=true\nambientcolor=0,1,0\n" LIT},
        {"rr", "fogenabled=true\nfogcolor=1,0,0\nfogstart=1\nfogend=1\n" LIT},
        {"..", "effect=AlphaTestEffect\nalphafunction=LessEqual\nreferencealpha=254\n" WHITE LIT},
        {"ww", "effect=SkinnedEffect\nweightspervertex=1\nbone3translate=20,0,0\n" WHITE
               "vertexformat=PositionNormalTextureWeights\n" COVER("0", "0,1,0,0,0,71,1,3,1")},
        {"bb", "effect=EnvironmentMapEffect\nenvironmentmap=true\nenvironmentmapsize=3\n"
               "environmentmappixel=0,0,255,255\nfresnelfactor=0\n" WHITE LIT},
        {"rggrrg",
         SPRITES "spritedestrect=0,0,6,1\nspritesourcerect=0,0,6,1\nspritesampler=PointMirror"},
        {"rgrg",
         SPRITES "spritedestrect=0,0,4,1\nspritesourcerect=0,0,4,1\nspritesampler=LinearWrap"},
        {".gr.", SPRITES "spritedestrect=2,1,2,1\nspriteorigin=1,0\nspriterotation=3.1415927"},
        {"rg", SPRITES "spritedestrect=0,0,2,1\nspriteeffects=FlipVertically"},
        {"rg.", SPRITES "spritesortmode=BackToFront\nspritedraw=0,0,2,1,255,255,255,255,0.1,1\n"
                        "spritedraw=0,0,2,1,0,0,0,255,0.9"},
        {"bg",
         SPRITES "texture2=true\ntexture2width=1\ntexture2height=1\ntexture2pixel=0,0,255,255\n"
                 "spritesortmode=Texture\nspritedraw=5,0,2,1,255,255,255,255,0\n"
                 "spritedraw=0,0,1,1,255,255,255,255,0,1\nspritedraw=0,0,2,1,255,255,255,255,0,7"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (run_scene(rows[i][1], rows[i][0], "0\t-\t-") != 0) fail_msg("row %zu: %s", i, output);
        assert_contains(output, "1 passed, 0 failed\n");
    }
}

static void limits_decide_what_passes(void **state)
{
    (void)state;
    assert_int_equal(run_scene("clearcolor=255,0,0,253", "rr", "1\t-\t-"), 1);
    assert_contains(output, "differs by 2 at (0, 0)");
    assert_contains(output, "0 passed, 1 failed\n");
    assert_int_equal(run_scene("clearcolor=255,0,0,253", "rr", "2\t-\t-"), 0);
    assert_int_equal(run_scene("", ".r.", "0\t-\t1"), 0);
    assert_int_equal(run_scene("", ".r.", "0\t1\t2"), 1);
    assert_int_equal(run_scene("", ".r.", "0\t0\t-"), 0);
    assert_int_equal(run_scene("", "..", "none\t-\t-"), 2);
    assert_contains(output, "expected.tsv:2");
    assert_int_equal(run_on("absent"), 2);
    assert_contains(output, "absent/expected.tsv");
}

static void faults_in_a_scene_are_named(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"Width=2", "a.scene:6: unknown key \"Width\""},
        {"primitive=Points", "unknown name \"Points\""},
        {"fogstart=0,5", "too many numbers"},
        {"fogcolor=1,0", "too few numbers"},
        {"fogend=1m", "not a finite number"},
        {"clearcolor=0,0,256,0", "from 0 to 255"},
        {"vertex=0,0,0,0,0,0,0\nvertexformat=PositionTexture", "before the first vertex"},
        {WHITE "texturewidth=2", "is 2x1 but has 1 pixels"},
        {"effect=AlphaTestEffect\n" LIT, "texture is NULL"},
        {"width=3", "is 3x1 but its picture is 2x1"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(run_scene(rows[i][0], "..", "0\t-\t-"), 1);
        assert_contains(output, rows[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_have_their_documented_effects),
        cmocka_unit_test(limits_decide_what_passes),
        cmocka_unit_test(faults_in_a_scene_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
