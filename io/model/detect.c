// Evidence counts in this order: a binary STL's exact length, a signature, an extension, and last a
// guess from the text.
#include "detect.h"
#include "readers.h"

typedef struct known_format {
    const char *extensions;    // Separated by spaces, the usual one first.
    const char *signature;     // What its files start with, if they all do and nothing else does.
    const char *name, *remedy; // Only for a format that is not supported.
} known_format;

static const char to_gltf[] = "export the model as glTF";
static const char to_mesh[] = "export a mesh, as 3MF, STL or glTF";
static const char to_ply[] = "export the splats as uncompressed PLY";

static const known_format known_formats[] = {
    {"fbx", "Kaydara FBX Binary"},
    {"fbx", "; FBX "},
    {"blend", "BLENDER-"},
    {"blend", "BLENDER_"},
    {"blend", "BLENDER17-"},
    {"dae", "<COLLADA"},
    {"amf", "<amf"},
    {"x3d", "<X3D"},
    {"usd usda usdc usdz", "#usda ", "USD", to_gltf},
    {"usdc", "PXR-USDC", "USD", to_gltf},
    {"step stp", "ISO-10303-21;", "STEP", to_mesh},
    {"wrl wrz vrml", "#VRML V", "VRML", to_gltf},
    {"x3dv", "#X3D V", "X3D in VRML's encoding", to_gltf},
    {"iges igs", NULL, "IGES", to_mesh},
    {"3dm", "3D Geometry File Format", "Rhino's 3DM", to_mesh},
    {"sldprt sldasm", NULL, "SolidWorks' own format", to_mesh},
    {"f3d f3z", NULL, "Fusion's own format", to_mesh},
    {"fcstd", NULL, "FreeCAD's own format", to_mesh},
    {"scad", NULL, "OpenSCAD source", to_mesh},
    {"skp", NULL, "SketchUp's own format", to_gltf},
    {"max", NULL, "3ds Max's own format", to_gltf},
    {"ma mb", NULL, "Maya's own format", to_gltf},
    {"c4d", NULL, "Cinema 4D's own format", to_gltf},
    {"abc", NULL, "Alembic", to_gltf},
    {"spz splat ksplat sog", NULL, "a compressed format of Gaussian splats", to_ply},
    {"zip kmz", NULL, "a ZIP archive of several files", "unpack it"},
    {"zst", "\x28\xB5\x2F\xFD", "Zstandard compression", "unpack the file, or use gzip"},
    {"xz", "\xFD\x37zXZ", "XZ compression", "unpack the file, or use gzip"},
    {"bz2 7z rar tar", NULL, "this kind of archive", "unpack the file, or use gzip"},
};

// These share a signature with one of the above.
static const known_format old_fbx = {"fbx", NULL, "FBX 6 or older",
                                     "export the model as glTF, or as FBX 2011 or later"};
static const known_format new_blend = {"blend", NULL, "a .blend file of so new a Blender", to_gltf};
static const known_format ifc = {"ifc"};

// assimp's formats whose signatures are not looked for here, so that the name is all the evidence.
static const char other_extensions[] =
    "3d 3ds ac ac3d acc ase ask b3d bsp bvh cob csm dxf enff hmp ifc iqm irr irrmesh lwo lws lxo "
    "m3d md2 md3 md5mesh mdc mdl mesh ms3d ndo nff off ogex pk3 pmx q3o q3s raw scn sib smd ter uc "
    "vta x xgl zae zgl";

static bool is_listed(rsti_text word, const char *list)
{
    for (rsti_text rest = rsti_text_from(list); rsti_skip_blanks(&rest);) {
        const rsti_text item = rsti_next_word(&rest);
        size_t same = 0;
        if (rsti_length(item) != rsti_length(word)) continue;
        while (same < rsti_length(word) && rsti_lower(word.at[same]) == item.at[same])
            same++;
        if (same == rsti_length(word)) return true;
    }
    return false;
}

rsti_text rsti_text_extension(rsti_text path)
{
    for (const char *at = path.end; at > path.at && at[-1] != '/'; at--)
        if (at[-1] == '.') return (rsti_text){at, path.end};
    return (rsti_text){path.end, path.end};
}

bool rsti_names_zip_format(rsti_text extension)
{
    return is_listed(extension, "3mf usdz zae pk3 fcstd f3d f3z sog");
}

static bool is_text(rsti_text text)
{
    return !memchr(text.at, '\0', rsti_length(text));
}

// XML's signature is its first element.
static rsti_text after_prolog(rsti_text text)
{
    while (rsti_skip_blanks(&text) &&
           (rsti_starts_with(text, "<?") || rsti_starts_with(text, "<!")))
        rsti_skip_past(&text, rsti_starts_with(text, "<!--") ? "-->" : ">");
    return text;
}

static bool is_old_fbx(rsti_text file)
{
    enum { VERSION_OFFSET = 23, FBX_2011 = 7100 };
    if (!is_text(file))
        return rsti_length(file) >= VERSION_OFFSET + 4 &&
               rsti_load32((const uint8_t *)file.at + VERSION_OFFSET) < FBX_2011;
    double version;
    return rsti_skip_past(&file, "FBXVersion:") && rsti_next_number(&file, &version) &&
           version < FBX_2011;
}

// "BLENDER-v279" is 2.79. From 5.0 on, the header's length follows the word. In 3.1 the vertices
// lost fields that assimp needs.
static bool is_new_blend(rsti_text file)
{
    int64_t version;
    if (rsti_length(file) < strlen("BLENDER-v279")) return false;
    if (rsti_is_digit(file.at[strlen("BLENDER")])) return true;
    file.at += strlen("BLENDER-v");
    return rsti_take_integer(&file, &version) && version >= 301;
}

