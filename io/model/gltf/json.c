// Typed access to a glTF file's JSON.
#include "gltf.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool rsti_gltf_fail(gltf *g, rst_error_code code, const char *format, ...)
{
    if (g->failed) return false;
    g->failed = true;
    rst_error *error = g->loader->error;
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (!g->place.table) return rst_fail(error, code, "%s", cause);
    return rst_fail(error, code, "%s[%d]: %s", g->place.table, g->place.index, cause);
}

void *rsti_gltf_scratch(gltf *g, size_t count, size_t item_size)
{
    void *memory = NULL;
    return gltf_try(g, memory = rsti_scratch(g->loader, count, item_size)) ? memory : NULL;
}

const cJSON *rsti_gltf_visit(gltf *g, gltf_table_id table, int32_t index)
{
    g->place = (gltf_place){g->tables[table].name, index};
    return g->tables[table].items[index];
}

const cJSON *rsti_gltf_member(const cJSON *object, const char *key)
{
    const cJSON *value =
        cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
    return cJSON_IsNull(value) ? NULL : value;
}

// Follows all keys of `path` but the last, which it leaves there.
static const cJSON *holder_of(const cJSON *object, const char **path)
{
    for (const char *slash; object && (slash = strchr(*path, '/')); *path = slash + 1) {
        const size_t length = (size_t)(slash - *path);
        object = cJSON_IsObject(object) ? object->child : NULL;
        while (object && (strncmp(object->string, *path, length) != 0 || object->string[length]))
            object = object->next;
    }
    return object;
}

const cJSON *rsti_gltf_follow(const cJSON *object, const char *path)
{
    object = holder_of(object, &path);
    return rsti_gltf_member(object, path);
}

const cJSON *rsti_gltf_extension(const cJSON *object, const char *name)
{
    return rsti_gltf_member(rsti_gltf_member(object, "extensions"), name);
}

// NULL if the member is absent or of another kind, which is an error.
static const cJSON *typed_member(gltf *g, const cJSON *object, const char *key,
                                 cJSON_bool (*is_right)(const cJSON *), const char *kind)
{
    const cJSON *value = rsti_gltf_member(object, key);
    if (!value || is_right(value)) return value;
    rsti_gltf_fail(g, RST_ERROR_FORMAT, "\"%s\" must be %s", key, kind);
    return NULL;
}

const cJSON *rsti_gltf_array(gltf *g, const cJSON *object, const char *key)
{
    return typed_member(g, object, key, cJSON_IsArray, "an array");
}

gltf_table rsti_gltf_table(gltf *g, const cJSON *object, const char *key)
{
    const cJSON *array = rsti_gltf_array(g, object, key), *item;
    gltf_table table = {.name = key};
    if (array)
        table.items = rsti_gltf_scratch(g, (size_t)cJSON_GetArraySize(array), sizeof(void *));
    if (!table.items) return table;
    cJSON_ArrayForEach (item, array) {
        if (!cJSON_IsObject(item))
            rsti_gltf_fail(g, RST_ERROR_FORMAT, "%s[%d] must be an object", key, table.count);
        table.items[table.count++] = item;
    }
    return table;
}

const char *rsti_gltf_string(gltf *g, const cJSON *object, const char *key, const char *fallback)
{
    const cJSON *value = typed_member(g, object, key, cJSON_IsString, "a string");
    return value ? value->valuestring : fallback;
}

const char *rsti_gltf_name(const cJSON *object)
{
    return cJSON_GetStringValue(rsti_gltf_member(object, "name"));
}

bool rsti_gltf_flag(gltf *g, const cJSON *object, const char *key)
{
    return cJSON_IsTrue(typed_member(g, object, key, cJSON_IsBool, "true or false"));
}

static cJSON_bool is_finite_number(const cJSON *value)
{
    return cJSON_IsNumber(value) && isfinite((float)value->valuedouble);
}

