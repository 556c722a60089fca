#include "class/unpacker.h"

#include "spind/course/names.h"
#include "spind/fault.h"
#include "spind/formats.h"

#include <archive.h>
#include <archive_entry.h>
#include <limits.h>
#include <string.h>

#define BLOCK_SIZE 65536

struct Unpacker {
    struct archive *archive;
    struct archive_entry *entry; /* the archive's */
    const Intake *intake;
    Allowance *allowance;
    GString *path;
    char block[BLOCK_SIZE];
};

bool intake_check(const Intake *intake, GError **error)
{
    g_autofree char *sample =
        intake->code_page ? g_convert("a", -1, "UTF-8", intake->code_page, NULL, NULL, NULL) : NULL;
    return sample || !intake->code_page ||
           fault(error, FAULT_INPUT,
                 "--code-page: \"%s\" is not known; give one such as CP866, CP850 or CP932",
                 intake->code_page);
}

/* A class mixes Windows' names with macOS's, which are UTF-8 without saying so. libarchive's own
 * option would read both in the code page. */
char *intake_name(const Intake *intake, const char *name)
{
    char *converted = intake->code_page && !g_utf8_validate(name, -1, NULL)
                          ? g_convert(name, -1, "UTF-8", intake->code_page, NULL, NULL, NULL)
                          : NULL;
    return converted ? converted : g_strdup(name);
}

static bool intake_wants_kind(const Intake *intake, const char *path)
{
    for (const char *const *name = intake->wanted; name && *name; name++)
        if (strrchr(*name, '.') && path_has_extension(path, strrchr(*name, '.')))
            return true;
    return intake->keeps_documents || format_of(path);
}

static bool damaged(const Unpacker *unpacker, GError **error)
{
    const char *cause = archive_error_string(unpacker->archive);
    g_autofree char *line = g_strchomp(g_strdup(cause ? cause : "cut short"));
    return fault(error, FAULT_INPUT, "the archive is damaged or not readable (%s)", line);
}

