/// A Dear ImGui back end, for version 1.86 and later. This one file is all of it. It comes with
/// rastrum::image and rastrum::sdl, and is compiled with your copy of Dear ImGui.
///
///     ImGui::CreateContext();
///     ImGui_ImplRastrum_Init();
///     // For each frame:
///     ImGui::GetIO().DisplaySize = ImVec2(image.width, image.height);
///     ImGui_ImplRastrum_NewFrame();
///     ImGui::NewFrame();
///     ...
///     ImGui::Render();
///     rst_begin(context, &pass);
///     ImGui_ImplRastrum_RenderDrawData(ImGui::GetDrawData(), context);
///     rst_end(context, &error);
#ifndef RASTRUM_IMGUI_IMPL_RASTRUM_HPP
#define RASTRUM_IMGUI_IMPL_RASTRUM_HPP

#include <imgui.h>
#include <rastrum/rastrum.h>
#include <rastrum/window.h>

/// For ImGui::Image. The texture is premultiplied, as rastrum's are by default, and may be one that
/// an earlier pass drew to.
inline ImTextureID ImGui_ImplRastrum_TextureID(rst_texture *texture)
{
    return (ImTextureID)(uintptr_t)texture; // NOLINT(performance-no-int-to-ptr)
}

namespace rst_imgui_detail
{

struct backend {
    ImVector<ImDrawVert> premultiplied;
    // Before version 1.92, the one font atlas; before 1.87, the buttons since the last frame.
    rst_texture *atlas = nullptr;
    uint32_t held = 0, pressed = 0;
    bool has_buttons = false;
};

inline backend &current()
{
    IM_ASSERT(ImGui::GetIO().BackendRendererUserData && "Call ImGui_ImplRastrum_Init first");
    return *static_cast<backend *>(ImGui::GetIO().BackendRendererUserData);
}

inline rst_texture *texture_of(ImTextureID id)
{
    return (rst_texture *)(uintptr_t)id; // NOLINT(performance-no-int-to-ptr)
}

/// Dear ImGui's button number `index`, as rastrum's bit.
inline uint32_t button_bit(int index)
{
    return index == 0 ? RST_BUTTON_LEFT : index == 1 ? RST_BUTTON_RIGHT : RST_BUTTON_MIDDLE;
}

inline rst_texture *create_atlas(const rst_image &pixels, rst_error *error)
{
    rst_texture_desc desc = {};
    desc.image = pixels;
    desc.keep_straight = true;
    return rst_texture_create(&desc, error);
}

#ifdef IMGUI_HAS_TEXTURES
inline void destroy_atlas(ImTextureData *atlas)
{
    rst_texture_release(texture_of(atlas->GetTexID()));
    atlas->SetTexID(ImTextureID_Invalid);
    atlas->SetStatus(ImTextureStatus_Destroyed);
}

inline bool update_atlas(ImTextureData *atlas, rst_error *error)
{
    if (atlas->Status == ImTextureStatus_WantDestroy) destroy_atlas(atlas);
    if (atlas->Status != ImTextureStatus_WantCreate && atlas->Status != ImTextureStatus_WantUpdates)
        return true;
    if (atlas->Format != ImTextureFormat_RGBA32)
        return rst_fail(error, RST_ERROR_UNSUPPORTED, "TexDesiredFormat: only RGBA32 is drawn");
    const rst_image pixels = {atlas->Pixels, atlas->Width, atlas->Height, 0, RST_RGBA8_STRAIGHT};
    if (atlas->Status == ImTextureStatus_WantCreate) {
        rst_texture *texture = create_atlas(pixels, error);
        if (!texture) return false;
        atlas->SetTexID(ImGui_ImplRastrum_TextureID(texture));
    } else {
        const ImTextureRect &changed = atlas->UpdateRect;
        rst_texture_region corner = {};
        corner.x = changed.x, corner.y = changed.y;
        const rst_rect part = {changed.x, changed.y, changed.w, changed.h};
        if (!rst_texture_update(texture_of(atlas->GetTexID()), &corner,
                                rst_image_crop(pixels, part), error))
            return false;
    }
    atlas->SetStatus(ImTextureStatus_OK);
    return true;
}
#endif

inline bool samples_atlas(const ImDrawCmd &command)
{
#ifdef IMGUI_HAS_TEXTURES
    return command.TexRef._TexData != nullptr;
#else
    return texture_of(command.GetTexID()) == current().atlas;
#endif
}

/// The list's vertices, of which those that the command uses have premultiplied colours.
inline const ImDrawVert *premultiply(const ImDrawList &list, const ImDrawCmd &command)
{
    ImVector<ImDrawVert> &vertices = current().premultiplied;
    vertices.resize(list.VtxBuffer.Size);
    for (unsigned i = 0; i < command.ElemCount; i++) {
        const unsigned index = command.VtxOffset + list.IdxBuffer.Data[command.IdxOffset + i];
        ImDrawVert &vertex = vertices.Data[index] = list.VtxBuffer.Data[index];
        const ImVec4 tint = ImGui::ColorConvertU32ToFloat4(vertex.col);
        vertex.col = ImGui::ColorConvertFloat4ToU32(
            ImVec4(tint.x * tint.w, tint.y * tint.w, tint.z * tint.w, tint.w));
    }
    return vertices.Data;
}

inline rst_geometry geometry_of(const ImDrawList &list, const ImDrawCmd &command,
                                const rst_vertex_layout &layout)
{
    rst_geometry geometry = {};
    geometry.layout = &layout;
    geometry.vertices.data =
        samples_atlas(command) ? list.VtxBuffer.Data : premultiply(list, command);
    geometry.vertices.size = static_cast<size_t>(list.VtxBuffer.size_in_bytes());
    rst_bytes &indices = sizeof(ImDrawIdx) == 2 ? geometry.indices16 : geometry.indices;
    indices.data = list.IdxBuffer.Data + command.IdxOffset;
    indices.size = command.ElemCount * sizeof(ImDrawIdx);
    geometry.base_vertex = static_cast<int32_t>(command.VtxOffset);
    return geometry;
}

/// From Dear ImGui's units to whole pixels.
inline rst_point to_pixel(const ImDrawData &data, float x, float y)
{
    const auto whole = [](float value) {
        return static_cast<int32_t>(value > 0 ? value < 65536 ? value : 65536 : 0);
    };
    return {whole((x - data.DisplayPos.x) * data.FramebufferScale.x),
            whole((y - data.DisplayPos.y) * data.FramebufferScale.y)};
}

inline void record(const ImDrawData &data, rst_context *context)
{
    rst_vertex_layout layout = {};
    layout.stride = sizeof(ImDrawVert);
    layout.attributes[RST_POSITION] = {RST_FLOAT2, offsetof(ImDrawVert, pos)};
    layout.attributes[RST_TEXCOORD] = {RST_FLOAT2, offsetof(ImDrawVert, uv)};
    layout.attributes[RST_COLOR] = {RST_UNORM8X4, offsetof(ImDrawVert, col)};

    const ImVec2 low = data.DisplayPos;
    const ImVec2 high(low.x + data.DisplaySize.x, low.y + data.DisplaySize.y);
    rst_basic_effect effect = rst_basic_effect_default();
    effect.projection = rst_mat4_orthographic_off_center(low.x, high.x, high.y, low.y, -1, 1);
    effect.texture_enabled = effect.vertex_color_enabled = true;
    effect.sampler = RST_LINEAR_CLAMP;

    const rst_point size = to_pixel(data, high.x, high.y);
    rst_state state = {};
    state.depth = RST_DEPTH_NONE;
    state.cull = RST_CULL_NONE;
    state.scissor_enabled = true;
    state.viewport.width = size.x, state.viewport.height = size.y;

    for (int i = 0; size.x > 0 && size.y > 0 && i < data.CmdListsCount; i++) {
        const ImDrawList *list = data.CmdLists[i];
        for (const ImDrawCmd &command : list->CmdBuffer) {
            if (command.UserCallback) {
                // No state lasts from one draw to the next, so there is none to reset.
                // NOLINTNEXTLINE(performance-no-int-to-ptr)
                if (command.UserCallback != ImDrawCallback_ResetRenderState)
                    command.UserCallback(list, &command);
                continue;
            }
            const rst_point from = to_pixel(data, command.ClipRect.x, command.ClipRect.y);
            const rst_point to = to_pixel(data, command.ClipRect.z, command.ClipRect.w);
            if (command.ElemCount == 0 || to.x <= from.x || to.y <= from.y) continue;
            state.scissor = {from.x, from.y, to.x - from.x, to.y - from.y};
            state.blend = samples_atlas(command) ? RST_BLEND_STRAIGHT_ALPHA : RST_BLEND_ALPHA;
            effect.texture = texture_of(command.GetTexID());
            const rst_geometry geometry = geometry_of(*list, command, layout);
            rst_draw_basic(context, &effect, &geometry, &state);
        }
    }
}

} // namespace rst_imgui_detail

