#include "actors/services/search/shard_group.hpp"

#include <algorithm>
#include <caf/send.hpp>
#include <set>

#include "base/fiber.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {
namespace {

/// Each node fetches a whole page, of which it may win nothing. That costs less than a round only if both are small.
bool may_fetch_early(const SearchPlan& plan) {
  constexpr std::uint32_t most_hits = 20;
  constexpr std::size_t most_nodes = 3;
  const SearchRequest& request = *plan.request;
  if (!request.takes_bounds() || request.from != 0 || request.size > most_hits || plan.shards.size() == 1) return false;
  if (request.aggregations) return false;
  std::set<std::string_view> nodes;
  for (const ShardTarget& target : plan.shards) {
    if (!target.copies.empty() && target.copies[0].is_remote) nodes.insert(target.copies[0].node);
  }
  return nodes.size() <= most_nodes;
}

ReaderName name_of(const ShardTarget& target, const ShardTarget::Copy& copy) {
  if (!copy.is_context) return {target.address()};
  return {target.address(), to_string(copy.reader.node()), copy.reader.id()};
}

}  // namespace

ShardGroup::ShardGroup(SearchActor::base& self, SearchPlan& plan, std::function<void()> wake)
    : self_(self),
      plan_(plan),
      wake_(std::move(wake)),
      shards_(plan.shards.size()),
      limits_(*plan.request),
      local_(self, brief(), limits_, plan.account) {}

SearchBrief ShardGroup::brief() const {
  return {plan_.request,
          {0, static_cast<std::uint32_t>(shards_.size()), plan_.scroll, plan_.after, plan_.aggregating_parts},
          plan_.options.max_concurrent_shard_requests};
}

void ShardGroup::survey(std::uint32_t place, SurveyScope scope) {
  if (!survey_here(place, scope)) assign(place, scope);
}

bool ShardGroup::survey_here(std::uint32_t place, SurveyScope scope) {
  constexpr std::chrono::microseconds quick{20};
  constexpr std::chrono::microseconds most_excess{300};
  Shard& shard = shards_[place];
  const auto& copies = plan_.shards[place].copies;
  if (copies.empty() || copies[shard.copy].source == nullptr) return false;
  const ReaderSource& source = *copies[shard.copy].source;
  Surveyed surveyed;
  if (!scope.is_empty()) {
    if (survey_excess_ > most_excess) return false;
    const auto start = std::chrono::steady_clock::now();
    ShardRole role = brief().role;
    role.place = place;
    surveyed.survey = try_survey(source, plan_.request, std::move(role), scope);
    survey_excess_ += std::chrono::steady_clock::now() - start - quick;
    // The shard's actor will tell what is wrong.
    if (!surveyed.survey) return false;
    shard.surveyed_here = true;
    shard.best = surveyed.survey->best;
  }
  if (plan_.cache != nullptr) surveyed.version = version_of(source);
  replies_.push_back({{place, shard.attempt}, std::move(surveyed)});
  checkpoint();
  return true;
}

void ShardGroup::assign(std::uint32_t place, ShardTask::Step step, const Proceed& proceed) {
  Shard& shard = shards_[place];
  // Its failure waits among the replies.
  if (shard.stage == Stage::ended) return;
  std::optional<ReaderName> reader = shard.stage == Stage::unstarted ? start(place) : std::nullopt;
  if (std::holds_alternative<ShardTask::Query>(step)) {
    shard.querying = true;
    ++queries_;
  }
  const Attempt attempt{place, shard.attempt};
  if (shard.remote == nullptr) return local_.assign(attempt, std::move(step), proceed);
  shard.remote->assign({attempt, std::move(step), std::move(reader)}, proceed);
}

std::optional<ReaderName> ShardGroup::start(std::uint32_t place) {
  Shard& shard = shards_[place];
  const ShardTarget& target = plan_.shards[place];
  const Attempt attempt{place, shard.attempt};
  shard.stage = Stage::started;
  if (target.copies.empty()) {
    local_.enlist(attempt,
                  no_shard_available("no copy of shard [{}][{}] is available", target.index->name, target.shard));
    return std::nullopt;
  }
  const ShardTarget::Copy& copy = target.copies[shard.copy];
  if (!copy.is_remote) {
    local_.enlist(attempt, copy.reader, copy.source);
    if (shard.surveyed_here) local_.note_survey(place, std::move(shard.best));
    return std::nullopt;
  }
  shard.remote = &deputy_on(copy.node);
  return name_of(target, copy);
}

RemoteShards& ShardGroup::deputy_on(const std::string& node) {
  for (auto& [number, remote] : remotes_) {
    if (remote.takes_shards() && remote.node() == node) return remote;
  }
  const std::uint32_t number = ++last_deputy_;
  Voice coordinator([self = caf::actor_cast<SearchActor>(self_.ctrl()), number](Remark remark) {
    caf::anon_send(self, number, std::move(remark));
  });
  SearchBrief briefed = brief();
  briefed.fetch_early = may_fetch_early(plan_);
  RemoteShards& remote =
      remotes_
          .try_emplace(number, node, plan_.routes->converse(node, std::move(coordinator)), std::move(briefed), limits_)
          .first->second;
  if (interrupted_) remote.interrupt();
  return remote;
}

