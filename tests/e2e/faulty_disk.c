// Preloaded into a node: the disk of the folder DISK_DATA obeys the files in the folder DISK_FAULTS.
//
//   hang      While it exists, syncs wait.
//   room      A number: the bytes of the 64 MB that other programs have left to the folder. Files take whole blocks.
//   quota     The same, but statvfs does not tell.
//   bad_sync  A text: the next sync of a path that holds it fails, and a segment then loses its bytes.
//   bad_page  A share and a text: the next statvfs makes the page that far into each mapped segment whose path holds the
//             text unreadable, and then creates `spoilt`.
//
// The last two are removed when they have struck.

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { block = 4096, disk_blocks = (64 << 20) / block };

static const char* fault_path(char* path, const char* name) {
  snprintf(path, PATH_MAX, "%s/%s", getenv("DISK_FAULTS"), name);
  return path;
}

// Fills PATH_MAX bytes, and returns whether there is such a fault.
static int read_fault(const char* name, char* text) {
  const int file = open(fault_path(text, name), O_RDONLY);
  if (file < 0) return 0;
  text[read(file, text, PATH_MAX - 1)] = 0;
  close(file);
  return 1;
}

static int take_fault(const char* name) {
  char path[PATH_MAX];
  return unlink(fault_path(path, name)) == 0;
}

static int is_on_disk(int file, char* path) {
  char link[64];
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  const ssize_t size = readlink(link, path, PATH_MAX - 1);
  path[size < 0 ? 0 : size] = 0;
  return strstr(path, getenv("DISK_DATA")) == path;
}

static long blocks_of(long bytes) { return (bytes + block - 1) / block; }

static __thread long used_blocks;

static int count_blocks(const char* path, const struct stat* file, int kind) {
  if (kind == FTW_F) used_blocks += blocks_of(file->st_size);
  return 0;
}

static long free_blocks(const char* limit) {
  char text[PATH_MAX];
  if (!read_fault(limit, text)) return disk_blocks;
  // A walk fails if a folder goes meanwhile.
  do used_blocks = 0;
  while (ftw(getenv("DISK_DATA"), count_blocks, 8) != 0);
  const long left = atol(text) / block - used_blocks;
  return left < 0 ? 0 : left;
}

ssize_t write(int file, const void* bytes, size_t size) {
  char path[PATH_MAX];
  struct stat now;
  if (is_on_disk(file, path) && fstat(file, &now) == 0) {
    const long needed = blocks_of(lseek(file, 0, SEEK_CUR) + size) - blocks_of(now.st_size);
    if (needed > free_blocks("room") || needed > free_blocks("quota")) return errno = ENOSPC, -1;
  }
  return syscall(SYS_write, file, bytes, size);
}

static void spoil_pages(const char* order) {
  char* wanted;
  const double share = strtod(order, &wanted);
  const long page = sysconf(_SC_PAGESIZE);
  const int empty = memfd_create("empty", 0);
  // The list changes with each page that is spoilt, so they are all chosen first.
  char* pages[64];
  int count = 0;
  FILE* maps = fopen("/proc/self/maps", "r");
  for (char line[PATH_MAX]; count < 64 && fgets(line, sizeof line, maps);) {
    char *start, *end;
    if (strstr(line, ".segment\n") && strstr(line, wanted + 1) && sscanf(line, "%p-%p", &start, &end) == 2)
      pages[count++] = start + (long)(share * (end - start)) / page * page;
  }
  fclose(maps);
  while (count > 0) mmap(pages[--count], page, PROT_READ, MAP_SHARED | MAP_FIXED, empty, 0);
  close(empty);
}

int statvfs(const char* path, struct statvfs* volume) {
  char order[PATH_MAX];
  if (read_fault("bad_page", order) && take_fault("bad_page")) {
    spoil_pages(order);
    close(creat(fault_path(order, "spoilt"), 0600));
  }
  *volume = (struct statvfs){.f_frsize = block, .f_blocks = disk_blocks};
  volume->f_bfree = volume->f_bavail = free_blocks("room");
  return 0;
}

static int sync_or_fail(long call, int file) {
  char text[PATH_MAX], path[PATH_MAX];
  while (read_fault("hang", text)) usleep(20000);
  if (!read_fault("bad_sync", text) || !is_on_disk(file, path) || !strstr(path, text) || !take_fault("bad_sync"))
    return (int)syscall(call, file);
  // All but its end, so that it looks whole.
  const int lost = strstr(path, ".segment") ? open(path, O_WRONLY) : -1;
  if (lost >= 0) fallocate(lost, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, lseek(lost, -8, SEEK_END));
  if (lost >= 0) close(lost);
  return errno = EIO, -1;
}

int fsync(int file) { return sync_or_fail(SYS_fsync, file); }
int fdatasync(int file) { return sync_or_fail(SYS_fdatasync, file); }
