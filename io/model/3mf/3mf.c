// A 3MF package: a ZIP archive under the Open Packaging Conventions. Content types are not
// consulted, since every reference already says what it expects to find.
#include "3mf.h"

#include "io/model/readers.h"

#include <stdlib.h>

void *rsti_3mf_append(rsti_3mf *reader, rsti_array *array, size_t item_size)
{
    // A few bytes of XML can ask for hundreds here.
    if (!rsti_claim_geometry(reader->loader, 1, item_size)) return NULL;
    void *item =
        rsti_array_extend(reader->loader->allocator, array, 1, item_size, reader->loader->error);
    return item ? memset(item, 0, item_size) : NULL;
}

bool rsti_3mf_refuse(const rsti_3mf *reader, uint32_t file, const char *place, const char *cause,
                     rst_error *error)
{
    const rsti_3mf_file *damaged = (rsti_3mf_file *)reader->files.items + file;
    rst_error located;
    rsti_refuse_at(&located, damaged->text.at, place, "%s", cause);
    return rsti_refuse(error, "%.100s, %s", damaged->entry->name, located.message);
}

bool rsti_3mf_decline(const rsti_3mf *reader, const char *feature)
{
    return rst_fail(reader->loader->error, RST_ERROR_UNSUPPORTED,
                    "%s is not supported in 3MF; export a plain mesh of triangles", feature);
}

