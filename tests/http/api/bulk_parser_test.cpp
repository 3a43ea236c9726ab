#include "http/api/documents/bulk_parser.hpp"

#include <gtest/gtest.h>

#include "base/memory_account.hpp"
#include "tests/support/random.hpp"

namespace troupe::test {
namespace {

/// A line for each item, or the status of the refusal.
std::string parsed_items(const std::string& body) {
  MemoryBudget budget(1 << 19);
  const ChargeTo account(std::make_shared<MemoryAccount>(budget));
  Bulk bulk;
  try {
    parse_bulk(body, {.index = "usual"}, bulk);
  } catch (const std::exception&) {
    return std::to_string(Error::current().status);
  }
  std::string items;
  for (const BulkItem& item : bulk.items) {
    items += fmt::format("{} {}/{}/{} {}{}{}\n", static_cast<int>(item.action), item.index, item.id, item.routing,
                         item.source, item.pipeline, item.error ? item.error->reason : "");
  }
  return items;
}

TEST(BulkParser, ReadsPlainActionsAsTheJsonParserDoes) {
  Random random(1);
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string line = fmt::format(R"({{"{}":{{)", random.pick<std::string>({"index", "create", "delete", "update"}));
    for (int member = random.below(4); member > 0; --member) {
      line += fmt::format(R"("{}": "{}"{})", random.pick<std::string>({"_id", "_index", "routing", "pipeline"}),
                          random.pick<std::string>({"", "a", "b c", "x\\\"y", "한", "\\u0041", "}}"}),
                          member > 1 ? "," : "");
    }
    line += "}}";
    if (random.chance(0.5))
      line.replace(random.below(line.size()), random.below(2), random.word(0, 1, "{}\":, \t\\x\x01\xC3"));
    // A comment sends the line to the general parser.
    const std::string source = line.find("delete") == std::string::npos ? "\n{\"doc\":{}}" : "";
    const std::string body = line + source;
    const std::string items = parsed_items(body);
    ASSERT_EQ(items, parsed_items("/**/" + body)) << line;
    accepted += items != "400" ? 1 : 0;
  }
  EXPECT_GT(accepted, 1000);
}

TEST(BulkParser, TakesAByteOrderMarkBlankLinesAndNoLastNewline) {
  EXPECT_EQ(parsed_items("\xEF\xBB\xBF{\"index\":{}}\r\n\r\n{\"a\":1}\r\n \n{\"delete\":{\"_id\":7}}"),
            "0 usual// {\"a\":1}\n3 usual/7/ \n");
}

TEST(BulkParser, TakesOnlyACountOfAttemptsAfterTheAction) {
  EXPECT_EQ(parsed_items(R"({"delete":{"_id":"7"},"attempts":0})"), "3 usual/7/ \n");
  EXPECT_EQ(parsed_items(R"({"delete":{"_id":"7"},"routing":"a"})"), "400");
}

TEST(BulkParser, DoesNotTakeTheNextActionForABlankSource) {
  EXPECT_EQ(parsed_items("{\"index\":{}}\n\n{\"index\":{}}\n{}\n"), "0 usual// \n0 usual// {}\n");
}

TEST(BulkParser, RefusesABodyThatWasCutOffOrIsTooLarge) {
  EXPECT_EQ(parsed_items("{\"index\":{}}\n{}\n{\"index\":{}}\n"), "400");
  std::string body;
  for (int i = 0; i < 5000; ++i) body += "{\"index\":{}}\n{}\n";
  EXPECT_EQ(parsed_items(body), "429");
}

}  // namespace
}  // namespace troupe::test
