#include <rastrum/window.h>

#include <SDL.h>

#if defined(SDL_VIDEO_DRIVER_X11) && __has_include(<X11/Xlib.h>)
#define HAS_X11
#include <SDL_syswm.h>
#include <poll.h>
#endif

struct rst_window {
    SDL_Window *handle;
    SDL_Surface *canvas; // Drawn into instead, on displays whose format rastrum cannot write.
    char *dropped_path;
    float scale;
    uint64_t first_tick;
    double frame_due;
};

static bool sdl_failed(rst_error *error, const char *action)
{
    return rst_fail(error, RST_ERROR_IO, "cannot %s: %s", action, SDL_GetError());
}

static bool driver_is(const char *name)
{
    return SDL_strcmp(SDL_GetCurrentVideoDriver(), name) == 0;
}

static bool start_video(rst_error *error)
{
    // SDL's defaults suit full-screen games. A host's own hints take priority over these.
    static const char *const hints[][2] = {
        {SDL_HINT_NO_SIGNAL_HANDLERS, "1"},
        {SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1"},
        {SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0"},
        {SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1"},
        {"SDL_WINDOWS_DPI_SCALING", "1"},
    };
    for (size_t i = 0; i < SDL_arraysize(hints); i++)
        SDL_SetHintWithPriority(hints[i][0], hints[i][1], SDL_HINT_DEFAULT);
#ifdef SDL_VIDEO_DRIVER_WAYLAND
    // Where Wayland cannot be, as in a container, looking for it makes its library print an error.
    if (!SDL_getenv("XDG_RUNTIME_DIR") && !SDL_getenv("WAYLAND_DISPLAY"))
        SDL_SetHintWithPriority("SDL_VIDEODRIVER", "x11", SDL_HINT_DEFAULT);
#endif

    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
        return rst_fail(error, RST_ERROR_UNSUPPORTED, "no display to open a window on (%s)",
                        SDL_GetError());
    // Without a display SDL falls back on a driver whose windows nobody can see.
    if (driver_is("offscreen") || driver_is("dummy") || driver_is("evdev")) {
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
        return rst_fail(error, RST_ERROR_UNSUPPORTED, "no display to open a window on");
    }
    // X11 reads our pixels from shared memory; SDL would rather copy them through OpenGL.
    if (driver_is("x11"))
        SDL_SetHintWithPriority(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0", SDL_HINT_DEFAULT);
    return true;
}

rst_window *rst_window_create(const rst_window_desc *desc, rst_error *error)
{
    const rst_window_desc given = desc ? *desc : (rst_window_desc){0};
    const int32_t width = given.width ? given.width : 800;
    const int32_t height = given.height ? given.height : 600;
    if (width < 1 || width > RST_MAX_IMAGE_SIZE || height < 1 || height > RST_MAX_IMAGE_SIZE) {
        rst_fail(error, RST_ERROR_ARGUMENT, "window size %dx%d is outside 1 to %d", width, height,
                 RST_MAX_IMAGE_SIZE);
        return NULL;
    }

    rst_window *window = rst_allocate(NULL, 1, sizeof *window, error);
    if (!window || !start_video(error)) {
        rst_free(NULL, window);
        return NULL;
    }
    *window = (rst_window){.scale = 1, .first_tick = SDL_GetPerformanceCounter()};
    window->handle = SDL_CreateWindow(given.title ? given.title : "rastrum",
                                      SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, width,
                                      height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window->handle) sdl_failed(error, "open a window");
    if (!window->handle || !rst_window_image(window, error).pixels) {
        rst_window_destroy(window);
        return NULL;
    }
    // Otherwise an input method would swallow keys to compose text.
    SDL_StopTextInput();
    return window;
}

void rst_window_destroy(rst_window *window)
{
    if (!window) return;
    SDL_free(window->dropped_path);
    SDL_FreeSurface(window->canvas);
    if (window->handle) SDL_DestroyWindow(window->handle);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    rst_free(NULL, window);
}

void rst_window_set_title(rst_window *window, const char *title)
{
    SDL_SetWindowTitle(window->handle, title);
}

// ---- Pixels -----------------------------------------------------------------------------------

// Whether pixels are four bytes, with red and blue at these places and green between them.
static bool has_byte_order(const SDL_PixelFormat *format, uint32_t red, uint32_t blue)
{
    return format->BytesPerPixel == 4 && SDL_SwapLE32(format->Rmask) == 0xFFu << 8 * red &&
           SDL_SwapLE32(format->Bmask) == 0xFFu << 8 * blue;
}

rst_image rst_window_image(rst_window *window, rst_error *error)
{
    const SDL_Surface *surface = SDL_GetWindowSurface(window->handle);
    SDL_FreeSurface(window->canvas);
    window->canvas = NULL;
    if (surface && !has_byte_order(surface->format, 2, 0) && !has_byte_order(surface->format, 0, 2))
        surface = window->canvas =
            SDL_CreateRGBSurfaceWithFormat(0, surface->w, surface->h, 32, SDL_PIXELFORMAT_BGRA32);
    if (!surface) {
        sdl_failed(error, "get the window's pixels");
        return (rst_image){0};
    }

    int width = 1;
    SDL_GetWindowSize(window->handle, &width, NULL);
    window->scale = (float)surface->w / (float)width;
    return (rst_image){surface->pixels, surface->w, surface->h, surface->pitch,
                       has_byte_order(surface->format, 0, 2) ? RST_RGBA8 : RST_BGRA8};
}

bool rst_window_present(rst_window *window, rst_error *error)
{
    if (window->canvas) {
        SDL_SetSurfaceBlendMode(window->canvas, SDL_BLENDMODE_NONE);
        if (SDL_BlitSurface(window->canvas, NULL, SDL_GetWindowSurface(window->handle), NULL) != 0)
            return sdl_failed(error, "convert the frame for this display");
    }
    return SDL_UpdateWindowSurface(window->handle) == 0 || sdl_failed(error, "show the frame");
}

float rst_window_scale(const rst_window *window)
{
    return window->scale;
}

// ---- Input ------------------------------------------------------------------------------------

// Zero for keys that have no name here.
static int32_t translate_key(SDL_Keysym key)
{
    const int32_t place = (int32_t)key.scancode;
    if (place >= SDL_SCANCODE_1 && place <= SDL_SCANCODE_0)
        return '0' + (place - SDL_SCANCODE_1 + 1) % 10;
    if (place >= SDL_SCANCODE_KP_1 && place <= SDL_SCANCODE_KP_0)
        return '0' + (place - SDL_SCANCODE_KP_1 + 1) % 10;
    if (key.sym >= SDLK_F1 && key.sym <= SDLK_F12) return RST_KEY_F1 + (key.sym - SDLK_F1);
    if (key.sym >= SDLK_RIGHT && key.sym <= SDLK_UP) return RST_KEY_RIGHT + (key.sym - SDLK_RIGHT);
    switch (key.sym) {
    case SDLK_KP_ENTER: return RST_KEY_ENTER;
    case SDLK_LSHIFT:
    case SDLK_RSHIFT: return RST_KEY_SHIFT;
    case SDLK_LCTRL:
    case SDLK_RCTRL: return RST_KEY_CONTROL;
    case SDLK_LALT:
    case SDLK_RALT: return RST_KEY_ALT;
    default: return key.sym <= RST_KEY_DELETE ? key.sym : 0;
    }
}

static rst_vec2 to_pixels(const rst_window *window, int32_t x, int32_t y)
{
    return (rst_vec2){(float)x * window->scale, (float)y * window->scale};
}

static bool translate_event(rst_window *window, const SDL_Event *source, rst_event *event)
{
    _Static_assert(RST_BUTTON_LEFT == SDL_BUTTON_LMASK && RST_BUTTON_MIDDLE == SDL_BUTTON_MMASK &&
                       RST_BUTTON_RIGHT == SDL_BUTTON_RMASK,
                   "button bits are SDL's");
    switch (source->type) {
    case SDL_QUIT: *event = (rst_event){.type = RST_EVENT_CLOSE}; return true;
    case SDL_WINDOWEVENT:
        *event = (rst_event){.type = RST_EVENT_REDRAW};
        return source->window.event == SDL_WINDOWEVENT_EXPOSED ||
               source->window.event == SDL_WINDOWEVENT_SIZE_CHANGED;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        *event = (rst_event){.type = source->key.state ? RST_EVENT_KEY_DOWN : RST_EVENT_KEY_UP,
                             .key = translate_key(source->key.keysym)};
        return event->key != 0 && !source->key.repeat;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (source->button.button > SDL_BUTTON_RIGHT) return false;
        *event =
            (rst_event){.type = source->button.state ? RST_EVENT_BUTTON_DOWN : RST_EVENT_BUTTON_UP,
                        .buttons = 1u << (source->button.button - 1),
                        .position = to_pixels(window, source->button.x, source->button.y)};
        return true;
    case SDL_MOUSEMOTION:
        *event = (rst_event){.type = RST_EVENT_MOTION,
                             .buttons = source->motion.state &
                                        (RST_BUTTON_LEFT | RST_BUTTON_MIDDLE | RST_BUTTON_RIGHT),
                             .position = to_pixels(window, source->motion.x, source->motion.y),
                             .delta = to_pixels(window, source->motion.xrel, source->motion.yrel)};
        return true;
    case SDL_MOUSEWHEEL:
        *event = (rst_event){.type = RST_EVENT_WHEEL,
                             .delta = {source->wheel.preciseX, source->wheel.preciseY}};
        return true;
    case SDL_DROPFILE:
        window->dropped_path = source->drop.file;
        *event = (rst_event){.type = RST_EVENT_DROP, .path = window->dropped_path};
        return true;
    case SDL_DROPTEXT: SDL_free(source->drop.file); return false;
    default: return false;
    }
}

bool rst_window_poll(rst_window *window, rst_event *event)
{
    SDL_free(window->dropped_path);
    window->dropped_path = NULL;
    for (SDL_Event source; SDL_PollEvent(&source);)
        if (translate_event(window, &source, event)) return true;
    return false;
}

// ---- Time -------------------------------------------------------------------------------------

// A negative timeout never ends.
static void wait_for_event(rst_window *window, int milliseconds)
{
#ifdef HAS_X11
    // SDL 2.26 ends each wait by messaging the window over a second connection. If the window is
    // destroyed before the server reads that, Xlib exits the program. So sleep on the socket.
    SDL_SysWMinfo info;
    SDL_VERSION(&info.version);
    if (SDL_GetWindowWMInfo(window->handle, &info) && info.subsystem == SDL_SYSWM_X11) {
        Display *display = info.info.x11.display;
        SDL_PumpEvents();
        struct pollfd connection = {.fd = ConnectionNumber(display), .events = POLLIN};
        if (!SDL_HasEvents(SDL_FIRSTEVENT, SDL_LASTEVENT) && QLength(display) == 0)
            poll(&connection, 1, milliseconds);
        return;
    }
#else
    (void)window;
#endif
    SDL_WaitEventTimeout(NULL, milliseconds);
}

void rst_window_wait_event(rst_window *window)
{
    wait_for_event(window, -1);
}

void rst_window_wait_event_until(rst_window *window, double deadline)
{
    const double milliseconds = SDL_ceil((deadline - rst_window_time(window)) * 1000);
    if (milliseconds > 0) wait_for_event(window, (int)SDL_min(milliseconds, SDL_MAX_SINT32));
}

void rst_window_wait_frame(rst_window *window)
{
    SDL_DisplayMode mode;
    const bool known =
        SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window->handle), &mode) == 0 &&
        mode.refresh_rate > 0;
    const double now = rst_window_time(window);
    // A late frame restarts the rhythm, instead of making the next ones hurry.
    window->frame_due = SDL_max(window->frame_due + 1.0 / (known ? mode.refresh_rate : 60), now);
    SDL_Delay((uint32_t)((window->frame_due - now) * 1000));
}

double rst_window_time(const rst_window *window)
{
    return (double)(SDL_GetPerformanceCounter() - window->first_tick) /
           (double)SDL_GetPerformanceFrequency();
}
