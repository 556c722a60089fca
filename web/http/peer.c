#include "http/peer.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <unistd.h>

/* Asks the kernel for the socket whose own address is `far`. */
static gint64 owner_of(const struct sockaddr_in *far, const struct sockaddr_in *near)
{
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 wanted;
    } question = {{sizeof question, SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
                  {AF_INET, IPPROTO_TCP,
                   .id = {far->sin_port,
                          near->sin_port,
                          {far->sin_addr.s_addr},
                          {near->sin_addr.s_addr},
                          .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg found;
    } answer = {0};
    int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (kernel < 0)
        return PEER_UNKNOWN;
    if (send(kernel, &question, sizeof question, 0) > 0)
        recv(kernel, &answer, sizeof answer, 0);
    close(kernel);
    /* A socket that its process has closed has no inode, and is said to be root's. */
    return answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY && answer.found.idiag_inode
               ? (gint64)answer.found.idiag_uid
               : PEER_UNKNOWN;
}

gint64 peer_uid(int fd)
{
    struct sockaddr_in near = {0}, far = {0};
    struct ucred peer;
    if (getsockname(fd, (struct sockaddr *)&near, &(socklen_t){sizeof near}) != 0)
        return PEER_UNKNOWN;
    if (near.sin_family == AF_INET)
        return getpeername(fd, (struct sockaddr *)&far, &(socklen_t){sizeof far}) == 0
                   ? owner_of(&far, &near)
                   : PEER_UNKNOWN;
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0
               ? (gint64)peer.uid
               : PEER_UNKNOWN;
}