/// After ImGui::CreateContext.
inline void ImGui_ImplRastrum_Init()
{
    ImGuiIO &io = ImGui::GetIO();
    IM_ASSERT(!io.BackendRendererUserData && "This context has a renderer already");
    io.BackendRendererUserData = new rst_imgui_detail::backend;
    io.BackendRendererName = "imgui_impl_rastrum";
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
#ifdef IMGUI_HAS_TEXTURES
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
#endif
}

/// Before ImGui::DestroyContext.
inline void ImGui_ImplRastrum_Shutdown()
{
    rst_imgui_detail::backend &self = rst_imgui_detail::current();
    ImGuiIO &io = ImGui::GetIO();
#ifdef IMGUI_HAS_TEXTURES
    for (ImTextureData *atlas : ImGui::GetPlatformIO().Textures)
        if (atlas->RefCount == 1) rst_imgui_detail::destroy_atlas(atlas);
    io.BackendFlags &= ~ImGuiBackendFlags_RendererHasTextures;
#else
    io.Fonts->SetTexID(ImGui_ImplRastrum_TextureID(nullptr));
#endif
    rst_texture_release(self.atlas);
    delete &self;
    io.BackendRendererUserData = nullptr;
    io.BackendRendererName = nullptr;
    io.BackendFlags &= ~ImGuiBackendFlags_RendererHasVtxOffset;
}

