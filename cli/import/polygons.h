// Cuts polygons as the library's readers do. Each version of assimp cuts them in a way of its own,
// and 5.4.3 loses triangles of concave ones.
#ifndef CLI_IMPORT_POLYGONS_H
#define CLI_IMPORT_POLYGONS_H

#include "messages.h"

#include <assimp/mesh.h>

#include <algorithm>
#include <vector>

extern "C" {
#include "io/model/polygon.h"
}

class polygon_cutter
{
  public:
    explicit polygon_cutter(const aiMesh &mesh)
        : positions{mesh.mVertices, sizeof *mesh.mVertices, mesh.mNumVertices}
    {
    }
    polygon_cutter(const polygon_cutter &) = delete;
    ~polygon_cutter()
    {
        rst_free(nullptr, work.items);
        rst_free(nullptr, corners.items);
    }

    /// `face` has three corners or more.
    void append(const aiFace &face, std::vector<uint32_t> &triangles)
    {
        rst_error error = {};
        corners.count = 0;
        void *room =
            rsti_array_extend(nullptr, &corners, face.mNumIndices, sizeof(uint32_t), &error);
        if (room) std::copy_n(face.mIndices, face.mNumIndices, static_cast<uint32_t *>(room));
        if (!room || !rsti_triangulate(nullptr, nullptr, &work, positions, &corners,
                                       face.mNumIndices, 1, &error))
            throw import_failure(error.code, error.message);
        const auto *first = static_cast<const uint32_t *>(corners.items);
        triangles.insert(triangles.end(), first, first + corners.count);
    }

  private:
    rsti_positions positions;
    rsti_array work = {}, corners = {};
};

#endif
