#pragma once

// What the operating system says of the machine and of this process.

#include <array>
#include <cstdint>
#include <string>

#include "base/fields.hpp"

namespace troupe {

/// The least of the machine's memory, its control groups' limits, `RLIMIT_AS` and `RLIMIT_DATA`, at the first call.
std::uint64_t usable_memory_bytes();
/// The cores that the process may run on, or its control groups' quota if that is less, at the first call.
std::uint32_t usable_cores();

/// Rounded down; 0 of nothing.
inline std::uint64_t percent_of(std::uint64_t part, std::uint64_t whole) { return whole == 0 ? 0 : 100 * part / whole; }

struct MachineStats {
  /// `data_path` chooses the file system.
  static MachineStats read(const std::string& data_path);

  /// What is usable; under a limit, free is at most what the process leaves of it.
  std::uint64_t memory_bytes = 0;
  std::uint64_t free_memory_bytes = 0;
  std::uint64_t swap_bytes = 0;
  std::uint64_t free_swap_bytes = 0;
  /// Over 1, 5 and 15 minutes.
  std::array<double, 3> load{};
  /// Of all cores, since the reading before, if that was a second or more ago.
  int cpu_percent = 0;

  std::uint64_t disk_bytes = 0;
  std::uint64_t free_disk_bytes = 0;
  std::uint64_t available_disk_bytes = 0;

  std::uint64_t resident_bytes = 0;
  /// Resident, and not a mapped file.
  std::uint64_t heap_bytes = 0;
  std::uint64_t virtual_bytes = 0;
  std::uint64_t process_cpu_millis = 0;
  /// Of the usable cores.
  int process_cpu_percent = 0;
  std::uint64_t threads = 0;
  std::uint64_t open_files = 0;
  std::uint64_t max_open_files = 0;
  TROUPE_FIELDS(memory_bytes, free_memory_bytes, swap_bytes, free_swap_bytes, load, cpu_percent, disk_bytes,
                free_disk_bytes, available_disk_bytes, resident_bytes, heap_bytes, virtual_bytes, process_cpu_millis,
                process_cpu_percent, threads, open_files, max_open_files)
};

}  // namespace troupe
