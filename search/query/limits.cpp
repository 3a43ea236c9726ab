#include "search/query/limits.hpp"

#include "base/fiber.hpp"
#include "base/utf8.hpp"

namespace troupe {

std::uint32_t max_clause_count(const ShardContext& shard) {
  return shard.cluster_settings().integer("indices.query.bool.max_clause_count", 1024);
}

void count_clauses(ShardContext& shard, std::size_t count) {
  if (shard.clause_count + count > std::size_t{max_clause_count(shard)} + 1) throw too_many_clauses(shard);
  shard.clause_count += count;
  if (shard.clause_count % 16 == 0) checkpoint();
}

Error too_many_clauses(const ShardContext& shard) {
  return clause_limit_error("maxClauseCount is set to {}", max_clause_count(shard));
}

void require_expensive_queries(const ShardContext& shard, std::string_view queries, std::string_view advice) {
  if (shard.cluster_settings().flag("search.allow_expensive_queries", true)) return;
  throw Error(
      400, "exception",
      fmt::format("{} cannot be executed when 'search.allow_expensive_queries' is set to false.{}", queries, advice));
}

void check_query_string_length(const Settings& cluster_settings, std::string_view text) {
  const std::int64_t limit = cluster_settings.integer("search.query.max_query_string_length", 32'000);
  if (std::ssize(text) <= limit || static_cast<std::int64_t>(utf8::length(text)) <= limit) return;
  throw illegal_argument(
      "Query string length exceeds max allowed length {} (search.query.max_query_string_length); actual length: {}",
      limit, utf8::length(text));
}

void check_regexp_length(const ShardContext& shard, std::string_view pattern) {
  const std::int64_t limit = shard.index().settings.integer("index.max_regex_length", 1000);
  const auto length = static_cast<std::int64_t>(utf8::length(pattern));
  if (length <= limit) return;
  throw illegal_argument(
      "The length of regex [{}] used in the Regexp Query request has exceeded the allowed maximum of [{}]. This "
      "maximum can be set by changing the [index.max_regex_length] index level setting.",
      length, limit);
}

}  // namespace troupe
