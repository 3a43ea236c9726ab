#include "actors/net/sockets.hpp"

#include <gtest/gtest.h>

namespace troupe {

TEST(Sockets, OnlyTheLoopbacksOwnNameAndAddressesCountAsIt) {
  for (const char* host : {"localhost", "127.0.0.1", "127.8.9.10", "::1", "[::1]", "0:0:0:0:0:0:0:1"})
    EXPECT_TRUE(is_loopback_host(host)) << host;
  for (const char* host : {"", "[", "[]", "0.0.0.0", "::", "192.0.2.1", "127.1", "127.0.0.1.invalid",
                           "localhost.invalid", "[127.0.0.1]", "[localhost]", "[::1"})
    EXPECT_FALSE(is_loopback_host(host)) << host;
}

}  // namespace troupe
