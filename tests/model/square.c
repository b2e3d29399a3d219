#include "square.h"

rst_bytes document(const char *accessors, const char *members)
{
    static const struct {
        float corners[12];
        int16_t shorts[16];
        uint8_t indices[8];
    } data = {{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0},
              {0, 0, 0, 0, 32767, 0, 0, 0, 32767, 32767, 0, 0, 0, -32768, 0, 0},
              {3, 2, 1, 0, 0, 3}};
    write_bytes("square.bin", (rst_bytes)RST_BYTES(data));
    static text_buffer json;
    json.size = 0;
    append_text(
        &json,
        "{'asset':{'version':'2.0'},'buffers':[{'uri':'square.bin','byteLength':88}],"
        "'bufferViews':[{'buffer':0,'byteLength':48},"
        "{'buffer':0,'byteOffset':48,'byteLength':30,'byteStride':8},"
        "{'buffer':0,'byteOffset':80,'byteLength':8}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':4},"
        "{'bufferView':1,'componentType':5122,'normalized':true,'type':'VEC3','count':4},"
        "{'bufferView':2,'componentType':5121,'type':'SCALAR','count':4},"
        "{'bufferView':2,'byteOffset':4,'componentType':5121,'type':'SCALAR','count':2}%s%s],",
        *accessors ? "," : "", accessors);
    append_bytes(&json, members, strlen(members));
    append_text(&json, "}");
    for (char *quote = json.text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text_bytes(json.text);
}

rst_scene *load(const char *accessors, const char *members)
{
    return load_bytes(document(accessors, members), collecting());
}

rst_error_code refuse(const char *accessors, const char *members, const char *cause)
{
    return refuse_bytes(document(accessors, members), collecting(), cause);
}
