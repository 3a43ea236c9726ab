#include "actors/shards/log_excerpts.hpp"

#include "base/mapped_reads.hpp"

namespace troupe {

Excerpt LogExcerpts::after(std::int64_t seq_no) {
  Excerpt excerpt{.last_seq_no = seq_no};
  try {
    guard_mapped_reads([&] { extend(excerpt); });
  } catch (const Error& error) {
    // A commit has the writes of a log that cannot be read, and makes it needless.
    if (!error.is(corrupt_index)) throw;
    return {.last_seq_no = seq_no};
  }
  return excerpt;
}

void LogExcerpts::extend(Excerpt& excerpt) {
  constexpr std::size_t most_bytes = 2 << 20;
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
}

}  // namespace troupe
