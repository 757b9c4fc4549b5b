/* prof fetch */
#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "base/fetch_socket.h"
#include "base/wait.h"
#include "base/words.h"
#include "result.h"
#include "subtract_profiles.h"

enum {
  /* A process that has only just started or forked needs a moment before it listens. */
  SECONDS_TO_START = 2,
  /* More than the runtime allows for naming sampled functions. */
  SECONDS_TO_ANSWER = 150,
};

/* The letter that ps shows, or 0 if that cannot be read. */
static int state_of(pid_t pid) {
  char status[512];
  const char *path = joined("/proc/", spell_integer((uint64_t)pid).text, "/stat");
  const char *name_end =
      system_read_file(path, status, sizeof status) ? strrchr(status, ')') : NULL;
  return name_end && name_end[1] ? name_end[2] : 0;
}

static bool exists(pid_t pid) { return kill(pid, 0) == 0 || errno != ESRCH; }

static int connect_to(pid_t pid) {
  struct fetch_address address = fetch_address_of((uint64_t)pid);
  int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (server < 0) fail("cannot make a socket: %s", strerror(errno));
  setsockopt(server, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = SECONDS_TO_ANSWER},
             sizeof(struct timeval));
  setsockopt(server, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 1},
             sizeof(struct timeval));
  struct wait wait = wait_at_most((uint64_t)SECONDS_TO_START * NS_PER_SECOND);
  while (connect(server, (struct sockaddr *)&address.name, address.size) != 0) {
    if (errno != ECONNREFUSED) fail("cannot reach process %d: %s", pid, strerror(errno));
    if (!exists(pid)) fail("there is no process %d, or it has ended", pid);
    if (wait_nap(&wait)) continue;
    if (state_of(pid) == 'Z') fail("process %d has ended", pid);
    fail("process %d does not listen; it must be profiled, and started with PROF_LISTEN=1", pid);
  }
  /* Any process can take any free name. */
  struct ucred peer = {0};
  getsockopt(server, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
  if (peer.pid != pid) fail("another process, %d, holds the socket of process %d", peer.pid, pid);
  return server;
}

static void await_reply(pid_t pid, int server, struct fetch_reply *reply) {
  for (int seconds = 0; seconds < SECONDS_TO_ANSWER; seconds++) {
    fetch_reply_start(reply);
    ssize_t size = recvmsg(server, &reply->message, MSG_CMSG_CLOEXEC);
    if (size == sizeof reply->error) return;
    if (size >= 0 || (errno != EAGAIN && errno != EINTR))
      fail("process %d ended before it answered", pid);
    if (state_of(pid) == 'T') fail("process %d is stopped; kill -CONT %d lets it answer", pid, pid);
  }
  fail("process %d did not answer in %d seconds", pid, SECONDS_TO_ANSWER);
}

/* Returns a file with the profile as it was just after connecting. */
static FILE *receive(pid_t pid, int server) {
  int descriptor = -1;
  struct fetch_reply reply;
  await_reply(pid, server, &reply);
  close(server);
  if (reply.error == EACCES)
    fail("process %d answers only its own user; run this as that user, as with sudo -u", pid);
  if (reply.error) fail("process %d could not make its profile: %s", pid, strerror(reply.error));
  const struct cmsghdr *header = CMSG_FIRSTHDR(&reply.message);
  if (!header || header->cmsg_type != SCM_RIGHTS)
    fail("the profile of process %d did not arrive; raise the limit on open files", pid);
  memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
  FILE *file = fdopen(descriptor, "rb");
  if (!file || fseek(file, 0, SEEK_SET) != 0)
    fail("cannot read the profile of process %d: %s", pid, strerror(errno));
  return file;
}

static FILE *ask(pid_t pid) { return receive(pid, connect_to(pid)); }

/* Ctrl-C ends the wait, and what has been measured until then is kept. */
static void wait_until(uint64_t end_ns, pid_t pid) {
  sigset_t interrupt, previous;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  sigprocmask(SIG_BLOCK, &interrupt, &previous);
  for (uint64_t now; (now = system_time_ns(CLOCK_MONOTONIC)) < end_ns && exists(pid);) {
    struct timespec left = {.tv_nsec = (long)min_u64(end_ns - now, NS_PER_SECOND / 2)};
    if (sigtimedwait(&interrupt, NULL, &left) == SIGINT) break;
  }
  sigprocmask(SIG_SETMASK, &previous, NULL);
}

static void fetch_interval(pid_t pid, uint64_t length_ns, struct named_profile *later) {
  struct named_profile earlier = {.name = "the start of the interval"};
  int server = connect_to(pid);
  uint64_t end_ns = system_time_ns(CLOCK_MONOTONIC) + length_ns;
  FILE *first = receive(pid, server);
  wait_until(end_ns, pid);
  if (!exists(pid))
    fail("process %d ended within the interval, which is lost; for the rest of a run, fetch its "
         "profile and subtract that from the one that PROF_OUTPUT saves",
         pid);
  load_stream(ask(pid), later->name = "its end", &later->profile, &heap);
  load_stream(first, earlier.name, &earlier.profile, &heap);
  subtract_profiles(later, &earlier);
}

static int run(int argc, char **argv) {
  static const struct option options[] = {{"for", required_argument, NULL, 'f'},
                                          {"output", required_argument, NULL, 'o'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  const char *output = NULL;
  uint64_t length_ns = 0, pid;
  for (int option; (option = next_option(&fetch_command, argc, argv, ":ho:", options)) != -1;) {
    if (option == 'o') output = optarg;
    if (option == 'f' && (!word_to_nanoseconds(word_trimmed(optarg), &length_ns) || !length_ns))
      fail("--for takes seconds, such as 30 or 0.5, not \"%s\"", optarg);
  }
  if (argc - optind != 1 || !word_to_number(word_trimmed(argv[optind]), &pid) || !pid ||
      pid > INT_MAX)
    fail("fetch takes the id of one process; see prof fetch --help");
  result_check_name(&fetch_command, output);

  struct named_profile fetched = {.name = joined("the profile of process ", argv[optind], "")};
  if (length_ns)
    fetch_interval((pid_t)pid, length_ns, &fetched);
  else
    load_stream(ask((pid_t)pid), fetched.name, &fetched.profile, &heap);
  result_write(&fetched.profile, output);
  return 0;
}

const struct command fetch_command = {
    "fetch", "ask a running program for its profile",
    "usage: prof fetch [--for SECONDS] [-o OUT] PID\n\n"
    "  --for SECONDS   profile the next so many seconds, or until Ctrl-C, and not the run so far\n"
    "  -o OUT          also save the profile, for the other commands\n\n"
    "The program must have been started with PROF_LISTEN=1, and answers only its own user.\n",
    run};
