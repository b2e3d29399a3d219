// rastrum-shader as a command: its errors, and the files that it reads and writes.
#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TEXT_SIZE = 1 << 16 };

static char messages[TEXT_SIZE];

static void write_bytes(const char *path, const char *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

static char *read_text(const char *path, char *text)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, TEXT_SIZE - 1, file)] = 0;
    fclose(file);
    return text;
}

// Returns the exit status.
static int translate(const char *arguments)
{
    char command[1024];
    snprintf(command, sizeof command, "rm -rf out && '%s' %s >messages 2>&1", TRANSLATOR,
             arguments);
    const int status = system(command);
    read_text("messages", messages);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void faults_give_their_file_line_and_cause_and_no_output(void **state)
{
    (void)state;
#define V330 "#version 330\n"
#define PLAIN V330 "out vec4 c;\nvoid main() { c = vec4(1); }"
    static const struct {
        const char *vertex, *fragment, *place, *cause;
    } faults[] = {
        {NULL, V330 "void main() {\n float x = 1\n}", "a.frag:4: ", "syntax error"},
        {NULL, V330 "/* two\nlines */\nvoid main() { nothing = 1; }", "a.frag:4: ", "nothing"},
        {NULL, "varying vec2 uv;\n\nvoid main() { gl_FragColor = uv; }", "a.frag:3: ", "convert"},
        {NULL, V330 "void main() {\n int x = 2 \xE2\x88\x92 1; }",
         "a.frag:3: ", "only in comments"},
        {NULL, "", "a.frag:1: ", "entry point"},
        {NULL, V330 "\n#error stop here\n", "a.frag:3: ", "stop here"},
        {NULL, V330 "\nvoid f();\nvoid main() { f(); }", "a.frag:3: ", "definition"},
        {NULL, V330 "\nvoid f() { f(); }\nvoid main() { f(); }", "a.frag:3: ", "Recursion"},
        {NULL, V330 "#pragma rastrum(upside)\nvoid main() {}", "a.frag:2: ", "upside_down"},
        {NULL, "#version 400\nout vec4 c;\nuniform double d;\nvoid main() { c = vec4(d); }",
         "a.frag:3: ", "32 bits"},
        {NULL,
         "#version 400\nuniform sampler2D s;\nout vec4 c;\nvoid main() {\n"
         "c = textureGather(s, vec2(0)); }",
         "a.frag:5: ", "ImageGather"},
        {NULL, V330 "out vec4 c;\nvoid main() { c = noise4(1.0); }", "a.frag:3: ", "noise4"},
        {NULL, V330 "\nuniform sampler2DMS s;\nvoid main() {}", "a.frag:3: ", "multisampled"},
        {NULL, V330 "out vec4 c;\nvoid main() {\nc = vec4(gl_PrimitiveID); }",
         "a.frag:4: ", "gl_PrimitiveID"},
        {NULL, V330 "layout(location = 4) out vec4 c;\nvoid main() { c = vec4(1); }",
         "a.frag:2: ", "4 colour targets"},
        {NULL, V330 "uniform sampler2D s[33];\nvoid main() {}", "a.frag:2: ", "32 texture slots"},
        {NULL, V330 "uniform vec4 v[4097];\nvoid main() {}", "a.frag:2: ", "65536 bytes"},
        {NULL, V330 "out vec4 c;\nin vec3 normal;\nvoid main() { c = normal.xyzz; }",
         "a.frag:3: ", "needs a vertex shader"},
        {NULL,
         "#version 400\nuniform sampler2D s[2];\nin vec2 uv;\nout vec4 c;\nvoid main() {\n"
         "c = texture(s[int(uv.x)], uv); }",
         "a.frag:6: ", "array of samplers"},
        {V330 "\nin vec4 thing;\nvoid main() { gl_Position = thing; }", PLAIN,
         "a.vert:3: ", "'thing' matches no attribute"},
        {V330 "in vec4 position;\nlayout(location = 0) in vec4 other;\n"
              "void main() { gl_Position = position + other; }",
         PLAIN, "a.vert:3: ", "both rst_semantic 0"},
        {V330 "void main() {}", V330 "in vec4 v;\nout vec4 c;\nvoid main() { c = v; }",
         "a.frag:2: ", "no output 'v'"},
        {V330 "out vec3 v;\nvoid main() {}", V330 "in vec4 v;\nvoid main() {}",
         "a.frag:2: ", "another type"},
        {V330 "uniform int u;\nvoid main() {}", V330 "\nuniform float u;\nvoid main() {}",
         "a.frag:3: ", "another type"},
        {V330 "out mat4 m[5];\nvoid main() {}",
         V330 "in mat4 m[5];\nout vec4 c;\n"
              "void main() { c = m[0] * m[1] * m[2] * m[3] * m[4][0]; }",
         "a.frag:2: ", "more than 64"},
        {V330 "void main() {}", PLAIN, "a.vert:", "gl_Position is never set"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        write_text("a.frag", faults[i].fragment);
        if (faults[i].vertex) write_text("a.vert", faults[i].vertex);
        const int status = translate(faults[i].vertex ? "a.vert a.frag -o out" : "a.frag -o out");
        assert_contains(messages, faults[i].place);
        assert_contains(messages, faults[i].cause);
        assert_int_equal(status, 1);
        assert_int_not_equal(access("out", F_OK), 0);
    }
}

static void a_shader_that_doubles_with_each_function_is_refused(void **state)
{
    (void)state;
    char text[4096] = "#version 330\nout vec4 c;\nvoid f0() { c = sin(c); }\n";
    for (int i = 1; i <= 40; i++)
        sprintf(text + strlen(text), "void f%d() { f%d(); f%d(); }\n", i, i - 1, i - 1);
    sprintf(text + strlen(text), "void main() { c = gl_FragCoord; f40(); }\n");
    write_text("a.frag", text);
    assert_int_equal(translate("a.frag -o out"), 1);
    assert_contains(messages, "too large");
}

static void valid_shaders_that_trip_glslang_are_taken(void **state)
{
    (void)state;
    static char long_sum[TEXT_SIZE] = "varying vec2 v;\nvoid main() { gl_FragColor.x = v.x";
    size_t length = strlen(long_sum);
    for (; length < TEXT_SIZE - 8; length += 4)
        memcpy(long_sum + length, "+v.y", 5);
    memcpy(long_sum + length, "; }", 4);
    const char *const shaders[] = {
        long_sum,
        "#version 300 es\nuniform int i;\nout mediump vec4 c;\nvoid main() { c[i] = 1.0; }",
        "#version 330\nout vec4 c;\nfloat noise2(vec2 p) { return p.x; }\n"
        "float noise3(vec3 p) { float shared = p.z; return shared; }\n"
        "void main() { c = vec4(noise2(gl_FragCoord.xy) + noise3(gl_FragCoord.xyz)); }",
        "#version 300 es\nlayout(binding = 3) uniform sampler2D s;\nvoid main() {}",
    };
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        write_text("a.frag", shaders[i]);
        assert_int_equal(translate("a.frag -o out"), 0);
    }
    assert_contains(read_text("out/a.h", messages), "a_slot_s = 3");
}

static void a_long_constant_array_may_be_indexed_in_many_places(void **state)
{
    (void)state;
    static char text[TEXT_SIZE] = "#version 330\nout vec4 c;\nconst int font[] = int[](0";
    char *end = text + strlen(text);
    for (int i = 1; i < 2048; i++)
        end += sprintf(end, ", %d", i % 251);
    end += sprintf(end, ");\nvoid main() {\n");
    for (int i = 0; i < 40; i++)
        end += sprintf(end, "c += font[int(gl_FragCoord.x) + %d];\n", i);
    sprintf(end, "}\n");
    write_text("a.frag", text);
    assert_int_equal(translate("a.frag -o out"), 0);
}

static void blocks_of_two_stages_may_share_an_instance_name(void **state)
{
    (void)state;
    write_text("a.vert", "#version 330\nuniform Place { vec4 v; } ubo;\n"
                         "void main() { gl_Position = ubo.v; }");
    write_text("a.frag", "#version 330\nuniform Paint { vec4 v; } ubo;\nout vec4 c;\n"
                         "void main() { c = ubo.v; }");
    assert_int_equal(translate("a.vert a.frag -o out"), 0);
    assert_contains(read_text("out/a.h", messages), "a_Place ubo;\n    a_Paint ubo_;");
}

static void files_as_editors_save_them_give_the_same_c(void **state)
{
    (void)state;
    static char clean[TEXT_SIZE], other[TEXT_SIZE];
#define SHADER(end)                                                                          \
    "#version 300 es" end "#define HALF \\" end "0.5" end "out highp vec4 c; // caf\xE9" end \
    "void main() { c = vec4(HALF); } // no line end"
    write_text("a.frag", SHADER("\n"));
    assert_int_equal(translate("a.frag -o out/of/sight"), 0);
    assert_contains(read_text("out/of/sight/a.c", clean), "0.5f");

    static const char *const variants[] = {SHADER("\r\n"), SHADER("\r"),
                                           "\xEF\xBB\xBF" SHADER("\r\n"),
                                           "// A licence\n\n" SHADER("\n"), SHADER("\n\xC2\xA0")};
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        write_text("a.frag", variants[i]);
        assert_int_equal(translate("-o out a.frag"), 0);
        assert_string_equal(read_text("out/a.c", other), clean);
    }

    char wide[512] = "\xFF\xFE";
    for (size_t i = 0; variants[0][i]; i++)
        wide[2 + 2 * i] = variants[0][i];
    write_bytes("a.frag", wide, 2 + 2 * strlen(variants[0]));
    assert_int_equal(translate("--output=out a.frag"), 0);
    assert_string_equal(read_text("out/a.c", other), clean);
}

