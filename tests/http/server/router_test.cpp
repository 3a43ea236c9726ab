#include "http/server/router.hpp"

#include <gmock/gmock.h>

#include "tests/support/errors.hpp"

namespace troupe {
namespace {

const Router& example_router() {
  static constexpr std::string_view lacking[] = {"/_ingest", "/_nodes/{node}/usage"};
  static const Router router({{"GET", {"/_search", "/{index}/_search"}, "size,~local"},
                              {"GET,PUT", {"/{index}/_doc/{id}"}},
                              {"GET", {"/_nodes/stats"}},
                              {"GET", {"/_nodes/{node}/{metric}"}},
                              {"DELETE", {"/{index}"}}},
                             lacking);
  return router;
}

/// The parameters that a handler would get, as "name=value;".
std::string bound_params(std::string_view method, std::string_view target) {
  Url url(target);
  const Router::Endpoint* endpoint = example_router().find(method, url.parts);
  if (endpoint == nullptr) return "none";
  std::string text;
  for (const auto& [name, value] : endpoint->bind(url)) text.append(name).append("=").append(value) += ';';
  return text;
}

TEST(Router, PrefersALiteralAndFallsBackToAPart) {
  EXPECT_EQ(bound_params("GET", "/_nodes/stats"), "");
  EXPECT_EQ(bound_params("GET", "/_nodes/stats/os"), "node=stats;metric=os;");
  EXPECT_EQ(bound_params("DELETE", "/_all"), "index=_all;");
  EXPECT_EQ(bound_params("POST", "/a/_doc/1"), "none");
  EXPECT_THAT(example_router().methods_of(Url("/a/_doc/1").parts), testing::ElementsAre("GET", "PUT"));
}

TEST(Router, TakesNoEndpointForAName) {
  EXPECT_EQ(bound_params("DELETE", "/_search"), "none");
  for (const char* target : {"/_ingest", "/_ingest/_search", "/_ingest/_doc/1", "/_nodes/a/usage"}) {
    EXPECT_THAT(example_router().methods_of(Url(target).parts), testing::IsEmpty()) << target;
    EXPECT_TRUE(example_router().lacks(Url(target).parts)) << target;
  }
  EXPECT_FALSE(example_router().lacks(Url("/a/_ingest").parts));
}

TEST(Router, ChecksAndDropsParametersWithoutEffect) {
  EXPECT_EQ(bound_params("GET", "/_search?local&size=1"), "size=1;");
  EXPECT_THAT(test::error_of([] { bound_params("GET", "/_search?local=maybe"); }), testing::StartsWith("400"));
  EXPECT_THAT(test::error_of([] { Router({{"GET", {"/"}, "~size"}}); }), testing::HasSubstr("[size] is not listed"));
}

TEST(Router, DecodesPartsAfterSplitting) {
  EXPECT_EQ(bound_params("GET", "//a/_doc/b%2Fc+%ED%95%9C/"), "index=a;id=b/c+한;");
  EXPECT_EQ(bound_params("GET", "/_search?size=1&size=a+b%26&&pretty"), "size=a b&;pretty=;");
}

TEST(Router, RefusesUnknownParametersAndBadEscapes) {
  EXPECT_EQ(test::error_of([] { bound_params("GET", "/_search?z&a=1"); }),
            "400 illegal_argument_exception: request [/_search] contains unrecognized parameters: [a], [z]");
  for (const char* target : {"/%", "/%4", "/%zz", "/%-1", "/%ff", "/?a=%c3"}) {
    EXPECT_THAT(test::error_of([&] { Url{target}; }), testing::StartsWith("400")) << target;
  }
}

TEST(Router, RefusesTwoRoutesForOneEndpoint) {
  EXPECT_THAT(test::error_of([] { Router({{"GET", {"/{a}"}}, {"GET", {"/{b}"}}}); }), testing::HasSubstr("two routes"));
}

}  // namespace
}  // namespace troupe
