#include "index/codec/file_format.hpp"

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace troupe {

void FileFormat::append_header(std::string& out) const { append_fixed(out.append(magic), version); }

bool FileFormat::recognizes(std::string_view file, std::string_view path) const {
  if (file.size() < header_size() || !file.starts_with(magic)) return false;
  const auto found = load<std::uint32_t>(&file[magic.size()]);
  if (found > version) {
    throw corrupt_index("[{}] has format version {}, and this Troupe reads up to {}", path, found, version);
  }
  return found != 0;
}

std::uint64_t FileFormat::seal(std::string_view payload, std::string& out) const {
  const std::uint64_t checksum = hash_bytes(payload, version);
  append_header(out);
  append_fixed(out, checksum);
  out.append(payload);
  return checksum;
}

FileFormat::Unsealed FileFormat::unseal(std::string_view file, std::string_view path) const {
  const std::size_t payload_start = header_size() + sizeof(std::uint64_t);
  if (file.size() >= payload_start && recognizes(file, path)) {
    ByteReader header(&file[magic.size()]);
    const auto seed = header.fixed<std::uint32_t>();
    const Unsealed unsealed{file.substr(payload_start), header.fixed<std::uint64_t>()};
    if (hash_bytes(unsealed.payload, seed) == unsealed.checksum) return unsealed;
  }
  throw corrupt_index("[{}] is damaged", path);
}

}  // namespace troupe
