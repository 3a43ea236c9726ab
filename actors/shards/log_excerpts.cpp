#include "actors/shards/log_excerpts.hpp"

namespace troupe {

Excerpt LogExcerpts::after(std::int64_t seq_no) {
  constexpr std::size_t most_bytes = 2 << 20;
  Excerpt excerpt{.last_seq_no = seq_no};
  for (std::size_t bytes = 0; bytes < most_bytes;) {
    const auto record = log_.next();
    if (!record) break;
    if (is_schema_record(*record)) {
      schema_ = std::make_shared<const std::string>(*record);
      if (excerpt.records.empty()) continue;
      break;
    }
    std::int64_t first = no_seq_no;
    std::int64_t last = no_seq_no;
    for_each_logged_write(*record, [&](const LoggedWrite& write) {
      last = write.stamp.seq_no;
      if (first == no_seq_no) first = last;
    });
    if (last <= excerpt.last_seq_no) continue;
    if (first > excerpt.last_seq_no + 1) break;
    excerpt.schema = schema_;
    bytes += excerpt.records.emplace_back(std::make_shared<const std::string>(*record))->size();
    excerpt.last_seq_no = last;
  }
  return excerpt;
}

}  // namespace troupe
