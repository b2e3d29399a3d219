// The readers' shortcuts for tidy OBJ lines and even PLY records, against their general ways.
#include "loading.h"

#include <stdlib.h>

typedef struct outcome {
    uint64_t digest;
    double origin[3];
    rst_error error;
} outcome;

static outcome try_loading(const text_buffer *file, rst_model_format format, rst_isa isa)
{
    outcome result = {0};
    rst_context *context = rst_context_create(&(rst_context_desc){.threads = 1, .isa = isa}, NULL);
    // A copy without a spare byte, so that a sanitizer sees any read past the end.
    void *copy = malloc(file->size);
    assert_non_null(copy);
    memcpy(copy, file->text, file->size);
    rst_scene *scene = rst_model_load_memory(
        (rst_bytes){copy, file->size}, &(rst_model_options){.format = format, .context = context},
        &result.error);
    if (scene) {
        result.digest = digest(scene);
        memcpy(result.origin, scene->origin, sizeof result.origin);
    }
    rst_scene_destroy(scene);
    rst_context_destroy(context);
    free(copy);
    return result;
}

static void assert_same_model(const outcome *a, const outcome *b)
{
    assert_int_equal(a->error.code, b->error.code);
    assert_true(a->digest == b->digest);
    assert_memory_equal(a->origin, b->origin, sizeof a->origin);
}

// ---- OBJ --------------------------------------------------------------------------------------

static void append_number(text_buffer *file, random_state *random)
{
    static const char *const odd[] = {"-0",  "7.",  ".5",   "+1",
                                      "2e1", "1,5", "-0.0", "0.12345678901234567890"};
    const int decimals = random_int(random, 0, 17);
    if (one_in(random, 60))
        append_text(file, " %s", odd[random_bits(random) % COUNT_OF(odd)]);
    else
        append_text(file, " %.*f", decimals, random_float(random, -20, 20));
}

static void append_face(text_buffer *file, random_state *random, const int counts[3])
{
    const int lists = random_int(random, 0, 3);
    append_text(file, "f");
    for (int corners = one_in(random, 50) ? 2 : random_int(random, 3, 5); corners > 0; corners--) {
        for (int list = 0; list < 3; list++) {
            const int index = random_int(random, 1, counts[list] + !counts[list]);
            if (list == 0 || lists >> (list - 1)) append_text(file, list ? "/" : " ");
            if (list == 0 || lists & list)
                append_text(file, "%d", one_in(random, 4) ? -index : index);
        }
    }
}

static void write_obj(text_buffer *file, random_state *random)
{
    static const char *const keywords[] = {"v", "vt", "vn"};
    static const char *const odd_endings[] = {" \n",     "  \r\n",    "\r",       " # v 1\n",
                                              " \\\n\n", "\n\n",      "\ng a\n",  "\ns 1\n",
                                              " # \\\n", "\nl 1 1\n", "\nvp 1\n", "\nusemtl b\n"};
    const char *ending = one_in(random, 3) ? "\r\n" : "\n";
    const int lists = random_int(random, 1, 3), oddness = one_in(random, 2) ? 10 : 200;
    int counts[3] = {0};
    for (int run = 0; run < 12; run++) {
        const int list = run < lists ? run : random_int(random, -2, lists - 1);
        for (int lines = random_int(random, 1, 80); lines > 0; lines--) {
            if (list < 0 || list > 2) {
                append_face(file, random, counts);
            } else {
                append_text(file, "%s", keywords[list]);
                counts[list]++;
                for (int i = one_in(random, 20) ? random_int(random, 3, 8) : 3 - list % 2; i > 0;
                     i--)
                    append_number(file, random);
            }
            append_text(file, "%s",
                        one_in(random, oddness)
                            ? odd_endings[random_bits(random) % COUNT_OF(odd_endings)]
                            : ending);
        }
    }
}

// No line with tabs is tidy, and they mean the same as spaces.
static void obj_is_read_alike_with_spaces_and_with_tabs(void **state)
{
    (void)state;
    static const char damage[] = "0-/. \n\r\\#x";
    int loaded = 0, refused = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        random_state random = {seed};
        text_buffer file = {0};
        write_obj(&file, &random);
        if (seed % 2) {
            const size_t place = random_bits(&random) % file.size;
            file.text[place] = damage[random_bits(&random) % (sizeof damage - 1)];
            file.size -= random_bits(&random) % 4;
        }
        const rst_isa isa = (rst_isa)(RST_ISA_BASELINE + seed / 2 % rst_isa_widest());
        const outcome tidy = try_loading(&file, RST_MODEL_OBJ, isa);
        for (size_t i = 0; i < file.size; i++)
            if (file.text[i] == ' ') file.text[i] = '\t';
        const outcome general = try_loading(&file, RST_MODEL_OBJ, isa);
        assert_same_model(&tidy, &general);
        assert_string_equal(tidy.error.message, general.error.message);
        loaded += tidy.error.code == RST_OK;
        refused += tidy.error.code != RST_OK;
        free(file.text);
    }
    assert_true(loaded >= 150 && refused >= 30);
}

// ---- PLY --------------------------------------------------------------------------------------

