// Preloaded into a node: its syncs wait for as long as the file that HANG_WHILE names exists.

#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int sync_later(long call, int file) {
  while (access(getenv("HANG_WHILE"), F_OK) == 0) usleep(20000);
  return (int)syscall(call, file);
}

int fsync(int file) { return sync_later(SYS_fsync, file); }
int fdatasync(int file) { return sync_later(SYS_fdatasync, file); }
