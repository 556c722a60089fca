#include "worker/sandbox.h"

#include "spind/fault.h"
#include "spind/text.h"
#include "worker/process.h"
#include "worker/syscall_filter.h"

#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

/* This program enters by a descriptor, so it still starts after an upgrade replaced its file. */
#define INNER_PROGRAM "/proc/self/fd/" G_STRINGIFY(PROCESS_PROGRAM_FD)
#define INNER_CACHE "/spind/cache"
#define INNER_SCRATCH "/tmp"

static void show(GStrvBuilder *argv, const char *path)
{
    if (!g_str_has_prefix(path, "/usr/"))
        g_strv_builder_add_many(argv, "--ro-bind-try", path, path, NULL);
}

static void show_system(GStrvBuilder *argv)
{
    static const char *const ROOTS[] = {"/usr", "/bin", "/lib", "/lib64"};
    for (size_t i = 0; i < G_N_ELEMENTS(ROOTS); i++) {
        g_autofree char *target = g_file_read_link(ROOTS[i], NULL);
        if (target)
            g_strv_builder_add_many(argv, "--symlink", target, ROOTS[i], NULL);
        else
            show(argv, ROOTS[i]);
    }
    /* The C library and Java use huge pages only if they can read that these are on. */
    show(argv, "/sys/kernel/mm/transparent_hugepage");
    /* Debian's Java keeps its own settings there. */
    glob_t java = {0};
    glob("/etc/java-*-openjdk", 0, NULL, &java);
    for (size_t i = 0; i < java.gl_pathc; i++)
        show(argv, java.gl_pathv[i]);
    globfree(&java);
}

/* A Java outside /usr needs all of its home, the folder above bin. */
static void show_java_home(GStrvBuilder *argv, const char *java)
{
    g_autofree char *home = g_canonicalize_filename("../..", java);
    g_autofree char *modules = g_build_filename(home, "lib", "modules", NULL);
    if (g_file_test(modules, G_FILE_TEST_IS_REGULAR))
        show(argv, home);
}

static void show_tools(GStrvBuilder *argv, const Site *site)
{
    json_each (path, site->config->sandbox_paths)
        show(argv, path->valuestring);
    for (Tool tool = 0; tool < TOOL_KINDS; tool++) {
        const char *path = tools_path(site->toolset, tool, NULL);
        if (path)
            show(argv, path);
        if (path && tool == TOOL_JAVA)
            show_java_home(argv, path);
    }
    json_each (library, tools_libraries(site->toolset))
        if (tools_library_is_jar(library->valuestring))
            show(argv, library->valuestring);
}

/* A state folder below a visible one, such as /usr/local, is covered up. */
static void hide_state(GStrvBuilder *argv, const Site *site)
{
    g_autofree char *state = g_canonicalize_filename("../..", site->cache);
    bool visible = g_str_has_prefix(state, "/usr/");
    json_each (path, site->config->sandbox_paths)
        visible = visible || g_str_has_prefix(state, path->valuestring);
    if (visible)
        g_strv_builder_add_many(argv, "--tmpfs", state, "--remount-ro", state, NULL);
}

static char **command(const char *bwrap, const Site *site)
{
    g_autofree char *disk = g_strdup_printf("%" G_GINT64_FORMAT, site->config->disk_mb * MIB);
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, bwrap, "--unshare-all", "--unshare-user", "--disable-userns",
                            "--cap-drop", "ALL", "--uid", "65534", "--gid", "65534", "--as-pid-1",
                            "--new-session", "--size", disk, "--tmpfs", INNER_SCRATCH, NULL);
    show_system(argv);
    show_tools(argv, site);
    hide_state(argv, site);
    g_strv_builder_add_many(argv, "--ro-bind-try", site->cache, INNER_CACHE, "--proc", "/proc",
                            "--dev-bind", "/dev/null", "/dev/null", "--dev-bind", "/dev/urandom",
                            "/dev/urandom", "--dev-bind", "/dev/urandom", "/dev/random",
                            "--remount-ro", "/", INNER_PROGRAM, SANDBOX_FLAG, NULL);
    return g_strv_builder_end(argv);
}

