// The demo's widgets must look as they do on llvmpipe.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <algorithm>
#include <cstdlib>

#include "interface.hpp"

enum { WIDTH = 1280, HEIGHT = 1400 };
enum { GL_RGBA16 = 0x805B };

static const char *const SOURCES[] = {
    "#version 300 es\n"
    "layout(location = 0) in vec2 position; layout(location = 1) in vec2 a_uv;\n"
    "layout(location = 2) in vec4 a_color;\n"
    "uniform vec2 size; out vec2 uv; out vec4 color;\n"
    "void main() { uv = a_uv, color = a_color; gl_Position = vec4(2. * position / size - 1., 0, "
    "1); }",
    "#version 300 es\n"
    "precision highp float; uniform highp sampler2D atlas; in vec2 uv; in vec4 color; out vec4 o;\n"
    "void main() { o = color * texture(atlas, uv); }"};

static int open_llvmpipe(void **)
{
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    assert_true(eglInitialize(display, nullptr, nullptr));
    assert_true(eglMakeCurrent(display, nullptr, nullptr,
                               eglCreateContext(display, nullptr, nullptr, version)));
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &SOURCES[i], nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "size"), WIDTH, HEIGHT);

    GLuint framebuffer, target;
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glViewport(0, 0, WIDTH, HEIGHT);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    for (GLuint location = 0; location < 3; location++)
        glEnableVertexAttribArray(location);
    return 0;
}

static void upload_atlas()
{
    ImFontAtlas *fonts = ImGui::GetIO().Fonts;
#ifdef IMGUI_HAS_TEXTURES
    const unsigned char *texels = fonts->TexData->Pixels;
    const int width = fonts->TexData->Width, height = fonts->TexData->Height;
#else
    unsigned char *texels;
    int width, height;
    fonts->GetTexDataAsRGBA32(&texels, &width, &height);
#endif
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

// Row 0 is the top one.
static std::vector<rst_color> draw_on_llvmpipe(const ImDrawData &data, GLenum format)
{
    glRenderbufferStorage(GL_RENDERBUFFER, format, WIDTH, HEIGHT);
    upload_atlas();
    glDisable(GL_SCISSOR_TEST);
    glClearColor(0, 0.4f, 0.6f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    for (int i = 0; i < data.CmdListsCount; i++) {
        const ImDrawList &list = *data.CmdLists[i];
        for (const ImDrawCmd &command : list.CmdBuffer) {
            const ImDrawVert *first = list.VtxBuffer.Data + command.VtxOffset;
            glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof *first, &first->pos);
            glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, sizeof *first, &first->uv);
            glVertexAttribPointer(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof *first, &first->col);
            const int left = int(command.ClipRect.x), top = int(command.ClipRect.y);
            glScissor(left, top, std::max(0, int(command.ClipRect.z) - left),
                      std::max(0, int(command.ClipRect.w) - top));
            glDrawElements(GL_TRIANGLES, GLsizei(command.ElemCount),
                           sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                           list.IdxBuffer.Data + command.IdxOffset);
        }
    }
    std::vector<rst_color> pixels(size_t(WIDTH) * HEIGHT);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return pixels;
}

static void show_widgets()
{
    ImGui::SetNextWindowPos(ImVec2(20, 20));
    ImGui::SetNextWindowSize(ImVec2(600, HEIGHT - 40));
    ImGui::Begin("Widgets");
    static float color[] = {0.9f, 0.4f, 0.1f, 0.6f};
    static const float curve[] = {0.2f, 0.9f, 0.4f, 0.5f, 0.1f, 0.8f};
    ImGui::ColorPicker4("Square", color, ImGuiColorEditFlags_AlphaBar);
    ImGui::ColorPicker4("Wheel", color, ImGuiColorEditFlags_PickerHueWheel);
    ImGui::PlotLines("Lines", curve, 6, 0, nullptr, 0, 1, ImVec2(0, 60));
    ImGui::PlotHistogram("Bars", curve, 6, 0, nullptr, 0, 1, ImVec2(0, 60));
    ImGui::ShowStyleEditor();
    ImGui::End();
    ImGui::ShowDemoWindow();
}

static void assert_matches(float rounding, GLenum format)
{
    interface ui(WIDTH, HEIGHT);
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowRounding = style.FrameRounding = style.GrabRounding = rounding;
    for (int frame = 0; frame < 3; frame++)
        ui.frame(rst_color{0, 102, 153, 255}, show_widgets);
    assert_true(ImGui::GetDrawData()->TotalVtxCount > 2000);
    const std::vector<rst_color> expected = draw_on_llvmpipe(*ImGui::GetDrawData(), format);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const rst_color a = ui.pixels.data()[i], b = expected.data()[i];
        const int apart =
            std::max({abs(a.r - b.r), abs(a.g - b.g), abs(a.b - b.b), abs(a.a - b.a)});
        if (apart > 2) fail_msg("%d levels apart at %d, %d", apart, i % WIDTH, i / WIDTH);
    }
}

static void the_demo_matches_within_two_levels(void **)
{
    assert_matches(0, GL_RGBA8);
}

// Rounded corners stack up to three faint layers, over which llvmpipe's own picture in 8 bits
// strays two levels from that in 16.
static void a_rounded_style_matches_a_finer_target(void **)
{
    assert_matches(7, GL_RGBA16);
}

int main()
{
    const CMUnitTest tests[] = {cmocka_unit_test(the_demo_matches_within_two_levels),
                                cmocka_unit_test(a_rounded_style_matches_a_finer_target)};
    return cmocka_run_group_tests(tests, open_llvmpipe, nullptr);
}
