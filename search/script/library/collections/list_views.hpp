#pragma once

#include "search/script/library/library.hpp"

namespace troupe::painless {

/// Which changes a view passes on to its list.
enum class ListAccess : std::uint8_t {
  /// As `Arrays.asList`.
  fixed_size,
  /// As `Collections.singletonList`: a change that would do nothing is no error.
  immutable,
  /// As `Collections.unmodifiableList`.
  sealed,
};

/// `list` is not sealed, so views of views stay few.
Value make_list_view(Heap& heap, Sequence& list, ListAccess access);

}  // namespace troupe::painless
