// In place of interactive.c where SDL2 is absent.
#include "interactive.h"

bool sample_run_in_window(sample_player *player, rst_point size, bool paused)
{
    (void)size, (void)paused;
    return rst_fail(&player->host.error, RST_ERROR_UNSUPPORTED,
                    "this build cannot open a window, as SDL2 was not found");
}