static int by_id(const void *first, const void *second)
{
    const rsti_3mf_id *a = first, *b = second;
    if (a->file != b->file) return a->file < b->file ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

void *rsti_3mf_find(const rsti_array *array, size_t item_size, rsti_3mf_id id)
{
    return array->count ? bsearch(&id, array->items, array->count, item_size, by_id) : NULL;
}

// Which of two with one id was meant, nobody can say.
static bool sort_by_id(rsti_3mf *reader, rsti_array *array, size_t item_size)
{
    if (array->count) qsort(array->items, array->count, item_size, by_id);
    for (size_t i = 1; i < array->count; i++) {
        const uint8_t *item = (uint8_t *)array->items + i * item_size;
        if (by_id(item - item_size, item) == 0)
            return rsti_refuse(reader->loader->error, "two resources have the id %u",
                               (unsigned)((const rsti_3mf_id *)item)->number);
    }
    return true;
}

bool rsti_3mf_find_part(rsti_3mf *reader, rsti_text value, const char **path,
                        const rsti_zip_entry **entry)
{
    // A relative name is against the rules, and then means the folder of the usual root part.
    static const char folder[] = "3d/";
    *path = rsti_xml_copy_value(reader->loader, value);
    char *name = *path ? rsti_scratch(reader->loader, sizeof folder + strlen(*path), 1) : NULL;
    if (!name) return false;
    memcpy(name, folder, sizeof folder);
    char *given = memcpy(name + strlen(folder), *path, strlen(*path) + 1);
    rsti_zip_normalize(given);
    *entry = rsti_zip_find(&reader->zip, given);
    if (!*entry) *entry = rsti_zip_find(&reader->zip, name);
    return true;
}

static bool add_file(rsti_3mf *reader, const rsti_zip_entry *entry, uint32_t *index)
{
    uint32_t *number = &reader->file_of_entry[entry - reader->zip.entries];
    if (!*number) {
        if (!rsti_zip_claim(&reader->zip, entry)) return false;
        rsti_3mf_file *file = rsti_3mf_append(reader, &reader->files, sizeof *file);
        if (!file) return false;
        *file = (rsti_3mf_file){entry, rsti_source_in_memory((rst_bytes){0})};
        *number = (uint32_t)reader->files.count;
    }
    *index = *number - 1;
    return true;
}

bool rsti_3mf_refer_to_file(rsti_3mf *reader, rsti_text value, uint32_t *file)
{
    const char *path;
    const rsti_zip_entry *entry;
    if (!rsti_3mf_find_part(reader, value, &path, &entry)) return false;
    if (entry) return add_file(reader, entry, file);
    return rsti_refuse(reader->loader->error, "the package lacks its part \"%.200s\"", path);
}

bool rsti_3mf_unpack_text(rsti_3mf *reader, const rsti_zip_entry *entry, rsti_source *contents,
                          rsti_text *text)
{
    *contents = rsti_source_in_memory((rst_bytes){0});
    return rsti_zip_claim(&reader->zip, entry) &&
           rsti_zip_extract(&reader->zip, entry, contents, reader->loader->error) &&
           rsti_load_text(reader->loader, contents, text);
}

static bool follow_relationships(rsti_3mf *reader, const rsti_zip_entry **root)
{
    const rsti_zip_entry *entry = rsti_zip_find(&reader->zip, "_rels/.rels");
    if (!entry) return true;
    rsti_source contents;
    rsti_xml xml = {0};
    bool ok = rsti_3mf_unpack_text(reader, entry, &contents, &xml.rest);
    rsti_xml_element list, relationship;
    if (ok && rsti_xml_next_child(&xml, &(rsti_xml_element){0}, &list))
        while (ok && !*root && rsti_xml_next_child(&xml, &list, &relationship)) {
            static const char wanted[] = "/3dmodel";
            rsti_text type = rsti_xml_attribute(&relationship, "Type");
            const char *path;
            if (rsti_length(type) < strlen(wanted)) continue;
            type.at = type.end - strlen(wanted);
            if (rsti_is(type, wanted))
                ok = rsti_3mf_find_part(reader, rsti_xml_attribute(&relationship, "Target"), &path,
                                        root);
        }
    rsti_source_close(reader->loader->allocator, &contents);
    return ok;
}

// Scripts that write 3MF forget the relationships, or get them wrong.
static bool add_root_file(rsti_3mf *reader)
{
    const rsti_zip *zip = &reader->zip;
    const rsti_zip_entry *root = NULL;
    if (!follow_relationships(reader, &root)) return false;
    if (!root) root = rsti_zip_find(zip, "3d/3dmodel.model");
    if (!root) root = rsti_zip_find_extension(zip, "model");
    uint32_t first;
    return root ? add_file(reader, root, &first)
                : rsti_refuse(reader->loader->error, "the package holds no model part");
}

typedef struct unpacking {
    const rsti_zip *zip;
    rsti_3mf_file *files;
} unpacking;

static bool unpack_file(void *data, size_t index, rst_error *error)
{
    const unpacking *job = data;
    rsti_3mf_file *file = &job->files[index];
    return rsti_zip_extract(job->zip, file->entry, &file->contents, error);
}

// Reading the root adds the files that it refers to, which are then unpacked together.
static bool read_files(rsti_3mf *reader)
{
    for (uint32_t done = 0; done < reader->files.count;) {
        const size_t end = reader->files.count;
        unpacking job = {&reader->zip, (rsti_3mf_file *)reader->files.items + done};
        if (!rsti_run_jobs(reader->loader, end - done, unpack_file, &job)) return false;
        for (; done < end; done++) {
            rsti_3mf_file *file = (rsti_3mf_file *)reader->files.items + done;
            if (!rsti_load_text(reader->loader, &file->contents, &file->text) ||
                !rsti_3mf_read_model_part(reader, done))
                return false;
        }
    }
    return true;
}

static void free_reader(rsti_3mf *reader)
{
    const rst_allocator *allocator = reader->loader->allocator;
    for (size_t i = 0; i < reader->files.count; i++)
        rsti_source_close(allocator, &((rsti_3mf_file *)reader->files.items)[i].contents);
    for (size_t i = 0; i < reader->resources.count; i++) {
        rsti_3mf_resource *resource = (rsti_3mf_resource *)reader->resources.items + i;
        rst_free(allocator, resource->items.items);
        rsti_source_close(allocator, &resource->file);
        rst_image_destroy(resource->image);
    }
    for (size_t i = 0; i < reader->objects.count; i++) {
        rsti_3mf_object *object = (rsti_3mf_object *)reader->objects.items + i;
        rsti_draft_free(allocator, &object->draft);
        rst_free(allocator, object->traits);
    }
    for (size_t i = 0; i < reader->patches.count; i++)
        rst_mesh_release(((rsti_3mf_patch *)reader->patches.items)[i].part.mesh);
    const rsti_array *arrays[] = {&reader->files,     &reader->resources,   &reader->objects,
                                  &reader->stretches, &reader->items,       &reader->components,
                                  &reader->volumes,   &reader->patches,     &reader->filaments,
                                  &reader->looks,     &reader->batch_places};
    for (size_t i = 0; i < RSTI_COUNT_OF(arrays); i++)
        rst_free(allocator, arrays[i]->items);
}

bool rsti_read_3mf(rsti_loader *loader, rsti_source *source)
{
    rsti_3mf reader = {.loader = loader};
    if (!rsti_zip_open(loader, source, &reader.zip)) return false;
    reader.file_of_entry = rsti_scratch(loader, reader.zip.count, sizeof *reader.file_of_entry);
    loader->scene->up = (rst_vec3){0, 0, 1};
    const bool ok = reader.file_of_entry && add_root_file(&reader) && read_files(&reader) &&
                    rsti_3mf_read_meshes(&reader) &&
                    sort_by_id(&reader, &reader.resources, sizeof(rsti_3mf_resource)) &&
                    sort_by_id(&reader, &reader.objects, sizeof(rsti_3mf_object)) &&
                    rsti_3mf_read_slicer_project(&reader) && rsti_3mf_build(&reader) &&
                    rsti_3mf_add_materials(&reader);
    free_reader(&reader);
    return ok;
}