typedef enum encoding { ASCII, LITTLE, BIG } encoding;
typedef enum value_type { UCHAR, SHORT, INT, UINT, FLOAT, DOUBLE } value_type;
static const char *const type_names[] = {"uchar", "short", "int", "uint", "float", "double"};

static void append_value(text_buffer *file, encoding kind, value_type type, double value)
{
    static const size_t sizes[] = {1, 2, 4, 4, 4, 8};
    if (kind == ASCII) {
        append_text(file, "%.10g ", value);
        return;
    }
    const float single = (float)value;
    uint32_t single_bits;
    uint64_t bits = (uint64_t)(int64_t)value;
    memcpy(&single_bits, &single, sizeof single);
    if (type == FLOAT) bits = single_bits;
    if (type == DOUBLE) memcpy(&bits, &value, sizeof value);
    for (size_t i = 0; i < sizes[type]; i++)
        append_bytes(file,
                     &(uint8_t){(uint8_t)(bits >> 8 * (kind == BIG ? sizes[type] - 1 - i : i))}, 1);
}

// The last face has `last_corners`, and its last index is `last_index`.
static void write_ply(text_buffer *file, encoding kind, uint64_t seed, int faces, int last_corners,
                      int last_index)
{
    enum { VERTICES = 300, PROPERTIES = 12 };
    static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    static const char *const names[PROPERTIES] = {"quality", "z", "x",   "y",     "nx",   "ny",
                                                  "nz",      "s", "red", "green", "blue", "t"};
    random_state random = {seed};
    value_type types[PROPERTIES];
    append_text(file, "ply\nformat %s 1.0\nelement vertex %d\n", formats[kind], VERTICES);
    for (int i = 0; i < PROPERTIES; i++) {
        const value_type usual = i >= 8 && i <= 10 ? UCHAR : FLOAT;
        types[i] = one_in(&random, 4) ? (value_type)random_int(&random, UCHAR, DOUBLE) : usual;
        append_text(file, "property %s %s\n", type_names[types[i]], names[i]);
    }
    const value_type length_type = seed % 3 ? UCHAR : INT;
    const value_type index_type = (value_type)(UINT - seed % 4 % 3);
    append_text(file,
                "element face %d\nproperty list uchar short marks\n"
                "property list %s %s vertex_indices\nproperty uchar flags\nend_header\n",
                faces, type_names[length_type], type_names[index_type]);
    for (int i = 0; i < VERTICES * PROPERTIES; i++) {
        const value_type type = types[i % PROPERTIES];
        append_value(file, kind, type, random_int(&random, 0, 255) / (type >= FLOAT ? 4.0 : 1));
        if (kind == ASCII && i % PROPERTIES == PROPERTIES - 1) append_text(file, "\n");
    }
    for (int face = 0; face < faces; face++) {
        // A last face of four corners and no marks is as long as the others.
        const bool last = face == faces - 1;
        const int corners = last ? last_corners : 3, marks = corners == 3 ? 2 : 0;
        append_value(file, kind, UCHAR, marks);
        for (int i = 0; i < marks; i++)
            append_value(file, kind, SHORT, 3);
        append_value(file, kind, length_type, corners);
        for (int i = 1; i <= corners; i++)
            append_value(file, kind, index_type,
                         last && i == corners ? last_index : random_int(&random, 0, VERTICES - 1));
        append_value(file, kind, UCHAR, 3);
        if (kind == ASCII) append_text(file, "\n");
    }
}

static void binary_ply_is_read_as_its_text_is(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 24; seed++) {
        const int faces = seed < 2 ? 17000 : 100, last_corners = seed % 5 == 1 ? 4 : 3;
        outcome outcomes[3];
        for (encoding kind = ASCII; kind <= BIG; kind++) {
            text_buffer file = {0};
            write_ply(&file, kind, seed, faces, last_corners, 299);
            outcomes[kind] = try_loading(&file, RST_MODEL_PLY, RST_ISA_WIDEST);
            assert_int_equal(outcomes[kind].error.code, RST_OK);
            assert_same_model(&outcomes[kind], &outcomes[ASCII]);
            free(file.text);
        }
    }
}

static void a_fault_among_even_records_is_named(void **state)
{
    (void)state;
    for (encoding kind = LITTLE; kind <= BIG; kind++) {
        text_buffer file = {0};
        write_ply(&file, kind, 1, 100, 3, 300);
        assert_contains(try_loading(&file, RST_MODEL_PLY, RST_ISA_WIDEST).error.message,
                        "face 99: vertex index 300 is out of range");
        file.size = 0;
        write_ply(&file, kind, 1, 100, 3, -1);
        assert_contains(try_loading(&file, RST_MODEL_PLY, RST_ISA_WIDEST).error.message,
                        "face 99: vertex index -1 is out of range");
        file.size--;
        assert_contains(try_loading(&file, RST_MODEL_PLY, RST_ISA_WIDEST).error.message,
                        "after 99 of 100");
        free(file.text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(obj_is_read_alike_with_spaces_and_with_tabs),
        cmocka_unit_test(binary_ply_is_read_as_its_text_is),
        cmocka_unit_test(a_fault_among_even_records_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
