// Runs one script of changes to a node's metadata again and again, with a fault at each of its calls to the disk in
// turn, and compares what the node then reopens with what it had acknowledged.

#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

#include "actors/node/node.hpp"
#include "actors/runtime/job.hpp"
#include "actors/services/documents/document_service.hpp"
#include "actors/services/indices/index_service.hpp"
#include "actors/services/settings/settings_service.hpp"
#include "actors/services/stats/stats_service.hpp"
#include "tests/support/memory_file_system.hpp"

namespace troupe {
namespace {

using MetadataStep = std::function<void(const Services&)>;

MetadataStep creating(const char* index) {
  return [index](const Services& node) { node.indices.create(index, {}); };
}

MetadataStep deleting(const char* index) {
  return [index](const Services& node) { node.indices.remove({index}); };
}

/// The document has the id "1".
MetadataStep writing(const char* index) {
  return [index](const Services& node) {
    Bulk bulk;
    bulk.items.push_back({.index = index, .id = "1", .source = "{}"});
    node.documents.write(bulk);
    if (bulk.items[0].error) throw Error(*bulk.items[0].error);
  };
}

const std::vector<MetadataStep>& metadata_script() {
  static const std::vector<MetadataStep> steps = {
      creating("a"),
      writing("a"),
      [](const Services& node) {
        node.indices.put_mappings({"a"}, Json::parse(R"({"properties": {"n": {"type": "long"}}})"));
      },
      creating("b"),
      writing("b"),
      [](const Services& node) { node.indices.put_settings({"a"}, Json::parse(R"({"max_result_window": 7})")); },
      [](const Services& node) {
        node.settings.update({{{"search.max_buckets", "9"}}}, {});
      },
      [](const Services& node) { node.indices.close({"b"}); },
      [](const Services& node) { node.indices.open({"b"}); },
      deleting("a"),
      creating("a"),
      deleting("b"),
  };
  return steps;
}

void await_open_shards(const Services& node) {
  for (const auto& failure : node.stats.copies(node.cluster.state()->all_indices()).summary.failures)
    throw Error(failure.error);
}

/// All that the script changes, without what is random. Throws if a shard does not open.
std::string describe_node(const Services& node) {
  await_open_shards(node);
  const ClusterStatePtr state = node.cluster.state();
  std::string text = state->persistent_settings.to_json(true).dump();
  for (const auto& [name, index] : state->indices) {
    const char* content = index.metadata->closed                     ? "closed"
                          : node.documents.get({name, "1"}).document ? "one document"
                                                                     : "empty";
    text += fmt::format("; {}: {}, window {}, {}", name, index.metadata->mapping->to_json().dump(),
                        index.metadata->settings.integer("index.max_result_window", 0), content);
  }
  return text;
}

class MetadataFaults : public testing::Test {
 protected:
  void SetUp() override {
    spdlog::set_level(spdlog::level::off);
    with_node([&](const Services& node) {
      after_steps.push_back(describe_node(node));
      for (const MetadataStep& step : metadata_script()) {
        step(node);
        after_steps.push_back(describe_node(node));
      }
    });
  }

  void TearDown() override { spdlog::set_level(spdlog::level::info); }

  void with_node(const MetadataStep& body) {
    const Node node(*files, "/data", {{{"node.processors", "1"}}});
    run_job(node.runtime(), [&] { body(node.services()); });
  }

  /// Stops at the step that meets the fault. A step counts once it has returned.
  void run_script(const MetadataStep& after_the_fault) {
    acknowledged = 0;
    try {
      with_node([&](const Services& node) {
        try {
          while (acknowledged < metadata_script().size() && !files->has_failed()) {
            metadata_script()[acknowledged](node);
            ++acknowledged;
            await_open_shards(node);
          }
        } catch (const Error& error) {
          EXPECT_THAT(error.reason, testing::HasSubstr("injected fault"));
        }
        if (files->has_failed()) after_the_fault(node);
      });
    } catch (const Error& error) {
      EXPECT_THAT(error.reason, testing::HasSubstr("injected fault"));
    }
  }

  /// The step that failed is there as a whole or not at all, no files are left over, and changes work again.
  void check_reopened() {
    with_node([&](const Services& node) {
      const std::size_t attempted = std::min(acknowledged + 1, metadata_script().size());
      EXPECT_THAT(describe_node(node), testing::AnyOf(after_steps[acknowledged], after_steps[attempted]));
      EXPECT_EQ(files->list("/data/indices").size(), node.cluster.state()->indices.size());
      EXPECT_EQ(files->list("/data/opened").size(), node.cluster.state()->indices.size());
      creating("later")(node);
      writing("later")(node);
    });
  }

  void sweep(
      std::size_t failures, const std::function<void(test::Random&)>& afterwards,
      const MetadataStep& after_the_fault = [](const Services&) {}) {
    std::size_t call = 0;
    for (; !HasFailure(); ++call) {
      SCOPED_TRACE(fmt::format("call {}", call));
      files = std::make_unique<test::MemoryFileSystem>();
      files->fail_after(call, failures);
      run_script(after_the_fault);
      if (!files->has_failed()) break;
      test::Random random(call);
      afterwards(random);
    }
    EXPECT_GT(call, 100U);
    RecordProperty("crash_points", static_cast<int>(call));
    fmt::print("{} crash points\n", call);
  }

  std::unique_ptr<test::MemoryFileSystem> files = std::make_unique<test::MemoryFileSystem>();

  /// What the node holds after each number of steps.
  std::vector<std::string> after_steps;
  std::size_t acknowledged = 0;
};

TEST_F(MetadataFaults, SurvivesAPowerLossAtAnyCall) {
  sweep(SIZE_MAX, [&](test::Random& random) {
    files->lose_power(random);
    check_reopened();
  });
}

TEST_F(MetadataFaults, KeepsWhatItShowedAfterAKillThroughALaterPowerLoss) {
  sweep(SIZE_MAX, [&](test::Random& random) {
    files->heal();
    std::string shown;
    with_node([&](const Services& node) {
      shown = describe_node(node);
      files->fail_after(0);
    });
    files->lose_power(random);
    with_node([&](const Services& node) { EXPECT_EQ(describe_node(node), shown); });
    check_reopened();
  });
}

TEST_F(MetadataFaults, AChangeThatFailsAtAnyCallDoesNotComeBackWithARestart) {
  ClusterStatePtr running;
  const auto metadata_of = [](const ClusterState& state) {
    Json all = Json::array({state.persistent_settings.to_json(true)});
    for (const auto& [name, index] : state.indices) all.push_back(index.metadata->to_stored());
    return all.dump();
  };
  const auto afterwards = [&](test::Random& random) {
    files->lose_power(random);
    if (const ClusterStatePtr before = std::exchange(running, nullptr))
      with_node([&](const Services& node) { EXPECT_EQ(metadata_of(*node.cluster.state()), metadata_of(*before)); });
    check_reopened();
  };
  sweep(1, afterwards, [&](const Services& node) { running = node.cluster.state(); });
}

}  // namespace
}  // namespace troupe