static void any_file_name_gives_a_name_that_c_takes(void **state)
{
    (void)state;
    static char header[TEXT_SIZE];
    write_text("2d-glow.frag", "void main() {}");
    assert_int_equal(translate("2d-glow.frag -o out"), 0);
    assert_contains(read_text("out/2d-glow.h", header), "const rst_shader shader_2d_glow;");
    assert_int_equal(translate("2d-glow.frag -o out --name default"), 0);
    assert_contains(read_text("out/default.h", header), "const rst_shader default_shader;");
}

static void bad_usage_is_explained_and_loses_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "fragment shader is needed"},
        {"missing.frag", "cannot read missing.frag"},
        {"mine.c", ".vert or .frag"},
        {"mine.frag mine.frag", "same stage"},
        {"mine.frag -o", "needs a value"},
        {"mine.frag --fast", "unknown option --fast"},
        {"mine.frag -o mine.c/out", "cannot write"},
        {"mine.frag --name math", "would hide the C library's header"},
        {"mine.frag", "did not make it"},
    };
    write_text("mine.frag", "void main() {}");
    write_text("mine.c", "int main;");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(translate(cases[i][0]), 2);
        assert_contains(messages, cases[i][1]);
    }
    assert_string_equal(read_text("mine.c", messages), "int main;");
    assert_int_not_equal(access("mine.h", F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_give_their_file_line_and_cause_and_no_output),
        cmocka_unit_test(a_shader_that_doubles_with_each_function_is_refused),
        cmocka_unit_test(valid_shaders_that_trip_glslang_are_taken),
        cmocka_unit_test(a_long_constant_array_may_be_indexed_in_many_places),
        cmocka_unit_test(blocks_of_two_stages_may_share_an_instance_name),
        cmocka_unit_test(files_as_editors_save_them_give_the_same_c),
        cmocka_unit_test(any_file_name_gives_a_name_that_c_takes),
        cmocka_unit_test(bad_usage_is_explained_and_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
