#include "actors/cluster/stores/etcd_gateway.hpp"

#include <gmock/gmock.h>

#include "tests/support/errors.hpp"
#include "tests/support/mock_http_server.hpp"

namespace troupe {
namespace {

Settings etcd_at(const std::string& urls) { return Settings::from_json(Json::object({{"cluster.etcd", urls}})); }

/// It takes a transaction, and dies before it answers.
bool answer_all_but_transactions(test::MockPeer& peer, const std::string& request) {
  return !request.starts_with("POST /v3/kv/txn") && peer.reply("{}");
}

TEST(EtcdGateway, PassesOverAUrlThatTakesNoConnection) {
  const test::LoopbackPort closed;
  const test::MockHttpServer open(answer_all_but_transactions);
  EtcdGateway gateway(etcd_at(closed.url() + ',' + open.url()));
  for (int call = 0; call < 3; ++call) gateway.post("/v3/kv/range", Json::object({}));
  EXPECT_EQ(open.requests().size(), 3U);
  EXPECT_EQ(open.connection_count(), 1U);
  EXPECT_THAT(test::error_of([&] { EtcdGateway(etcd_at(closed.url())).post("/v3/kv/range", Json::object({})); }),
              testing::EndsWith("no URL of [cluster.etcd] takes a connection"));
}

TEST(EtcdGateway, SendsAnUnansweredTransactionNowhereAgain) {
  const test::MockHttpServer first(answer_all_but_transactions);
  const test::MockHttpServer second(answer_all_but_transactions);
  EtcdGateway gateway(etcd_at(first.url() + ',' + second.url()));
  gateway.post("/v3/kv/range", Json::object({}));
  EXPECT_THAT(test::error_of([&] { gateway.post("/v3/kv/txn", Json::object({})); }),
              testing::AllOf(testing::StartsWith("503"), testing::HasSubstr(first.authority() + " gave no answer")));
  gateway.post("/v3/kv/range", Json::object({}));
  EXPECT_EQ(first.requests().size(), 2U);
  EXPECT_THAT(second.requests(), testing::ElementsAre(testing::StartsWith("POST /v3/kv/range")));
}

}  // namespace
}  // namespace troupe
