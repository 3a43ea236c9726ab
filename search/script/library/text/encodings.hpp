#pragma once

#include <string>
#include <string_view>

#include "search/script/library/library.hpp"

namespace troupe::painless {

/// The argument at `index`, a `byte[]`.
std::string bytes_of(const Call& c, std::size_t index);
/// `algorithm` is one of OpenSSL's: "SHA256".
std::string digest_of(std::string_view bytes, const char* algorithm, Meter& meter);

}  // namespace troupe::painless
