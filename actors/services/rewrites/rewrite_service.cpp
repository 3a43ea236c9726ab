#include "actors/services/rewrites/rewrite_service.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "actors/runtime/request_scope.hpp"
#include "actors/services/rewrites/remote_scroll.hpp"
#include "actors/services/rewrites/rewrite_slice.hpp"
#include "actors/shards/shard_orders.hpp"

namespace troupe {
namespace {

/// Adds to the body of a search what a rewrite needs of each hit.
Json prepared_search(const Rewrite& rewrite, Json body) {
  if (body.find("sort") == nullptr) body["sort"] = Json::array({"_doc"});
  if (body.find("size") == nullptr) body["size"] = 1000;
  if (rewrite.max_docs && !rewrite.proceed_on_conflict) {
    body["size"] = std::min<std::int64_t>(body["size"].as_long(), *rewrite.max_docs);
  }
  if (rewrite.kind == Rewrite::Kind::remove) body["_source"] = false;
  if (rewrite.kind != Rewrite::Kind::reindex) body["seq_no_primary_term"] = true;
  if (rewrite.script || rewrite.destination.version_type != VersionType::internal) body["version"] = true;
  return body;
}

/// A response has only the counts that its kind of rewrite can raise.
void drop_idle_counts(Rewrite::Kind kind, Json& status) {
  if (kind != Rewrite::Kind::reindex) status.erase("created");
  if (kind == Rewrite::Kind::remove) status.erase("updated");
  if (Json* slices = status.find("slices")) {
    for (Json& slice : slices->items()) drop_idle_counts(kind, slice);
  }
}

}  // namespace

void RewriteService::check_destination(const Rewrite& rewrite) const {
  if (rewrite.remote) return;
  const ClusterStatePtr state = cluster_.state();
  const IndexEntry* behind_alias = write_index_of(*state, rewrite.destination.index);
  const std::string& name = behind_alias != nullptr ? behind_alias->metadata->name : rewrite.destination.index;
  for (const IndexEntry& index :
       resolve_entries(*state, rewrite.source.shards.indices, rewrite.source.shards.options)) {
    if (index.metadata->name == name)
      throw validation_error(fmt::format("reindex cannot write into an index its reading from [{}]", name));
  }
}

std::uint32_t RewriteService::automatic_slices(const ShardChoice& source, std::uint32_t most) const {
  const auto indices = resolve_entries(*cluster_.state(), source.indices, source.options);
  for (const IndexEntry& index : indices) most = std::min(most, index.metadata->shard_count);
  return indices.empty() ? 1 : most;
}

std::unique_ptr<HitSource> RewriteService::open_scroll(const Rewrite& rewrite, Json body) const {
  if (rewrite.remote) return scroll_remotely(*rewrite.remote, rewrite.source.shards.indices, std::move(body));
  return scroll_locally(searches_, {rewrite.source.shards, std::move(body), rewrite.source.options});
}

std::optional<std::string> RewriteService::run_slices(const Rewrite& rewrite, RewriteProgress& progress) const {
  Rewrite share = rewrite;
  if (share.max_docs) *share.max_docs /= rewrite.slices;

  const auto run_slice = [&](std::size_t slice) {
    if (slice == rewrite.slices) return;
    const this_job::Cancellable between_bulks;
    const RequestScope charged(this_job::open_account());
    Json body = prepared_search(share, rewrite.source.body);
    if (rewrite.slices > 1) body["slice"] = Json::object({{"id", slice}, {"max", rewrite.slices}});
    rewrite_slice(share, slice, *open_scroll(rewrite, std::move(body)), documents_, progress);
  };
  try {
    // With one more, which does nothing: a lone slice would run in this job, and a cancel would leave nobody to answer.
    this_job::in_parallel(rewrite.slices + 1, rewrite.slices_at_once(), run_slice);
    return std::nullopt;
  } catch (const Error& error) {
    if (!error.is(task_cancelled)) throw;
    return error.reason.substr(error.reason.find(": ") + 2);
  }
}

void RewriteService::refresh_written(const std::set<std::string>& names) const {
  const ClusterStatePtr state = cluster_.state();
  std::vector<IndexEntry> indices;
  for (const std::string& name : names) {
    if (const IndexEntry* index = state->open_index(name)) indices.push_back(*index);
  }
  shards_.refresh_or_throw(indices);
}

Json RewriteService::run(const Rewrite& rewrite, TaskList::Entry& task) const {
  const auto start = std::chrono::steady_clock::now();
  RewriteCounts whole;
  if (const Json* slice = rewrite.source.body.find("slice"); slice != nullptr && slice->find("id") != nullptr) {
    whole.slice_id = slice->find("id")->as_int();
  }
  RewriteProgress progress(task, whole, *rewrite.throttle, rewrite.slices);
  const std::optional<std::string> cancelled = run_slices(rewrite, progress);
  const RewriteOutcome outcome = progress.outcome();
  if (rewrite.refresh && !cancelled) refresh_written(outcome.written);

  Json response = progress.status();
  drop_idle_counts(rewrite.kind, response);
  const auto took = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
  response.members().insert(response.members().begin(), {{"took", took}, {"timed_out", outcome.timed_out}});
  if (cancelled) response["canceled"] = *cancelled;
  response["failures"] = outcome.failures;
  return response;
}

}  // namespace troupe