/// Passes on the pointer and wheel of an rst_window, or of a test that makes up its events. For the
/// keyboard, use one of Dear ImGui's platform back ends in place of this.
inline void ImGui_ImplRastrum_ProcessEvent(const rst_event &event)
{
    ImGuiIO &io = ImGui::GetIO();
    const bool down = event.type == RST_EVENT_BUTTON_DOWN;
    const bool button = down || event.type == RST_EVENT_BUTTON_UP;
    const bool points = button || event.type == RST_EVENT_MOTION;
    const ImVec2 position(event.position.x / io.DisplayFramebufferScale.x,
                          event.position.y / io.DisplayFramebufferScale.y);
#if IMGUI_VERSION_NUM >= 18700
    if (points) io.AddMousePosEvent(position.x, position.y);
    for (int i = 0; button && i < 3; i++)
        if (event.buttons & rst_imgui_detail::button_bit(i)) io.AddMouseButtonEvent(i, down);
    if (event.type == RST_EVENT_WHEEL) io.AddMouseWheelEvent(-event.delta.x, event.delta.y);
#else
    rst_imgui_detail::backend &self = rst_imgui_detail::current();
    if (points) io.MousePos = position;
    if (button) self.held = down ? self.held | event.buttons : self.held & ~event.buttons;
    if (down) self.pressed |= event.buttons, self.has_buttons = true;
    if (event.type == RST_EVENT_WHEEL)
        io.MouseWheelH -= event.delta.x, io.MouseWheel += event.delta.y;
#endif
}

/// Before ImGui::NewFrame. False if the fonts' texture cannot be made. `error` may be null.
inline bool ImGui_ImplRastrum_NewFrame(rst_error *error = nullptr)
{
    rst_imgui_detail::backend &self = rst_imgui_detail::current();
    ImGuiIO &io = ImGui::GetIO();
    // A click that is over within one frame still lasts for that frame.
    for (int i = 0; self.has_buttons && i < 3; i++)
        io.MouseDown[i] = ((self.held | self.pressed) & rst_imgui_detail::button_bit(i)) != 0;
    self.pressed = 0;
#ifdef IMGUI_HAS_TEXTURES
    (void)error;
    return true;
#else
    if (self.atlas && io.Fonts->IsBuilt() && io.Fonts->TexID) return true;
    unsigned char *pixels;
    int width, height;
    io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
    rst_texture_release(self.atlas);
    self.atlas =
        rst_imgui_detail::create_atlas({pixels, width, height, 0, RST_RGBA8_STRAIGHT}, error);
    io.Fonts->SetTexID(ImGui_ImplRastrum_TextureID(self.atlas));
    return self.atlas != nullptr;
#endif
}

/// Records the interface in the context's open pass, over whatever that has drawn so far. False if
/// the fonts' texture cannot be made; rst_end reports a bad draw. `error` may be null.
inline bool ImGui_ImplRastrum_RenderDrawData(const ImDrawData *data, rst_context *context,
                                             rst_error *error = nullptr)
{
#ifdef IMGUI_HAS_TEXTURES
    for (int i = 0; data->Textures && i < data->Textures->Size; i++)
        if (!rst_imgui_detail::update_atlas((*data->Textures)[i], error)) return false;
#else
    (void)error;
#endif
    rst_imgui_detail::record(*data, context);
    return true;
}

#endif
