#include "http/door.h"

#include "http/peer.h"

#include <pwd.h>
#include <string.h>

void door_for_caller(Door *door, int port, const char *secret)
{
    /* A browser keeps one set of cookies for all ports. */
    *door = (Door){g_strdup("http://"),
                   {g_strdup_printf("127.0.0.1:%d", port), g_strdup_printf("localhost:%d", port)},
                   secret,
                   .cookie = g_strdup_printf("spind-%d", port)};
}

bool door_for_class(Door *door, const WebOptions *options, GError **error)
{
    const char *host = strstr(options->origin, "://") + 3;
    door->scheme = g_strndup(options->origin, host - options->origin);
    door->hosts[0] = g_strndup(host, strcspn(host, "/"));
    /* Browsers leave the usual port out. */
    if (g_str_has_suffix(door->hosts[0], g_str_equal(door->scheme, "http://") ? ":80" : ":443"))
        *strrchr(door->hosts[0], ':') = '\0';
    door->user_header = options->user_header;
    const struct passwd *proxy = getpwnam(options->proxy_user);
    guint64 uid = proxy ? proxy->pw_uid : 0;
    if (!proxy && !g_ascii_string_to_unsigned(options->proxy_user, 10, 0, G_MAXUINT32, &uid, NULL))
        return fault(error, FAULT_INPUT, "--proxy-user: there is no account \"%s\"",
                     options->proxy_user);
    door->proxy_uid = uid;
    return true;
}

void door_clear(Door *door)
{
    g_free(door->scheme);
    g_free(door->hosts[0]);
    g_free(door->hosts[1]);
    g_free(door->cookie);
}

static bool is_our_host(const Door *door, const char *host)
{
    for (char *const *own = door->hosts; host && *own; own++)
        if (g_ascii_strcasecmp(*own, host) == 0)
            return true;
    return false;
}

/* Another site may link to the page, but not to what the page calls. */
static bool is_our_origin(const Door *door, struct MHD_Connection *connection, const char *path)
{
    const char *origin = request_header(connection, "Origin");
    const char *site = request_header(connection, "Sec-Fetch-Site");
    g_autofree char *own = g_strconcat(door->scheme, request_header(connection, "Host"), NULL);
    return (!origin || g_ascii_strcasecmp(origin, own) == 0) &&
           (!site || g_str_equal(path, "/") || g_str_equal(site, "same-origin") ||
            g_str_equal(site, "none"));
}

/* In a time that does not tell how much of it was right. */
static bool is_secret(const char *secret, const char *guess)
{
    size_t length = strlen(secret);
    if (!guess || strlen(guess) != length)
        return false;
    unsigned difference = 0;
    for (size_t i = 0; i < length; i++)
        difference |= guess[i] ^ secret[i];
    return difference == 0;
}

static Response not_signed_in(const char *path, const char *advice)
{
    g_autofree char *text = g_strconcat("You are not signed in. ", advice, NULL);
    g_autoptr(GBytes) content = g_bytes_new(text, strlen(text));
    return g_str_equal(path, "/") ? response_new(MHD_HTTP_UNAUTHORIZED, TEXT_TYPE, content)
                                  : response_refusal(MHD_HTTP_UNAUTHORIZED, "denied", text);
}

/* The secret leaves the address bar. A strict cookie would not be sent at the end of a redirection
 * that began in a terminal's or a file's link. */
static Response sign_in(const Door *door, const char *pass)
{
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    g_autofree char *cookie =
        g_strdup_printf("%s=%s; Path=/; HttpOnly; SameSite=Lax", door->cookie, pass);
    Response response = response_new(MHD_HTTP_SEE_OTHER, TEXT_TYPE, nothing);
    MHD_add_response_header(response.body, "Set-Cookie", cookie);
    MHD_add_response_header(response.body, "Location", "/");
    return response;
}

static gint64 peer_of(struct MHD_Connection *connection)
{
    return peer_uid(
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
}

/* A browser shows its cookie to every port of this machine, and so to other users' servers. The
 * cookie is therefore good only from the account that it was given to. */
static char *pass_for(const Door *door, struct MHD_Connection *connection)
{
    g_autofree char *holder = g_strdup_printf("%" G_GINT64_FORMAT, peer_of(connection));
    return g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)door->secret,
                                     strlen(door->secret), holder, -1);
}

static Response admit_caller(const Door *door, struct MHD_Connection *connection, const char *path)
{
    g_autofree char *pass = pass_for(door, connection);
    const char *token = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "token");
    if (g_str_equal(path, "/") && is_secret(door->secret, token))
        return sign_in(door, pass);
    if (is_secret(pass, MHD_lookup_connection_value(connection, MHD_COOKIE_KIND, door->cookie)))
        return (Response){0};
    return not_signed_in(path, "Open the link that `spinctl web` printed, and keep its cookie.");
}

typedef struct {
    const char *name;
    int count;
} Tally;

static enum MHD_Result count_header(void *data, G_GNUC_UNUSED enum MHD_ValueKind kind,
                                    const char *name, G_GNUC_UNUSED const char *value)
{
    Tally *tally = data;
    tally->count += g_ascii_strcasecmp(name, tally->name) == 0;
    return MHD_YES;
}

/* Of two such headers, one may be the user's own. */
static Response admit_named(const Door *door, struct MHD_Connection *connection, const char *path,
                            const char **user)
{
    Tally tally = {door->user_header, 0};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, count_header, &tally);
    *user = request_header(connection, door->user_header);
    if (tally.count != 1 || !*user || !**user || !g_utf8_validate(*user, -1, NULL))
        return not_signed_in(path, "The proxy must name exactly one user, in UTF-8.");
    /* A page that one user left open must not hand their work in as the next who signs on. */
    g_autofree char *owner =
        g_uri_unescape_string(request_header(connection, "Spind-Page-Of"), NULL);
    return !owner || g_str_equal(owner, *user)
               ? (Response){0}
               : not_signed_in(path, "This page was opened by another user.");
}

Response door_admit(const Door *door, struct MHD_Connection *connection, const char *path,
                    const char **user)
{
    *user = NULL;
    if (!door->secret && peer_of(connection) != door->proxy_uid)
        return response_refusal(MHD_HTTP_FORBIDDEN, "denied", "only the proxy may connect");
    if (!is_our_host(door, request_header(connection, "Host")))
        return response_refusal(MHD_HTTP_MISDIRECTED_REQUEST, "denied",
                                "the request is for another host");
    if (!is_our_origin(door, connection, path))
        return response_refusal(MHD_HTTP_FORBIDDEN, "denied",
                                "the request comes from another site");
    return door->secret ? admit_caller(door, connection, path)
                        : admit_named(door, connection, path, user);
}
