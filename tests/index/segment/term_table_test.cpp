#include "index/segment/term_table.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/support/random.hpp"

namespace troupe::test {

TEST(TermTable, SortsTermsThatShareLongPrefixes) {
  Random random(1);
  std::set<std::string> terms;
  for (int count = 0; count < 3000; ++count) {
    const std::string prefix(random.pick<std::size_t>({0, 11, 12, 30, 95, 120}), random.pick<char>({'\0', 'a'}));
    terms.insert(prefix + random.word(0, 6, "ab\xFF") + std::string(random.below(3), '\0'));
  }
  TermTable table;
  std::vector<std::uint32_t> ids;
  table.intern(std::vector<std::string_view>(terms.rbegin(), terms.rend()), ids);
  std::vector<std::string> sorted;
  for (const std::uint32_t id : table.sorted_ids()) sorted.emplace_back(table.term(id));
  EXPECT_EQ(sorted, std::vector(terms.begin(), terms.end()));
}

}  // namespace troupe::test
