#include "host_memory.h"
#include "spind/files.h"

/* Pairs of a path below /sys/fs/cgroup and its text follow, up to a NULL. */
static int allowed_mb(const char *groups, const char *const *limits)
{
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    g_autoptr(Files) files = files_new();
    files_put_text(files, "proc/self/cgroup", groups);
    for (; *limits; limits += 2) {
        g_autofree char *path = g_strconcat("sys/fs/cgroup/", limits[0], NULL);
        files_put_text(files, path, limits[1]);
    }
    g_assert_true(files_write(files, root, NULL));
    int allowed = host_memory_allowed_mb(root);
    folder_remove(root);
    return allowed;
}

#define ALLOWED(groups, ...) allowed_mb(groups, (const char *[]){__VA_ARGS__, NULL})

static void test_limits(void)
{
    const char *service = "0::/system.slice/spind.service\n";
    const char *own = "system.slice/spind.service/memory.max";
    g_assert_cmpint(ALLOWED(service, own, "max\n"), ==, host_memory_installed_mb());
    g_assert_cmpint(ALLOWED(service, own, "104857600\n"), ==, 100);
    g_assert_cmpint(ALLOWED(service, own, "104857600\n", "system.slice/memory.high", "52428800\n"),
                    ==, 50);
    g_assert_cmpint(ALLOWED("0::/\n", "memory.max", "104857600\n"), ==, 100);
    g_assert_cmpint(
        ALLOWED("4:memory:/docker/1\n0::/\n", "memory/memory.limit_in_bytes", "104857600\n"), ==,
        100);
    g_assert_cmpint(
        ALLOWED("4:memory:/a\n", "memory/a/memory.limit_in_bytes", "9223372036854771712\n"), ==,
        host_memory_installed_mb());
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/host-memory/limits", test_limits);
    return g_test_run();
}
