/// A resizable window to draw into, and its input. Part of rastrum::sdl.
/// A program has one window at a time, and uses it from its main thread.
///
///     for (bool open = true; open;) {
///         for (rst_event event; rst_window_poll(window, &event);)
///             if (event.type == RST_EVENT_CLOSE) open = false;
///         draw(rst_window_image(window, NULL));
///         rst_window_present(window, NULL);
///         rst_window_wait_frame(window);
///     }
#ifndef RASTRUM_WINDOW_H
#define RASTRUM_WINDOW_H

#include <rastrum/image.h>

RST_BEGIN_DECLS

typedef struct rst_window rst_window;

/// Zero fields select the defaults.
typedef struct rst_window_desc {
    const char *title; ///< UTF-8. Default: "rastrum".
    /// In the desktop's units, which a high-DPI display fills with more pixels. Default: 800x600.
    int32_t width, height;
} rst_window_desc;

/// A key that types an ASCII character is that character without Shift: 'w', '1', ' '. The digit
/// row gives digits in every layout, and so does the keypad.
typedef enum rst_key {
    RST_KEY_BACKSPACE = '\b',
    RST_KEY_TAB = '\t',
    RST_KEY_ENTER = '\r',
    RST_KEY_ESCAPE = 27,
    RST_KEY_DELETE = 127,
    RST_KEY_RIGHT,
    RST_KEY_LEFT,
    RST_KEY_DOWN,
    RST_KEY_UP,
    RST_KEY_SHIFT,
    RST_KEY_CONTROL,
    RST_KEY_ALT,
    RST_KEY_F1, ///< The other function keys follow in order.
    RST_KEY_F12 = RST_KEY_F1 + 11,
    RST_KEY_COUNT
} rst_key;

/// Bits of an event's `buttons`.
enum { RST_BUTTON_LEFT = 1, RST_BUTTON_MIDDLE = 2, RST_BUTTON_RIGHT = 4 };

typedef enum rst_event_type {
    RST_EVENT_CLOSE,       ///< The user asks to close the window.
    RST_EVENT_REDRAW,      ///< The window was resized or uncovered.
    RST_EVENT_KEY_DOWN,    ///< `key`. A key that is held does not repeat.
    RST_EVENT_KEY_UP,      ///< `key`. Also sent for held keys when the window loses the focus.
    RST_EVENT_BUTTON_DOWN, ///< `position`, and the one button in `buttons`.
    RST_EVENT_BUTTON_UP,   ///< Likewise.
    RST_EVENT_MOTION,      ///< `position`, `delta`, and the `buttons` that are held.
    RST_EVENT_WHEEL,       ///< `delta` in notches: y is positive away from the user.
    RST_EVENT_DROP,        ///< `path`, once for each file.
} rst_event_type;

/// Fields that the type does not name are zero.
typedef struct rst_event {
    rst_event_type type;
    int32_t key; ///< A character or an rst_key, below RST_KEY_COUNT.
    uint32_t buttons;
    rst_vec2 position, delta; ///< In the image's pixels, from its top left.
    const char *path;         ///< UTF-8. Valid until the next rst_window_poll.
} rst_event;

/// `desc` may be NULL. Without a display, it fails with RST_ERROR_UNSUPPORTED.
RST_API rst_window *rst_window_create(const rst_window_desc *desc, rst_error *error);

/// `window` may be NULL.
RST_API void rst_window_destroy(rst_window *window);

RST_API void rst_window_set_title(rst_window *window, const char *title);

/// The pixels of the next frame, at the window's present size: RST_BGRA8 or RST_RGBA8, shown as if
/// over black. Where the system allows, they are the very memory that it displays. They are valid
/// until the window is presented, polled or waited on. `pixels` is NULL on failure.
RST_API rst_image rst_window_image(rst_window *window, rst_error *error);

/// Shows what was drawn into the image.
RST_API bool rst_window_present(rst_window *window, rst_error *error);

/// The image's pixels per desktop unit: 2 on a typical high-DPI display.
RST_API float rst_window_scale(const rst_window *window);

/// Takes the oldest event, or returns false at once if there is none.
RST_API bool rst_window_poll(rst_window *window, rst_event *event);

/// Sleeps until there may be an event to poll. For pictures that change only on input.
RST_API void rst_window_wait_event(rst_window *window);

/// The same, but no longer than until rst_window_time reaches `deadline`.
RST_API void rst_window_wait_event_until(rst_window *window, double deadline);

/// Sleeps so that successive calls keep the display's refresh rate. For moving pictures.
RST_API void rst_window_wait_frame(rst_window *window);

/// Seconds since the window was created, on a clock that never goes back.
RST_API double rst_window_time(const rst_window *window);

RST_END_DECLS

#endif
