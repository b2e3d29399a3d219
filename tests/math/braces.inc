// A vector of lanes with the initialiser of a vector of floats.
#include <rastrum/lane.h>

int main(void)
{
    const rst_lane3 orange = {1, 0.5f, 0};
    return !rst_mask_all((orange.x == 1) & (orange.y == 0.5f) & (orange.z == 0));
}
