#include "actors/cluster/stores/etcd_gateway.hpp"

#include <gmock/gmock.h>

#include "tests/support/errors.hpp"
#include "tests/support/mock_http_server.hpp"

namespace troupe {
namespace {

Settings etcd_at(const std::string& urls) { return Settings::from_json(Json::object({{"cluster.etcd", urls}})); }

bool answer_nothing_special(test::MockPeer& peer, const std::string& /*request*/) { return peer.reply("{}"); }

TEST(EtcdGateway, PassesOverAUrlThatTakesNoConnection) {
  const test::LoopbackPort closed;
  const test::MockHttpServer open(answer_nothing_special);
  EtcdGateway gateway(etcd_at(closed.url() + ',' + open.url()));
  for (int call = 0; call < 3; ++call) gateway.post("/v3/kv/range", Json::object({}));
  EXPECT_EQ(open.requests().size(), 3U);
  EXPECT_EQ(open.connection_count(), 1U);
  EXPECT_THAT(test::error_of([&] { EtcdGateway(etcd_at(closed.url())).post("/v3/kv/range", Json::object({})); }),
              testing::AllOf(testing::StartsWith("503"), testing::HasSubstr(closed.authority() + " gave no answer")));
}

TEST(EtcdGateway, PassesOverAMemberThatIsSilentOrFailsAndStaysWithTheOneThatAnswers) {
  const test::MockHttpServer frozen([](test::MockPeer& /*peer*/, const std::string& /*request*/) { return true; });
  const test::MockHttpServer leaderless(
      [](test::MockPeer& peer, const std::string& /*request*/) { return peer.reply(R"({"error":"no leader"})", 503); });
  const test::MockHttpServer sound(answer_nothing_special);
  EtcdGateway gateway(etcd_at(frozen.url() + ',' + leaderless.url() + ',' + sound.url()));
  for (int call = 0; call < 3; ++call) gateway.post("/v3/kv/txn", Json::object({}));
  EXPECT_EQ(sound.requests().size(), 3U);
  EXPECT_EQ(leaderless.requests().size(), 1U);
}

TEST(EtcdGateway, AsksNoOtherMemberWhatEtcdHasRefused) {
  const test::MockHttpServer first(
      [](test::MockPeer& peer, const std::string& /*request*/) { return peer.reply(R"({"error":"compacted"})", 400); });
  const test::MockHttpServer second(answer_nothing_special);
  EtcdGateway gateway(etcd_at(first.url() + ',' + second.url()));
  EXPECT_THAT(test::error_of([&] { gateway.post("/v3/kv/range", Json::object({})); }), testing::HasSubstr("compacted"));
  EXPECT_FALSE(gateway.is_away());
  EXPECT_THAT(second.requests(), testing::IsEmpty());
}

TEST(EtcdGateway, AStreamGivesWholeMessagesHoweverTheyAreCutAndTellsOfSilence) {
  const test::MockHttpServer server([](test::MockPeer& peer, const std::string& /*request*/) {
    return peer.write("HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n{\"result\":1}\n{\"result\":\"") &&
           peer.write(std::string(200'000, 'x')) && peer.write("\"}\n{\"result\":3}\n");
  });
  std::vector<Json> messages;
  EtcdGateway(etcd_at(server.url())).stream("/v3/watch", Json::object({}), [&](const Json* message) {
    if (message != nullptr) messages.push_back(*message);
    return message != nullptr || messages.size() < 3;
  });
  EXPECT_TRUE(messages == (std::vector<Json>{1, std::string(200'000, 'x'), 3}));
}

}  // namespace
}  // namespace troupe
