#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "bench/load/scenario.hpp"
#include "bench/load/text_template.hpp"
#include "bench/load/traffic.hpp"

namespace troupe::bench {

/// The index of a round on one server, `troupe-bench`, or its indices, `troupe-bench-0` and so on.
class BenchIndex {
 public:
  /// Deletes what an earlier run has left, and creates it. Both must outlive it; a restart changes `server`.
  BenchIndex(const Address& server, const Round& round);

  /// What a request's path starts with.
  const std::string& path() const { return path_; }
  Json ask(std::string method, std::string_view path_rest) const;
  /// A `_bulk` of the documents from number `first` up to `end`.
  Call bulk(Draw& draw, std::uint64_t first, std::uint64_t end) const;
  /// Returns once it is committed, and no merge has run for `quiet`: one that goes on would slow the searches.
  void settle(Clock::duration quiet) const;
  double disk_mb() const;
  /// With the indices that a scenario has made beside it.
  void remove() const;

 private:
  void remove_indices() const;
  std::string name_of(std::uint64_t index) const;

  const Address& server_;
  const Round& round_;
  std::string path_;
  TextTemplate document_;
};

}  // namespace troupe::bench
