/* PROF_LISTEN: gives prof fetch the profile so far, from a thread of its own. base/fetch_socket.h
 * describes the exchange. */
#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/fetch_socket.h"
#include "base/standard_error.h"
#include "base/stream.h"
#include "base/system.h"
#include "base/wait.h"
#include "config/options.h"
#include "config/run.h"
#include "process/publish.h"
#include "record/observer.h"
#include "report/files.h"
#include "support/own_threads.h"

enum { UNMAPPED_USER = 65534, BACKLOG = 64 };

struct reply_file {
  int descriptor, error;
};

static void deliver(void *destination, const char *bytes, size_t size) {
  struct reply_file *file = destination;
  if (!file->error) file->error = stream_write(file->descriptor, bytes, size);
}

static struct reply_file write_profile(void) {
  struct reply_file file = {(int)syscall(SYS_memfd_create, "profile", MFD_CLOEXEC), 0};
  if (file.descriptor < 0) return (struct reply_file){-1, errno};
  struct profile profile = {0};
  struct scratch scratch = {0};
  if (publish_take(&profile, &scratch))
    json_write(&(struct text){.deliver = deliver, .destination = &file}, &profile);
  else
    file.error = ENOMEM;
  scratch_free(&scratch);
  return file;
}

/* In a user namespace, every user from outside it looks like the user "nobody". */
static bool sees_all_users(void) {
  char map[128];
  return system_read_file("/proc/self/uid_map", map, sizeof map) && strstr(map, " 4294967295");
}

/* The user is read each time, since a server may have given up its first one. */
static bool is_own_user(int client) {
  struct ucred peer;
  socklen_t size = sizeof peer;
  return syscall(SYS_getsockopt, client, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == getuid() && (peer.uid != UNMAPPED_USER || sees_all_users());
}

static void answer(int client) {
  struct reply_file file = is_own_user(client) ? write_profile() : (struct reply_file){-1, EACCES};
  struct fetch_reply reply;
  fetch_reply_start(&reply);
  struct cmsghdr *header = CMSG_FIRSTHDR(&reply.message);
  *header = (struct cmsghdr){CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
  memcpy(CMSG_DATA(header), &file.descriptor, sizeof(int));
  if ((reply.error = file.error)) reply.message.msg_controllen = 0;
  syscall(SYS_sendmsg, client, &reply.message, MSG_DONTWAIT | MSG_NOSIGNAL);
  if (file.descriptor >= 0) syscall(SYS_close, file.descriptor);
}

/* Returns -1 after a warning. */
static int open_listener(void) {
  /* In the program's table of descriptors, a forked child would inherit the socket, and the program
   * could close it and reuse its number. */
  if (!own_thread_has_own_descriptors()) {
    warn("PROF_LISTEN has no effect, since the kernel refuses close_range; it needs Linux 5.9");
    return -1;
  }
  struct fetch_address address = fetch_address_of((uint64_t)system_process_id());
  int listener = (int)syscall(SYS_socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (listener >= 0 && syscall(SYS_bind, listener, &address.name, address.size) == 0 &&
      syscall(SYS_listen, listener, BACKLOG) == 0)
    return listener;
  warn("PROF_LISTEN has no effect, since its socket @%s cannot be made: %s; PROF_FLUSH needs none",
       address.name.sun_path + 1, system_error_text(errno));
  return -1;
}

static void answer_for_ever(void) {
  int listener = open_listener();
  if (listener < 0) wait_sleep(NO_DEADLINE); /* a job must not return */
  for (;;) {
    int client = (int)syscall(SYS_accept4, listener, NULL, NULL, SOCK_CLOEXEC);
    if (client >= 0) {
      answer(client);
      syscall(SYS_close, client);
    } else if (errno != EINTR) {
      wait_sleep(NS_PER_SECOND); /* the system is short of memory or descriptors */
    }
  }
}

static bool is_wanted(void) { return options.listen == SWITCH_ON && run_is_chosen(); }

static void start(void) {
  static const struct own_thread_job job = {"prof-listen", "PROF_LISTEN", answer_for_ever};
  own_thread_start(&job);
}

struct observer listen_observer = {.is_wanted = is_wanted, .start = start, .after_fork = start};
