#include "http/server/wire.hpp"

#include <gmock/gmock.h>

#include "tests/support/errors.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

using test::error_of;
using testing::HasSubstr;
using testing::StartsWith;

/// Feeds `bytes` in pieces of at most `most`, and returns each request as "METHOD target body".
std::vector<std::string> read_requests(std::string_view bytes, std::size_t most = SIZE_MAX, std::uint64_t seed = 0) {
  MemoryBudget memory(1 << 20);
  RequestReader reader(200, 1000, memory);
  test::Random random(seed);
  std::vector<std::string> requests;
  std::string unparsed;
  while (!bytes.empty()) {
    const std::size_t size = most == SIZE_MAX ? bytes.size() : random.between(1, std::min(most, bytes.size()));
    unparsed += bytes.substr(0, size);
    bytes.remove_prefix(size);
    std::string_view rest = unparsed;
    for (; reader.read(rest) == RequestReader::Progress::complete; reader.next()) {
      requests.push_back(reader.request().method + ' ' + reader.request().target + ' ' + reader.request().body);
    }
    unparsed = std::string(rest);
  }
  return requests;
}

TEST(RequestReader, ReadsTheSameRequestsHoweverTheBytesAreCut) {
  const std::string stream =
      "GET /a?b=c HTTP/1.1\r\nHost: x\r\n\r\n"
      "POST /b HTTP/1.1\r\nContent-Length: 5\r\n\r\nhello\r\n"
      "PUT /c HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n2;x=y\r\nde\r\n0\r\nTrailer: 1\r\n\r\n"
      "PUT /d HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nf\r\n0\r\n\r\n"
      "HEAD / HTTP/1.0\r\n\r\n";
  const std::vector<std::string> expected{"GET /a?b=c ", "POST /b hello", "PUT /c abcde", "PUT /d f", "HEAD / "};
  EXPECT_EQ(read_requests(stream), expected);
  for (std::uint64_t seed = 0; seed < 300; ++seed)
    ASSERT_EQ(read_requests(stream, 1 + seed % 40, seed), expected) << seed;
}

TEST(RequestReader, RefusesWhatPassesALimitBeforeItHasAllCome) {
  const auto refusal = [](const std::string& bytes, std::size_t most) {
    return error_of([&] { read_requests(bytes, most); });
  };
  const std::string chunked = "PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
  std::string many_headers = "GET / HTTP/1.1\r\n";
  for (int i = 0; i < 100; ++i) many_headers += "a: b\r\n";
  for (const std::size_t most : {std::size_t{7}, SIZE_MAX}) {
    EXPECT_THAT(refusal("GET /" + std::string(300, 'a'), most), StartsWith("431"));
    EXPECT_THAT(refusal(many_headers, most), StartsWith("431"));
    EXPECT_THAT(refusal(chunked + "1;" + std::string(300, 'a'), most), StartsWith("431"));
    EXPECT_THAT(refusal("PUT / HTTP/1.1\r\nContent-Length: 1001\r\n\r\n", most), StartsWith("413"));
    EXPECT_THAT(refusal(chunked + "fff\r\n" + std::string(1001, 'a'), most), StartsWith("413"));
  }
}

TEST(RequestReader, RefusesABodyWhoseEndIsAmbiguous) {
  for (const std::string headers : {"Content-Length: 1\r\nContent-Length: 2", "Transfer-Encoding: gzip",
                                    "Content-Length: 1\r\nTransfer-Encoding: chunked", "Content-Length: -1"}) {
    EXPECT_THAT(error_of([&] { read_requests("PUT / HTTP/1.1\r\n" + headers + "\r\n\r\nab"); }), StartsWith("400"));
  }
}

TEST(RequestReader, ChargesABodyUntilTheNextRequest) {
  MemoryBudget memory(1 << 20);
  RequestReader reader(200, 100'000, memory);
  const std::string request = "PUT / HTTP/1.1\r\nContent-Length: 50000\r\n\r\n" + std::string(50'000, 'a');
  std::string_view bytes = request;
  ASSERT_EQ(reader.read(bytes), RequestReader::Progress::complete);
  EXPECT_GE(memory.used(), 50'000U);
  reader.next();
  EXPECT_EQ(memory.used(), 0U);
}

TEST(ResponseHead, KeepsAHeadersValueOnItsLine) {
  EXPECT_THAT(response_head({.headers = {{"Location", "/a\r\nSet-Cookie: b"}}}, true),
              HasSubstr("\r\nLocation: /a  Set-Cookie: b\r\n\r\n"));
}

}  // namespace
}  // namespace troupe
