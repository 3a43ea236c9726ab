#include "index/mapping/values/ip_address.hpp"

#include <arpa/inet.h>

#include "base/error.hpp"
#include "base/number_text.hpp"

namespace troupe {
namespace {

constexpr std::string_view ipv4_prefix("\0\0\0\0\0\0\0\0\0\0\xFF\xFF", 12);

bool read_ip(std::string_view text, IpBytes& address) {
  const bool v6 = text.find(':') != std::string_view::npos;
  // The zone of "fe80::1%eth0" is no part of the address.
  if (v6) text = text.substr(0, text.find('%'));
  std::array<char, INET6_ADDRSTRLEN> terminated{};
  if (text.size() >= terminated.size() || text.find('\0') != std::string_view::npos) return false;
  text.copy(terminated.data(), text.size());
  ipv4_prefix.copy(address.data(), ipv4_prefix.size());
  return inet_pton(v6 ? AF_INET6 : AF_INET, terminated.data(), &address[v6 ? 0 : ipv4_prefix.size()]) == 1;
}

}  // namespace

IpBytes parse_ip_bytes(std::string_view text) {
  IpBytes address{};
  if (!read_ip(text, address)) throw illegal_argument("'{}' is not an IP string literal.", text);
  return address;
}

std::string parse_ip(std::string_view text) {
  const IpBytes address = parse_ip_bytes(text);
  return {address.data(), address.size()};
}

std::string ip_text(std::string_view address) {
  if (address.size() != IpBytes().size())
    throw illegal_argument("An IP address has 16 bytes, not [{}]", address.size());
  std::array<char, INET6_ADDRSTRLEN> text{};
  const bool v4 = address.starts_with(ipv4_prefix);
  inet_ntop(v4 ? AF_INET : AF_INET6, address.data() + (v4 ? ipv4_prefix.size() : 0), text.data(), text.size());
  if (v4 || std::string_view(text.data()).find('.') == std::string_view::npos) return text.data();
  // The C library prints "::1:2" as "::0.1.0.2"; Java does not.
  const auto group = [&](int at) {
    return static_cast<unsigned char>(address[at]) << 8 | static_cast<unsigned char>(address[at + 1]);
  };
  return fmt::format("::{:x}:{:x}", group(12), group(14));
}

IpBlock parse_cidr(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) throw illegal_argument("Expected [ip/prefix] but was [{}]", text);
  IpBlock block{parse_ip(text.substr(0, slash))};
  block.last = block.first;
  const int bits = text.find(':') == std::string_view::npos ? 32 : 128;
  const int prefix = parse_number<int>(text.substr(slash + 1)).value_or(-1);
  if (prefix < 0 || prefix > bits) {
    throw illegal_argument("Illegal prefix length [{}] in [{}]. Must be 0-32 for IPv4 ranges, 0-128 for IPv6 ranges",
                           text.substr(slash + 1), text);
  }
  for (int bit = 128 - bits + prefix; bit < 128; ++bit) {
    block.first[bit / 8] = static_cast<char>(block.first[bit / 8] & ~(0x80 >> bit % 8));
    block.last[bit / 8] = static_cast<char>(block.last[bit / 8] | 0x80 >> bit % 8);
  }
  return block;
}

}  // namespace troupe
