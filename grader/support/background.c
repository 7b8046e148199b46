#include "grader/support/background.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

Background background_start(void (*work)(void *context, Text *reply), void *context) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return (Background){0};
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    Text reply = {0};
    work(context, &reply);
    FILE *stream = fdopen(ends[1], "w");
    _exit(!stream || fwrite(text_string(&reply), 1, reply.length, stream) != reply.length ||
          fclose(stream) != 0);
  }
  close(ends[1]);
  if (child > 0) return (Background){child, ends[0]};
  close(ends[0]);
  return (Background){0};
}

bool background_finish(Background background, Text *reply) {
  if (!background.child) return false;
  if (!reply) kill(background.child, SIGKILL);
  char block[4096];
  for (ssize_t got;
       reply && (got = TEMP_FAILURE_RETRY(read(background.pipe, block, sizeof block))) > 0;)
    text_add(reply, block, (size_t)got);
  close(background.pipe);
  int ending = -1;
  TEMP_FAILURE_RETRY(waitpid(background.child, &ending, 0));
  return reply && ending == 0;
}
