#pragma once

#include <array>
#include <string>
#include <string_view>

namespace troupe {

// An address is 16 bytes in network order; IPv4 is mapped into IPv6.

/// Throws a 400.
std::string parse_ip(std::string_view text);
/// The same without allocating.
using IpBytes = std::array<char, 16>;
IpBytes parse_ip_bytes(std::string_view text);
std::string ip_text(std::string_view address);

/// Both ends are included.
struct IpBlock {
  std::string first;
  std::string last;
};

/// Reads "10.0.0.0/8" or "2001:db8::/32". Throws a 400.
IpBlock parse_cidr(std::string_view text);

}  // namespace troupe
