#include "server/identity.h"

#include "spind/fault.h"
#include "spind/text.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define ENTRY_BYTES 16384
#define MOST_GROUPS 1024
#define LONGEST_NAME 200

static bool peer_of(int fd, struct ucred *peer)
{
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, peer, &(socklen_t){sizeof *peer}) == 0;
}

bool identity_read_uid(int fd, Caller *caller)
{
    struct ucred peer;
    if (!peer_of(fd, &peer))
        return false;
    caller->uid = peer.uid;
    return true;
}

static bool find_group(const char *name, gid_t *gid)
{
    /* The entry lists every member, so its size is unknown. */
    for (size_t size = ENTRY_BYTES;; size *= 4) {
        g_autofree char *buffer = g_malloc(size);
        struct group entry, *found = NULL;
        if (getgrnam_r(name, &entry, buffer, size, &found) == ERANGE)
            continue;
        if (found)
            *gid = found->gr_gid;
        return found != NULL;
    }
}

bool identity_check_group(const char *staff_group, GError **error)
{
    return !staff_group || find_group(staff_group, &(gid_t){0}) ||
           fault(error, FAULT_INPUT, "staff_group: there is no group \"%s\"", staff_group);
}

static bool contains(const gid_t *groups, size_t count, gid_t gid)
{
    while (count-- > 0)
        if (groups[count] == gid)
            return true;
    return false;
}

static bool process_has_group(int fd, gid_t gid)
{
    struct ucred peer;
    gid_t groups[MOST_GROUPS];
    socklen_t size = sizeof groups;
    return (peer_of(fd, &peer) && peer.gid == gid) ||
           (getsockopt(fd, SOL_SOCKET, SO_PEERGROUPS, groups, &size) == 0 &&
            contains(groups, size / sizeof *groups, gid));
}

/* So that a teacher who was just added to the group need not log in again. */
static bool user_has_group(const struct passwd *user, gid_t gid)
{
    gid_t groups[MOST_GROUPS];
    int count = MOST_GROUPS;
    return user && getgrouplist(user->pw_name, user->pw_gid, groups, &count) >= 0 &&
           contains(groups, count, gid);
}

bool identity_is_gateway(const Config *config, const Caller *caller)
{
    g_autofree char *number = g_strdup_printf("%u", caller->uid);
    return config->gateway &&
           (g_str_equal(config->gateway, caller->name) || g_str_equal(config->gateway, number));
}

void identity_look_up(int fd, const Config *config, Caller *caller)
{
    char buffer[ENTRY_BYTES];
    struct passwd entry, *user = NULL;
    getpwuid_r(caller->uid, &entry, buffer, sizeof buffer, &user);
    caller->name = user ? g_utf8_make_valid(user->pw_name, -1) : g_strdup_printf("%u", caller->uid);
    gid_t staff;
    caller->staff = !identity_is_gateway(config, caller) &&
                    (caller->uid == 0 || caller->uid == geteuid() ||
                     (config->staff_group && find_group(config->staff_group, &staff) &&
                      (process_has_group(fd, staff) || user_has_group(user, staff))));
}

static bool check_name(const char *name, GError **error)
{
    g_autofree char *printable = text_printable(name, false);
    return (*name && strlen(name) <= LONGEST_NAME && g_str_equal(name, printable)) ||
           fault(error, FAULT_DENIED, "a user's name is 1 to %d bytes of printable text",
                 LONGEST_NAME);
}

bool identity_look_up_name(const char *name, const Config *config, Caller *caller, GError **error)
{
    if (!check_name(name, error))
        return false;
    char buffer[ENTRY_BYTES];
    struct passwd entry, *user = NULL;
    int failure = getpwnam_r(name, &entry, buffer, sizeof buffer, &user);
    if (failure && failure != ENOENT)
        return fault(error, FAULT_UNAVAILABLE, "cannot look up \"%s\": %s", name,
                     g_strerror(failure));
    caller->uid = user ? user->pw_uid : FIRST_WEB_UID;
    caller->name = g_utf8_make_valid(user ? user->pw_name : name, -1);
    /* Whoever signs on as "root" elsewhere is not this machine's. */
    if (user && (caller->uid == 0 || caller->uid == geteuid() || caller->uid >= FIRST_WEB_UID ||
                 identity_is_gateway(config, caller)))
        return fault(error, FAULT_DENIED, "the account \"%s\" cannot be used from the web", name);
    gid_t staff;
    caller->staff = user && config->staff_group && find_group(config->staff_group, &staff) &&
                    user_has_group(user, staff);
    json_each (teacher, config->gateway_staff)
        caller->staff |= g_str_equal(teacher->valuestring, caller->name);
    return true;
}
