#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace troupe {

/// One kind of stored file. Each starts with the magic and a format version of 32 bits. Versions count from 1.
///
/// A file that is read whole is sealed: after that header come the hash of the payload, seeded with the version, and
/// the payload. `path` is for errors, which are `corrupt_index`.
struct FileFormat {
  struct Unsealed {
    std::string_view payload;
    std::uint64_t checksum;
  };

  constexpr std::size_t header_size() const { return magic.size() + sizeof version; }
  void append_header(std::string& out) const;
  /// Whether `file` starts with a header of this kind. Throws if that has a newer version.
  bool recognizes(std::string_view file, std::string_view path) const;

  /// Appends the whole file to `out`, and returns its checksum.
  std::uint64_t seal(std::string_view payload, std::string& out) const;
  /// Throws if the file is damaged or of a newer version.
  Unsealed unseal(std::string_view file, std::string_view path) const;

  std::string_view magic;
  /// The one that is written. All earlier ones are read too.
  std::uint32_t version;
};

}  // namespace troupe