static cJSON_bool is_size(const cJSON *value)
{
    return cJSON_IsNumber(value) && value->valuedouble >= 0 &&
           value->valuedouble <= (SIZE_MAX > UINT32_MAX ? 0x1p48 : INT32_MAX) &&
           value->valuedouble == floor(value->valuedouble);
}

float rsti_gltf_float(gltf *g, const cJSON *object, const char *key, float fallback)
{
    const cJSON *value = typed_member(g, object, key, is_finite_number, "a finite number");
    return value ? (float)value->valuedouble : fallback;
}

static const cJSON *first_number(gltf *g, const cJSON *object, const char *key, size_t count)
{
    const cJSON *array = rsti_gltf_array(g, object, key), *item;
    if (!array) return NULL;
    bool ok = (size_t)cJSON_GetArraySize(array) == count;
    cJSON_ArrayForEach (item, array)
        ok = ok && is_finite_number(item);
    if (ok) return array->child;
    rsti_gltf_fail(g, RST_ERROR_FORMAT, "\"%s\" must be %zu finite numbers", key, count);
    return NULL;
}

void rsti_gltf_doubles(gltf *g, const cJSON *object, const char *key, double *values, size_t count)
{
    for (const cJSON *item = first_number(g, object, key, count); item; item = item->next)
        *values++ = item->valuedouble;
}

void rsti_gltf_floats(gltf *g, const cJSON *object, const char *key, void *values, size_t count)
{
    float *next = values;
    for (const cJSON *item = first_number(g, object, key, count); item; item = item->next)
        *next++ = (float)item->valuedouble;
}

void rsti_gltf_fields(gltf *g, const cJSON *object, const gltf_field *fields, void *into)
{
    for (const gltf_field *field = fields; field->path; field++) {
        const char *key = field->path;
        const cJSON *holder = holder_of(object, &key);
        float *values = (float *)((uint8_t *)into + field->offset);
        if (field->count == 1)
            *values = rsti_gltf_float(g, holder, key, *values);
        else
            rsti_gltf_floats(g, holder, key, values, field->count);
    }
}

size_t rsti_gltf_size(gltf *g, const cJSON *object, const char *key, size_t fallback)
{
    const cJSON *value =
        typed_member(g, object, key, is_size, "a whole number, not negative and not too large");
    if (value) return (size_t)value->valuedouble;
    if (fallback != GLTF_REQUIRED) return fallback;
    rsti_gltf_fail(g, RST_ERROR_FORMAT, "\"%s\" is missing", key);
    return 0;
}

size_t rsti_gltf_choice(gltf *g, const cJSON *object, const char *key, const char *const *names,
                        size_t count)
{
    const char *name = rsti_gltf_string(g, object, key, names[0]);
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0) return i;
    rsti_gltf_fail(g, RST_ERROR_FORMAT, "unknown %s \"%.80s\"", key, name);
    return 0;
}

int32_t rsti_gltf_index_of(gltf *g, const cJSON *value, const char *what, const gltf_table *table)
{
    if (!value || g->failed) return RST_NONE;
    if (is_size(value) && value->valuedouble < table->count) return (int32_t)value->valuedouble;
    if (cJSON_IsNumber(value))
        rsti_gltf_fail(g, RST_ERROR_FORMAT, "\"%s\" has index %.0f, out of range for the %d %s",
                       what, value->valuedouble, table->count, table->name);
    else
        rsti_gltf_fail(g, RST_ERROR_FORMAT, "\"%s\" must be an index", what);
    return RST_NONE;
}

int32_t rsti_gltf_index(gltf *g, const cJSON *object, const char *key, gltf_table_id table)
{
    return rsti_gltf_index_of(g, rsti_gltf_member(object, key), key, &g->tables[table]);
}

int32_t rsti_gltf_required_index(gltf *g, const cJSON *object, const char *key, gltf_table_id table)
{
    const int32_t index = rsti_gltf_index(g, object, key, table);
    if (index == RST_NONE) rsti_gltf_fail(g, RST_ERROR_FORMAT, "\"%s\" is missing", key);
    return index;
}
