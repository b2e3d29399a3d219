// Random scenes with every kind of item, and rays that are hard on them.
#ifndef TESTS_SCENE_JUMBLE_H
#define TESTS_SCENE_JUMBLE_H

#include "ledger.h"
#include "stage.h"

enum { JUMBLE_MESHES = 5 };

/// Two that start from one seed and get the same calls are alike.
typedef struct jumble {
    random_state random;
    ledger ledger; ///< The scene's.
    rst_scene *scene;
    rst_mesh *meshes[JUMBLE_MESHES];
} jumble;

void jumble_open(jumble *j, uint64_t seed, int32_t nodes);
void jumble_close(jumble *j);

/// One random edit, of any kind. It needs an update.
void jumble_edit(jumble *j);

/// Most aim at corners and edges, or run along the axes or within a triangle's plane.
void jumble_rays(const rst_scene *scene, random_state *random, rst_ray *rays, size_t count);

/// Picks while the scene gets no memory, so that it builds no hierarchy.
size_t jumble_pick_starved(jumble *j, const rst_ray *rays, size_t count, rst_hit *hits);

uint32_t triangle_count(const rst_scene_item *item);

/// In the world.
void triangle_corners(const rst_scene_item *item, uint32_t triangle, rst_vec3 corners[3]);

/// Bit for bit.
void assert_same_hits(const rst_hit *found, const rst_hit *expected, size_t count);

#endif