static Unpacker *unpacker_new(const Intake *intake, Allowance *allowance)
{
    Unpacker *unpacker = g_new(Unpacker, 1);
    struct archive *archive = unpacker->archive = archive_read_new();
    unpacker->entry = NULL;
    unpacker->intake = intake;
    unpacker->allowance = allowance;
    unpacker->path = g_string_new(NULL);
    /* Read as a stream, a zip that was cut short would pass for one with fewer files. */
    archive_read_support_format_zip_seekable(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    return unpacker;
}

static Unpacker *opened(Unpacker *unpacker, int status, GError **error)
{
    if (status != ARCHIVE_OK)
        damaged(unpacker, error);
    else if (archive_filter_count(unpacker->archive) > 2) /* the inner layers go uncounted */
        fault(error, FAULT_INPUT, "the archive is compressed several times over");
    else
        return unpacker;
    unpacker_free(unpacker);
    return NULL;
}

Unpacker *unpacker_of_file(const char *path, const Intake *intake, Allowance *allowance,
                           GError **error)
{
    Unpacker *unpacker = unpacker_new(intake, allowance);
    return opened(unpacker, archive_read_open_filename(unpacker->archive, path, BLOCK_SIZE), error);
}

Unpacker *unpacker_of_bytes(GBytes *content, const Intake *intake, Allowance *allowance,
                            GError **error)
{
    Unpacker *unpacker = unpacker_new(intake, allowance);
    size_t size;
    const void *data = g_bytes_get_data(content, &size);
    return opened(unpacker, archive_read_open_memory(unpacker->archive, data, size), error);
}

void unpacker_free(Unpacker *unpacker)
{
    archive_read_free(unpacker->archive);
    g_string_free(unpacker->path, true);
    g_free(unpacker);
}

/* Only a zip can jump over an entry; the library would unpack the others' without counting. */
static bool pass_entry(Unpacker *unpacker, GError **error)
{
    if (!unpacker->entry ||
        (archive_format(unpacker->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP)
        return true;
    la_ssize_t size;
    while ((size = archive_read_data(unpacker->archive, unpacker->block, BLOCK_SIZE)) > 0)
        if (!allowance_spend(unpacker->allowance, size, 0, error))
            return false;
    return size == 0 || damaged(unpacker, error);
}

const char *unpacker_next(Unpacker *unpacker, GError **error)
{
    if (!pass_entry(unpacker, error))
        return NULL;
    int status = archive_read_next_header(unpacker->archive, &unpacker->entry);
    if (status == ARCHIVE_EOF)
        return NULL;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
        damaged(unpacker, error);
        return NULL;
    }
    const char *path = archive_entry_pathname(unpacker->entry);
    if (!path)
        path = "\uFFFD";
    if (!allowance_spend(unpacker->allowance, strlen(path), 1, error))
        return NULL;
    while (g_str_has_prefix(path, "./"))
        path += 2;
    g_autofree char *name = intake_name(unpacker->intake, path);
    g_string_truncate(g_string_assign(unpacker->path, name), PATH_MAX);
    if (archive_entry_filetype(unpacker->entry) == AE_IFDIR && *path &&
        !g_str_has_suffix(path, "/"))
        g_string_append_c(unpacker->path, '/');
    return unpacker->path->str;
}

char *unpacker_link(const Unpacker *unpacker)
{
    const char *from_top = archive_entry_hardlink(unpacker->entry);
    if (!from_top)
        return g_strdup(archive_entry_symlink(unpacker->entry));
    /* Climbing no higher than needed keeps a link within one student's folder inside it. */
    const char *path = unpacker->path->str;
    while (g_str_has_prefix(from_top, "./"))
        from_top += 2;
    for (size_t part; path[part = strcspn(path, "/")] && strncmp(path, from_top, part + 1) == 0;) {
        path += part + 1;
        from_top += part + 1;
    }
    GString *target = g_string_new(NULL);
    for (; (path = strchr(path, '/')); path++)
        g_string_append(target, "../");
    return g_string_free(g_string_append(target, from_top), false);
}

static bool fits(gint64 size, gint64 limit, GError **error)
{
    return size <= limit ||
           fault(error, FAULT_LIMIT, "larger than the limit of %d MiB", (int)(limit / MIB));
}

static bool read_blocks(Unpacker *unpacker, Allowance *allowance, GString *content, GError **error)
{
    bool is_archive = names_archive_extension(unpacker->path->str) > 0;
    bool always_kept = is_archive || intake_wants_kind(unpacker->intake, unpacker->path->str);
    gint64 limit = is_archive ? BLOB_MAX_SIZE : UNPACKER_FILE_LIMIT;
    if (!fits(archive_entry_size(unpacker->entry), limit, error) ||
        !allowance_spend(allowance, 0, 0, error))
        return false;
    la_ssize_t size;
    while ((size = archive_read_data(unpacker->archive, unpacker->block, BLOCK_SIZE)) > 0) {
        if (!always_kept && content->len == 0 && memchr(unpacker->block, '\0', size))
            return allowance_spend(allowance, size, 0, error) &&
                   fault(error, FAULT_INPUT, "the file is UTF-16 or binary; save it as UTF-8");
        g_string_append_len(content, unpacker->block, size);
        if (!allowance_spend(allowance, size, 0, error) || !fits(content->len, limit, error))
            return false;
    }
    return size == 0 || damaged(unpacker, error);
}

GBytes *unpacker_read(Unpacker *unpacker, Allowance *allowance, GError **error)
{
    g_autoptr(GString) content = g_string_new(NULL);
    if (archive_entry_filetype(unpacker->entry) != AE_IFREG)
        fault(error, FAULT_INPUT, "not a regular file");
    else if (archive_entry_is_encrypted(unpacker->entry))
        fault(error, FAULT_INPUT, "the archive is protected by a password");
    else if (read_blocks(unpacker, allowance, content, error)) {
        size_t size = content->len;
        char *data = g_string_free(g_steal_pointer(&content), false);
        return g_bytes_new_take(g_realloc(data, size + 1), size);
    }
    return NULL;
}