void ShardGroup::release(std::uint32_t place) {
  Shard& shard = shards_[place];
  end_query(shard);
  if (shard.stage == Stage::started) assign(place, ShardTask::Release());
  shard = {.attempt = shard.attempt + 1, .copy = shard.copy, .choices = shard.choices};
}

ShardReply ShardGroup::next_reply() {
  for (;;) {
    if (replies_.empty()) {
      // Other nodes first, which then work while this one does.
      for (auto& [number, remote] : remotes_) remote.flush();
      local_.advance();
    }
    while (replies_.empty()) Fiber::wait();
    ShardReply reply = std::move(replies_.front());
    replies_.pop_front();
    if (shards_[reply.attempt.shard].attempt == reply.attempt.number) return reply;
  }
}

bool ShardGroup::use_next_copy(std::uint32_t place, const Error& failure) {
  constexpr std::uint32_t most_choices = 8;
  Shard& shard = shards_[place];
  ShardTarget& target = plan_.shards[place];
  if (shard.copy + 1 < target.copies.size()) {
    ++shard.copy;
    return true;
  }
  // The shard may have moved since the search began. A context cannot: no other copy has its snapshot.
  const bool may_have_moved = failure.is(no_shard_available) || failure.is(copy_not_ready);
  const bool is_context = !target.copies.empty() && target.copies[0].is_context;
  if (!may_have_moved || is_context || plan_.scroll || shard.choices == most_choices) return false;
  if (!plan_.routes->choose_again(target)) return false;
  ++shard.choices;
  shard.copy = 0;
  return true;
}

std::string ShardGroup::node_of(std::uint32_t place) const {
  const auto& copies = plan_.shards[place].copies;
  return copies.empty() ? std::string() : copies[shards_[place].copy].node;
}

void ShardGroup::restart() {
  for (std::uint32_t place = 0; place < shards_.size(); ++place) release(place);
  remotes_.clear();
  limits_ = SharedLimits(*plan_.request);
}

void ShardGroup::interrupt() {
  interrupted_ = true;
  local_.interrupt();
  for (auto& [number, remote] : remotes_) remote.interrupt();
}

void ShardGroup::on_progress(QueryProgress& progress) {
  take(progress);
  advance();
}

void ShardGroup::on_reply(ShardReply& reply) {
  if (!local_.on_reply(reply)) return;
  take(std::move(reply));
  advance();
}

void ShardGroup::on_remark(std::uint32_t deputy, const Remark& remark) {
  const auto found = remotes_.find(deputy);
  if (found == remotes_.end()) return;
  RemoteShards& remote = found->second;
  NodeReport report;
  try {
    const ChargeTo as_it_stays(plan_.account, false);
    if (!remark.text.empty()) report = Wire<NodeReport>::decode(remark.text);
    for (QueryProgress& progress : report.progress) take(progress);
    for (const std::string& reply : report.replies) take(Wire<ShardReply>::decode(reply));
  } catch (const Error& error) {
    report.failure = error;
  }
  if (report.wants_better) remote.note_wish(std::move(*report.wants_better));
  if (remark.last) remote.note_conversation_ended();
  for (std::uint32_t place = 0; (remark.last || report.failure) && place < shards_.size(); ++place) {
    if (shards_[place].remote != &remote || shards_[place].stage != Stage::started) continue;
    take({{place, shards_[place].attempt},
          report.failure.value_or(no_shard_available("node [{}] has stopped, left or fallen silent", remote.node()))});
  }
  advance();
}

bool ShardGroup::is_current(Attempt attempt) const {
  return attempt.shard < shards_.size() && shards_[attempt.shard].attempt == attempt.number &&
         shards_[attempt.shard].stage == Stage::started;
}

void ShardGroup::take(QueryProgress& progress) {
  if (!is_current(progress.attempt) || (progress.findings.matches == 0 && progress.findings.best.empty())) return;
  shards_[progress.attempt.shard].contributed = true;
  limits_.add(std::move(progress.findings));
}

void ShardGroup::take(ShardReply reply) {
  if (!is_current(reply.attempt)) return;
  Shard& shard = shards_[reply.attempt.shard];
  end_query(shard);
  if (auto* const queried = std::get_if<Queried>(&reply.content)) {
    shard.contributed = true;
    if (queries_ != 0) limits_.add(std::move(queried->findings));
  }
  if (reply.is_last()) {
    shard.stage = Stage::ended;
    if (shard.remote != nullptr) shard.remote->note_shard_ended();
  }
  replies_.push_back(std::move(reply));
}

void ShardGroup::end_query(Shard& shard) {
  if (!std::exchange(shard.querying, false)) return;
  --queries_;
  if (shard.remote != nullptr) shard.remote->note_query_ended();
}

// Last in a handler: the fiber may end the search, and this with it.
void ShardGroup::advance() {
  local_.advance();
  for (auto& [number, remote] : remotes_) remote.offer_limits();
  if (!replies_.empty()) wake_();
}

}  // namespace troupe
