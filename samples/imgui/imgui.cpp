// Dear ImGui's demo window: in a window of its own, or without a display in a PNG.
#include <cstdio>
#include <cstring>
#include <rastrum/image_file.h>
#include <rastrum/imgui_impl_rastrum.hpp>

static bool draw_frame(rst_context *context, rst_image image, float scale, rst_error *error)
{
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize =
        ImVec2(static_cast<float>(image.width) / scale, static_cast<float>(image.height) / scale);
    io.DisplayFramebufferScale = ImVec2(scale, scale);
    if (!ImGui_ImplRastrum_NewFrame(error)) return false;
    ImGui::NewFrame();
    ImGui::ShowDemoWindow();
    ImGui::Render();

    rst_pass_desc pass = {};
    pass.color = image;
    pass.clear = RST_SLATE_GRAY;
    rst_begin(context, &pass);
    return ImGui_ImplRastrum_RenderDrawData(ImGui::GetDrawData(), context, error) &&
           rst_end(context, error);
}

static bool write_still(rst_context *context, const char *path, rst_error *error)
{
    const rst_image image = rst_image_create(1280, 720, RST_RGBA8, error);
    bool ok = image.pixels != nullptr;
    // Dear ImGui sizes its windows by what they held in the frames before.
    for (int frame = 0; ok && frame < 3; frame++)
        ok = draw_frame(context, image, 1, error);
    ok = ok && rst_png_write(path, image, error);
    rst_image_destroy(image);
    return ok;
}

static bool run_window(rst_context *context, rst_error *error)
{
    const rst_window_desc desc = {"Dear ImGui on rastrum", 1280, 720};
    rst_window *window = rst_window_create(&desc, error);
    bool ok = window != nullptr, open = true;
    for (double before = -1.0 / 60; ok && open;) {
        for (rst_event event; rst_window_poll(window, &event);) {
            ImGui_ImplRastrum_ProcessEvent(event);
            if (event.type == RST_EVENT_CLOSE) open = false;
        }
        const double now = rst_window_time(window);
        ImGui::GetIO().DeltaTime = static_cast<float>(now - before);
        before = now;
        const rst_image image = rst_window_image(window, error);
        ok = image.pixels && draw_frame(context, image, rst_window_scale(window), error) &&
             rst_window_present(window, error);
        rst_window_wait_frame(window);
    }
    rst_window_destroy(window);
    return ok;
}

int main(int argc, char **argv)
{
    const bool still = argc == 3 && std::strcmp(argv[1], "--png") == 0;
    if (argc > 1 && !still) {
        std::fputs("usage: sample-imgui [--png FILE]\n", stderr);
        return 2;
    }
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplRastrum_Init();

    rst_error error;
    rst_context *context = rst_context_create(nullptr, &error);
    const bool ok =
        context && (still ? write_still(context, argv[2], &error) : run_window(context, &error));
    if (!ok) std::fprintf(stderr, "sample-imgui: error: %s\n", error.message);

    rst_context_destroy(context);
    ImGui_ImplRastrum_Shutdown();
    ImGui::DestroyContext();
    return ok ? 0 : 2;
}
