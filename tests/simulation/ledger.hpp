#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "index/shard/visibility.hpp"
#include "tests/simulation/machine.hpp"

namespace troupe::simulation {

/// What a client has asked of one document, and been told.
struct Operation {
  enum class End { unknown, refused, written, read };

  std::uint32_t id = 0;
  std::uint32_t document = 0;
  /// A conditional one writes only if this write is the document's last, and is otherwise a conflict or a noop.
  bool conditional = false;
  std::uint32_t expected = 0;
  End end = End::unknown;
  /// The document's last write, as the primary found it; 0 for none.
  std::uint32_t found = 0;
  Time began{};
  Time ended{};
};

/// All that has been promised about one shard. Each check returns what is wrong, or nothing.
class Ledger {
 public:
  /// A primary whose state has this version acknowledges its first `count` writes.
  std::string acknowledge(const std::vector<Write>& writes, std::size_t count, bool visible, std::uint64_t version);
  /// Whether they hold every acknowledged write, safely.
  bool is_whole(const Files& files) const;
  /// A node whose state has this version answers a search. One that is cut off may lack what was acknowledged after it
  /// had been left behind, and nothing else.
  std::string check_search(const std::vector<Write>& writes, std::size_t visible, std::uint64_t version) const;
  /// `writes` is what the shard has come to. Its order must explain every answer, and respect real time.
  std::string check_linearizable(const std::vector<Write>& writes) const;

  std::vector<Operation> operations;
  /// Whether a fault has destroyed the last whole copy that was in sync. Nothing is then promised but recovery by hand.
  bool destroyed = false;

 private:
  struct Promise {
    bool is_kept_by(const std::vector<Write>& writes, std::size_t available) const {
      return count == 0 || (count <= available && writes[count - 1].id == last);
    }

    std::size_t count = 0;
    std::uint32_t last = 0;
    bool visible = false;
    std::uint64_t version = 0;
  };

  std::vector<Promise> promises_;
  Promise longest_;
};

}  // namespace troupe::simulation
