// A Dear ImGui context that rastrum draws into pixels of its own.
#ifndef TESTS_IMGUI_INTERFACE_HPP
#define TESTS_IMGUI_INTERFACE_HPP

#include <rastrum/imgui_impl_rastrum.hpp>
#include <vector>

extern "C" {
#include "check.h"
}

struct interface {
    int width, height;
    std::vector<rst_color> pixels;
    rst_context *context = rst_context_create(nullptr, nullptr);

    interface(int across, int down, float scale = 1)
        : width(across), height(down),
          pixels(static_cast<size_t>(across) * static_cast<size_t>(down))
    {
        ImGui::CreateContext();
        ImGuiIO &io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize =
            ImVec2(static_cast<float>(width) / scale, static_cast<float>(height) / scale);
        io.DisplayFramebufferScale = ImVec2(scale, scale);
        ImGui_ImplRastrum_Init();
    }

    ~interface()
    {
        ImGui_ImplRastrum_Shutdown();
        ImGui::DestroyContext();
        rst_context_destroy(context);
    }

    template <class Widgets> void frame(rst_color clear, Widgets widgets)
    {
        assert_true(ImGui_ImplRastrum_NewFrame());
        ImGui::NewFrame();
        widgets();
        ImGui::Render();
        rst_pass_desc pass = {};
        pass.color = {pixels.data(), width, height, 0, RST_RGBA8};
        pass.clear = clear;
        rst_begin(context, &pass);
        assert_true(ImGui_ImplRastrum_RenderDrawData(ImGui::GetDrawData(), context));
        rst_error error;
        if (!rst_end(context, &error)) fail_msg("%s", error.message);
    }

    rst_color at(int x, int y) const
    {
        return pixels.data()[y * width + x];
    }
};

inline void click(float x, float y)
{
    rst_event event = {};
    event.position = {x, y};
    event.buttons = RST_BUTTON_LEFT;
    for (const rst_event_type type : {RST_EVENT_BUTTON_DOWN, RST_EVENT_BUTTON_UP}) {
        event.type = type;
        ImGui_ImplRastrum_ProcessEvent(event);
    }
}

#endif
