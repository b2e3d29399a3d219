#include "interface.hpp"

static void fill(float left, float top, float right, float bottom, ImU32 color)
{
    ImGui::GetForegroundDrawList()->AddRectFilled(ImVec2(left, top), ImVec2(right, bottom), color);
}

static void straight_colours_blend_and_leave_the_picture_opaque(void **)
{
    interface ui(8, 8);
    ui.frame(RST_BLACK, [] { fill(2, 2, 6, 6, IM_COL32(255, 255, 0, 64)); });
    assert_color(ui.at(2, 2), rst_color{64, 64, 0, 255});
    assert_color(ui.at(1, 2), RST_BLACK);
    assert_color(ui.at(5, 6), RST_BLACK);
}

static void clip_rectangles_follow_the_display_scale(void **)
{
    interface ui(16, 16, 2);
    ui.frame(RST_BLACK, [] {
        ImGui::GetForegroundDrawList()->PushClipRect(ImVec2(1, 2), ImVec2(3, 7));
        fill(0, 0, 8, 8, IM_COL32_WHITE);
        ImGui::GetForegroundDrawList()->PopClipRect();
    });
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 16; x++)
            assert_color(ui.at(x, y), x >= 2 && x < 6 && y >= 4 && y < 14 ? RST_WHITE : RST_BLACK);
}

static void a_translucent_image_is_multiplied_by_its_alpha_once(void **)
{
    rst_color half_red = {128, 0, 0, 128};
    rst_texture_desc desc = {};
    desc.image = {&half_red, 1, 1, 0, RST_RGBA8};
    rst_texture *texture = rst_texture_create(&desc, nullptr);
    interface ui(8, 4);
    ui.frame(RST_BLUE, [=] {
        ImDrawList *list = ImGui::GetForegroundDrawList();
        list->AddImage(ImGui_ImplRastrum_TextureID(texture), ImVec2(0, 0), ImVec2(4, 4));
        list->AddImage(ImGui_ImplRastrum_TextureID(texture), ImVec2(4, 0), ImVec2(8, 4),
                       ImVec2(0, 0), ImVec2(1, 1), IM_COL32(255, 255, 255, 128));
    });
    assert_color(ui.at(1, 1), rst_color{128, 0, 127, 255});
    assert_color(ui.at(6, 1), rst_color{64, 0, 191, 255});
    rst_texture_release(texture);
}

static void a_list_may_have_more_vertices_than_its_indices_count(void **)
{
    interface ui(200, 100);
    ui.frame(RST_BLACK, [] {
        for (int y = 0; y < 100; y++)
            for (int x = 0; x < 200; x++)
                fill(float(x), float(y), float(x + 1), float(y + 1), IM_COL32(x, y, 7, 255));
    });
    for (int y = 0; y < 100; y++)
        for (int x = 0; x < 200; x++)
            assert_color(ui.at(x, y), rst_color{uint8_t(x), uint8_t(y), 7, 255});
}

static void a_click_within_one_frame_presses_a_button_once(void **)
{
    interface ui(200, 100);
    int presses = 0;
    const auto widgets = [&] {
        ImGui::SetNextWindowPos(ImVec2(0, 0));
        ImGui::Begin("Tool");
        presses += ImGui::Button("Press", ImVec2(100, 40));
        ImGui::End();
    };
    for (int frame = 0; frame < 9; frame++) {
        if (frame == 3) click(50, 45);
        ui.frame(RST_BLACK, widgets);
    }
    assert_int_equal(presses, 1);
}

static int count_ink(const interface &ui)
{
    int count = 0;
    for (const rst_color pixel : ui.pixels)
        count += pixel.r > 127;
    return count;
}

static void a_font_may_be_added_between_frames(void **)
{
    interface ui(200, 100);
    ImFont *font = ImGui::GetIO().Fonts->AddFontDefault();
    float size = 13;
    const auto text = [&] {
        ImGui::GetForegroundDrawList()->AddText(font, size, ImVec2(0, 0), IM_COL32_WHITE, "HELD");
    };
    ui.frame(RST_BLACK, text);
    const int small = count_ink(ui);
    ImFontConfig config;
    config.SizePixels = size = 39;
    config.OversampleH = config.OversampleV = 1;
    config.PixelSnapH = true;
    font = ImGui::GetIO().Fonts->AddFontDefault(&config);
    ui.frame(RST_BLACK, text);
    // The font is drawn in squares, so thrice the size is nine times the ink.
    assert_true(small > 40);
    assert_near(count_ink(ui), 9 * small, small);
}

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(straight_colours_blend_and_leave_the_picture_opaque),
        cmocka_unit_test(clip_rectangles_follow_the_display_scale),
        cmocka_unit_test(a_translucent_image_is_multiplied_by_its_alpha_once),
        cmocka_unit_test(a_list_may_have_more_vertices_than_its_indices_count),
        cmocka_unit_test(a_click_within_one_frame_presses_a_button_once),
        cmocka_unit_test(a_font_may_be_added_between_frames),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