static const known_format *variant_of(const known_format *format, rsti_text file,
                                      rsti_text extension)
{
    const rsti_text usual = rsti_text_from(format->extensions);
    if (rsti_is(usual, "fbx") && is_old_fbx(file)) return &old_fbx;
    if (rsti_is(usual, "blend") && is_new_blend(file)) return &new_blend;
    if (rsti_is(usual, "zst") && rsti_starts_with(extension, "blend")) return &new_blend;
    if (rsti_starts_with(usual, "step") &&
        (rsti_is(extension, "ifc") ||
         (rsti_skip_past(&file, "FILE_SCHEMA") && rsti_skip_past(&file, "'") &&
          rsti_starts_with(file, "IFC"))))
        return &ifc;
    return format;
}

static const known_format *format_by_signature(rsti_text file, rsti_text extension)
{
    const rsti_text start = after_prolog(file);
    for (size_t i = 0; i < RSTI_COUNT_OF(known_formats); i++) {
        const char *signature = known_formats[i].signature;
        if (signature && rsti_length(start) >= strlen(signature) &&
            memcmp(start.at, signature, strlen(signature)) == 0)
            return variant_of(&known_formats[i], start, extension);
    }
    // A text FBX need not start with its comment.
    const bool is_fbx = rsti_is(extension, "fbx") && rsti_skip_past(&file, "FBXHeaderExtension:");
    return is_fbx ? variant_of(&known_formats[0], file, extension) : NULL;
}

static const known_format *unsupported_by_extension(rsti_text extension)
{
    for (size_t i = 0; i < RSTI_COUNT_OF(known_formats); i++)
        if (known_formats[i].name && is_listed(extension, known_formats[i].extensions))
            return &known_formats[i];
    return NULL;
}

static rst_model_format own_by_extension(rsti_text extension)
{
    for (rst_model_format format = RST_MODEL_GLTF; format < RST_MODEL_UNSUPPORTED; format++)
        if (rsti_is(extension, rst_model_format_name(format))) return format;
    return RST_MODEL_UNKNOWN;
}

// Where nothing but text may be, a zero byte shows that the words before it were chance.
static bool has_obj_statement(rsti_text text)
{
    if (rsti_starts_with(text, "<")) return false;
    while (rsti_skip_blanks(&text)) {
        rsti_text line = rsti_next_line(&text);
        if (!is_text(line)) return false;
        const rsti_text keyword = rsti_next_word(&line);
        double x, y;
        if (rsti_is(keyword, "mtllib") ||
            (rsti_is(keyword, "v") && rsti_next_number(&line, &x) && rsti_next_number(&line, &y)))
            return true;
    }
    return false;
}

// Signatures overrule the name, since files get misnamed.
static rst_model_format own_format(rst_bytes start, size_t file_size, rsti_text extension)
{
    const rst_model_format named = own_by_extension(extension);
    rsti_text text = rsti_text_of(start), rest = text;
    if (start.size >= 8 && memcmp(start.data, "glTF", 4) == 0 && !text.at[7]) return RST_MODEL_GLB;
    if (rsti_is(rsti_next_word(&rest), "ply") &&
        (rsti_is(rsti_next_word(&rest), "format") || !named))
        return RST_MODEL_PLY;
    if (rsti_fits_binary_stl(start, file_size)) return RST_MODEL_STL;
    if (is_listed(extension, other_extensions)) return RST_MODEL_UNKNOWN;
    rsti_skip_blanks(&text);
    if (rsti_starts_with(text, "{") && named != RST_MODEL_STL) return RST_MODEL_GLTF;
    if (rsti_starts_with(text, "solid")) return RST_MODEL_STL;
    if (named || unsupported_by_extension(extension)) return named;
    return has_obj_statement(text) ? RST_MODEL_OBJ : RST_MODEL_UNKNOWN;
}

static void set_extension(rsti_identity *identity, rsti_text extension)
{
    const size_t length = rsti_length(extension);
    memset(identity->extension, 0, sizeof identity->extension);
    for (size_t i = 0; i < length && length < sizeof identity->extension; i++)
        identity->extension[i] = rsti_lower(extension.at[i]);
}

bool rsti_detect_format(rst_bytes start, size_t file_size, rsti_text extension,
                        rsti_identity *identity, rst_error *error)
{
    // A binary STL may start with anything, such as the name of the program that wrote it.
    const rsti_text file = rsti_text_of(start);
    const rst_model_format named = own_by_extension(extension);
    const bool is_stl = rsti_fits_binary_stl(start, file_size);
    const known_format *other = is_stl ? NULL : format_by_signature(file, extension);

    identity->format = other ? RST_MODEL_UNKNOWN
                       : is_stl && (!named || named == RST_MODEL_STL)
                           ? RST_MODEL_STL
                           : own_format(start, file_size, extension);
    if (!other && !identity->format) other = unsupported_by_extension(extension);
    if (other) {
        rsti_text all = rsti_text_from(other->extensions);
        extension = rsti_next_word(&all);
    } else if (identity->format) {
        extension = rsti_text_from(rst_model_format_name(identity->format));
    }
    set_extension(identity, extension);
    if (!other || !other->name) return true;
    identity->format = RST_MODEL_UNSUPPORTED;
    return rst_fail(error, RST_ERROR_UNSUPPORTED, "%s is not supported; %s", other->name,
                    other->remedy);
}
