/* How prof fetch reaches a program that has PROF_LISTEN=1.
 *
 * The program listens on an abstract Unix socket, which has no file and ends with the process. A
 * client only connects. The one reply is an int: an errno value, or 0 with the descriptor of a file
 * in memory that holds the profile. So the program never waits for a client. */
#ifndef PROF_BASE_FETCH_SOCKET_H
#define PROF_BASE_FETCH_SOCKET_H

#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "base/text.h"

struct fetch_address {
  struct sockaddr_un name;
  socklen_t size;
};

/* Containers that share a network may have equal pids, so the name includes the pid namespace. */
static inline struct fetch_address fetch_address_of(uint64_t pid) {
  struct fetch_address address = {.name.sun_family = AF_UNIX};
  struct stat space = {0};
  stat("/proc/self/ns/pid", &space);
  char *end = stpcpy(address.name.sun_path + 1, "profrewrite.");
  end = stpcpy(stpcpy(stpcpy(end, spell_integer(space.st_ino).text), "."), spell_integer(pid).text);
  address.size = (socklen_t)(end - (char *)&address.name);
  return address;
}

struct fetch_reply {
  int error;
  struct iovec bytes;
  struct msghdr message;
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

/* Makes `message` ready for sendmsg or recvmsg. */
static inline void fetch_reply_start(struct fetch_reply *reply) {
  *reply = (struct fetch_reply){.bytes = {&reply->error, sizeof reply->error},
                                .message = {.msg_iov = &reply->bytes,
                                            .msg_iovlen = 1,
                                            .msg_control = reply->control,
                                            .msg_controllen = sizeof reply->control}};
}

#endif
