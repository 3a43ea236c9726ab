#include "actors/runtime/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <utility>

#include "actors/runtime/cgroup.hpp"
#include "base/file_system.hpp"
#include "base/mutex.hpp"

namespace troupe {
namespace {

/// In clock ticks, summed over the cores.
struct CpuReading {
  std::uint64_t total = 0;
  std::uint64_t busy = 0;
  std::uint64_t own = 0;
};

/// The two readings between which percentages are taken.
struct CpuHistory {
  Mutex mutex;
  CpuReading older ABSL_GUARDED_BY(mutex);
  CpuReading newer ABSL_GUARDED_BY(mutex);
};

void read_cpu(MachineStats& stats) {
  const std::uint64_t ticks_per_second = sysconf(_SC_CLK_TCK);
  stats.process_cpu_millis = std::clock() / (CLOCKS_PER_SEC / 1000);
  CpuReading now{.own = stats.process_cpu_millis * ticks_per_second / 1000};
  std::ifstream file("/proc/stat");
  std::string label;
  file >> label;
  constexpr int idle_column = 3, iowait_column = 4, columns = 8;
  std::uint64_t ticks = 0;
  for (int column = 0; column < columns && file >> ticks; ++column) {
    now.total += ticks;
    if (column != idle_column && column != iowait_column) now.busy += ticks;
  }

  static CpuHistory history;
  const Lock lock(history.mutex);
  if (now.total >= history.newer.total + ticks_per_second * get_nprocs())
    history.older = std::exchange(history.newer, now);
  const CpuReading older = history.older;
  const std::uint64_t span = std::max<std::uint64_t>(1, now.total - older.total);
  stats.cpu_percent = static_cast<int>(100 * (now.busy - older.busy) / span);
  stats.process_cpu_percent = static_cast<int>(100 * (now.own - older.own) * get_nprocs() / (span * usable_cores()));
}

struct Allowance {
  Allowance() {
    const CgroupLimits limits = CgroupLimits::read();
    memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    memory_bytes = std::min(memory_bytes, limits.memory_bytes.value_or(memory_bytes));
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
      rlimit limit{};
      getrlimit(resource, &limit);
      memory_bytes = std::min<std::uint64_t>(memory_bytes, limit.rlim_cur);
    }
    cpu_set_t allowed;
    cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : get_nprocs();
    cores = std::min<std::uint64_t>(cores, limits.cores.value_or(cores));
  }

  std::uint64_t memory_bytes;
  std::uint32_t cores;
};

const Allowance& allowance() {
  static const Allowance read_once;
  return read_once;
}

}  // namespace

std::uint64_t usable_memory_bytes() { return allowance().memory_bytes; }
std::uint32_t usable_cores() { return allowance().cores; }

MachineStats MachineStats::read(const std::string& data_path) {
  MachineStats stats;
  struct sysinfo system {};
  sysinfo(&system);
  stats.swap_bytes = system.totalswap * system.mem_unit;
  stats.free_swap_bytes = system.freeswap * system.mem_unit;
  getloadavg(stats.load.data(), static_cast<int>(stats.load.size()));
  read_cpu(stats);

  struct statvfs volume {};
  statvfs(data_path.c_str(), &volume);
  stats.disk_bytes = volume.f_blocks * volume.f_frsize;
  stats.free_disk_bytes = volume.f_bfree * volume.f_frsize;
  stats.available_disk_bytes = volume.f_bavail * volume.f_frsize;

  std::uint64_t mapped_pages = 0, resident_pages = 0, file_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages >> file_pages;
  const std::uint64_t page = sysconf(_SC_PAGESIZE);
  stats.virtual_bytes = mapped_pages * page;
  stats.resident_bytes = resident_pages * page;
  stats.heap_bytes = (resident_pages - file_pages) * page;
  stats.memory_bytes = usable_memory_bytes();
  stats.free_memory_bytes = std::min<std::uint64_t>(
      system.freeram * system.mem_unit, stats.memory_bytes - std::min(stats.memory_bytes, stats.resident_bytes));

  stats.threads = disk().list("/proc/self/task").size();

  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  stats.max_open_files = files.rlim_cur;
  stats.open_files = disk().list("/proc/self/fd").size();
  return stats;
}

}  // namespace troupe