static GBytes *encode_input(const Job *job)
{
    g_autoptr(Message) setup = message_new("setup");
    json_set_copy(setup->head, "config", job->site->config->json);
    json_set_copy(setup->head, "tools", job->site->toolset);
    /* The cgroup files that the default is read from are not in the sandbox. */
    json_set_number(json_get(json_get(setup->head, "config"), "limits"), "total_memory_mb",
                    job->site->config->total_memory_mb);
    g_autoptr(GBytes) request = message_encode(job->request);
    GByteArray *input = g_bytes_unref_to_array(message_encode(setup));
    g_byte_array_append(input, g_bytes_get_data(request, NULL), g_bytes_get_size(request));
    return g_byte_array_free_to_bytes(input);
}

static bool explain_failure(const ProcessResult *result, GError **error)
{
    g_autofree char *words = text_excerpt(result->output->str, 400);
    if (result->end == PROCESS_CANCELLED)
        return fault(error, FAULT_CANCELLED, "cancelled");
    if (!g_str_has_prefix(words, "bwrap:"))
        return fault(error, FAULT_UNAVAILABLE, "the job died in its sandbox (%d) %s", result->code,
                     words);
    return fault(error, FAULT_INTERNAL,
                 "the sandbox cannot start (%s); it needs bubblewrap 0.8 or later and unprivileged "
                 "user namespaces: set the sysctl user.max_user_namespaces above 0, and on Ubuntu "
                 "24.04 load spind's AppArmor profile",
                 words);
}

static int open_own_program(void)
{
    int fd = open("/proc/self/exe", O_PATH | O_CLOEXEC);
    int high = fcntl(fd, F_DUPFD_CLOEXEC, PROCESS_PROGRAM_FD + 1);
    close(fd);
    return high;
}

Message *sandbox_run(const Job *job, GError **error)
{
    const char *bwrap = tools_path(job->site->toolset, TOOL_BWRAP, error);
    if (!bwrap) {
        g_prefix_error(error, "the sandbox cannot start: ");
        return NULL;
    }
    g_auto(GStrv) argv = command(bwrap, job->site);
    g_autoptr(GBytes) input = encode_input(job);
    Process process = {.argv = (const char *const *)argv,
                       .folder = "/",
                       .input = input,
                       .shared_fd = memfd_create("reply", MFD_CLOEXEC),
                       .program_fd = open_own_program(),
                       .gauge_fd = job->site->gauge_fd,
                       .cancel_fd = job->site->cancel_fd,
                       .ends_unread = true};
    g_auto(ProcessResult) result = {0};
    Message *reply = NULL;
    if (process_run(&process, &result, error) &&
        (process_succeeded(&result) || explain_failure(&result, error))) {
        lseek(process.shared_fd, 0, SEEK_SET);
        reply = message_receive(process.shared_fd, error);
    }
    close(process.shared_fd);
    close(process.program_fd);
    return reply;
}

/* Signals at a parent's death, bubblewrap's own too, leave gaps while the sandbox starts: killed
 * then, bubblewrap leaves a child that waits for it for ever. A broken pipe stays broken. */
static void *end_with_worker(G_GNUC_UNUSED void *unused)
{
    while (poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, -1) < 1)
        continue;
    _exit(EXIT_FAILURE);
}

static bool serve(JobHandler *work, GError **error)
{
    g_autoptr(Message) setup = message_receive(STDIN_FILENO, error);
    g_autoptr(Message) request = setup ? message_receive(STDIN_FILENO, error) : NULL;
    g_autoptr(Config) config =
        request ? config_from_json(json_get(setup->head, "config"), error) : NULL;
    if (!config || !syscall_filter_load_common(error))
        return false;
    g_thread_unref(g_thread_new("lifeline", end_with_worker, NULL));
    Site site = {config,
                 json_get(setup->head, "tools"),
                 INNER_SCRATCH,
                 INNER_CACHE,
                 .confined = true,
                 .gauge = gauge_map(PROCESS_GAUGE_FD),
                 .gauge_fd = PROCESS_GAUGE_FD};
    g_autoptr(Message) reply = work(&site, request);
    return message_send(PROCESS_SHARED_FD, reply, error);
}

int sandbox_main(JobHandler *work)
{
    /* Stages share our user: keep them from tracing us or reaching the reply. */
    prctl(PR_SET_DUMPABLE, 0);
    fcntl(PROCESS_SHARED_FD, F_SETFD, FD_CLOEXEC);
    fcntl(PROCESS_GAUGE_FD, F_SETFD, FD_CLOEXEC);
    close(PROCESS_PROGRAM_FD);
    prctl(PR_SET_NAME, "spind-confined");
    g_autoptr(GError) error = NULL;
    if (serve(work, &error))
        return EXIT_SUCCESS;
    g_printerr("%s\n", error->message);
    return EXIT_FAILURE;
}
