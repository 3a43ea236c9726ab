#include "cli/load/bulk_batch.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <span>
#include <thread>

#include "base/units.hpp"

namespace troupe {
namespace {

constexpr std::chrono::milliseconds first_pause(50);
constexpr std::chrono::milliseconds longest_pause(5000);

/// Reads the reply to `sent`, and returns the items to send again.
std::vector<std::size_t> settle_items(const std::string& reply, std::span<const std::size_t> sent,
                                      BatchOutcome& outcome) {
  // Parsing the usual reply would cost more than making the request. Within a string, these quotes would be escaped.
  if (std::string_view(reply).substr(0, 64).find(R"("errors":false)") != std::string_view::npos) {
    outcome.accepted += sent.size();
    constexpr std::string_view updated = R"(updated")";
    for (std::size_t at = 0; (at = reply.find(updated, at + 1)) != std::string::npos;) {
      outcome.replaced += static_cast<std::uint64_t>(std::string_view(reply.data(), at).ends_with(R"("result":")"));
    }
    return {};
  }
  const Json parsed = Json::parse(reply);
  const Json::Array& results = reply_member(parsed, "items").items();
  if (results.size() != sent.size()) throw io_error("the server answered {} of {} items", results.size(), sent.size());
  std::vector<std::size_t> again;
  for (std::size_t at = 0; at < sent.size(); ++at) {
    const Json& result = results[at].members().at(0).value;
    if (reply_member(result, "status").as_int() == 429) {
      again.push_back(sent[at]);
    } else if (const Json* error = result.find("error")) {
      outcome.refused.emplace_back(sent[at], server_reason(*error));
    } else {
      ++outcome.accepted;
      const Json* effect = result.find("result");
      outcome.replaced += static_cast<std::uint64_t>(effect != nullptr && effect->as_string() == "updated");
    }
  }
  return again;
}

}  // namespace

std::string_view BulkBatch::body_of(std::size_t item) const {
  return std::string_view(body).substr(0, items[item].body_end).substr(item == 0 ? 0 : items[item - 1].body_end);
}

std::string_view BulkBatch::written_of(std::size_t item) const {
  return std::string_view(written)
      .substr(0, items[item].written_end)
      .substr(item == 0 ? 0 : items[item - 1].written_end);
}

BatchOutcome deliver_batch(const BulkBatch& batch, const ServerClient& client, const std::string& target,
                           std::chrono::nanoseconds patience, const std::atomic<bool>& stop) {
  BatchOutcome outcome;
  std::vector<std::size_t> pending(batch.items.size());
  std::iota(pending.begin(), pending.end(), 0);
  std::size_t most_at_once = pending.size();
  std::chrono::milliseconds pause = first_pause;
  std::minstd_rand jitter(std::random_device{}());
  auto last_progress = std::chrono::steady_clock::now();
  try {
    while (!pending.empty() && !stop) {
      const std::span<const std::size_t> sent(pending.data(), std::min(most_at_once, pending.size()));
      const bool is_whole = sent.size() == batch.items.size();
      std::string part;
      for (std::size_t at = 0; !is_whole && at < sent.size(); ++at) part += batch.body_of(sent[at]);
      const HttpReply response = client.send("POST", target, is_whole ? batch.body : part);

      std::vector<std::size_t> again;
      if (response.status == 200) {
        again = settle_items(response.body, sent, outcome);
        most_at_once = std::min(most_at_once + most_at_once / 4 + 1, batch.items.size());
      } else if (response.status == 413 && sent.size() == 1) {
        outcome.refused.emplace_back(sent.front(), refusal_of(response).reason);
      } else if (response.status == 413 || response.status == 429) {
        // A request may be too large for the server's memory even when it is the only one.
        most_at_once = (sent.size() + 1) / 2;
        again.assign(sent.begin(), sent.end());
      } else {
        throw refusal_of(response);
      }
      if (again.size() < sent.size()) {
        last_progress = std::chrono::steady_clock::now();
        pause = first_pause;
      }
      pending.erase(pending.begin(), pending.begin() + sent.size());
      pending.insert(pending.begin(), again.begin(), again.end());
      if (again.empty() || response.status == 413) continue;
      if (std::chrono::steady_clock::now() - last_progress > patience) {
        throw rejected("the server has answered only 429, too many requests, for {}; see --retry-for",
                       duration_text(patience));
      }
      std::this_thread::sleep_for(pause / 2 + pause * (jitter() % 100) / 200);
      pause = std::min(pause * 2, longest_pause);
    }
  } catch (const std::exception&) {
    outcome.failure = Error::current();
  }
  return outcome;
}

}  // namespace troupe
