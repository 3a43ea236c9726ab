#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <atomic>
#include <memory>

#include "actors/runtime/job_lock.hpp"
#include "base/fiber.hpp"
#include "base/json_fields.hpp"
#include "http/api/search/endpoints.hpp"
#include "http/api/search/search_params.hpp"
#include "index/metadata/inert_options.hpp"
#include "search/phases/search_request.hpp"

namespace troupe {
namespace {

constexpr std::size_t most_searches = 10'000;

Search parse_search_header(const Request& request, const Json& header) {
  JsonFields fields(header, "msearch");
  const ParamSource member = [&](std::string_view name) -> std::optional<std::string> {
    const Json* const value = fields.take(name);
    return value == nullptr ? std::nullopt : std::optional(absl::StrJoin(value->as_strings(), ","));
  };
  Search search{read_shard_choice(request)};
  read_search_options(params_of(request), search.options);
  read_search_options(member, search.options);
  search.shards.indices = member("index").value_or(member("indices").value_or(search.shards.indices));
  search.shards.routing = member("routing").value_or(search.shards.routing);
  search.shards.preference = member("preference").value_or(search.shards.preference);
  NamedValues options;
  for (const char* name : {"ignore_unavailable", "allow_no_indices", "expand_wildcards"}) {
    if (auto value = member(name)) options.emplace_back(name, std::move(*value));
  }
  search.shards.options = Request(request.services(), {}, std::move(options)).indices_options(search.shards.options);
  for (const char* name : {"ignore_throttled", "ccs_minimize_roundtrips"}) take_inert(fields, name);
  if (const JsonMember* unknown = fields.leftover())
    throw illegal_argument("key [{}] is not supported in the metadata section", unknown->key);
  return search;
}

/// Lines come in pairs: a header, which may be empty, and a body.
std::vector<Search> parse_searches(const Request& request) {
  std::vector<Search> searches;
  std::string_view rest = request.body();
  const auto next_line = [&] {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    return line.find_first_not_of(" \t\r") == std::string_view::npos ? Json() : Json::parse(line);
  };
  const auto more = [&] { return rest.find_first_not_of(" \t\r\n") != std::string_view::npos; };
  while (more()) {
    checkpoint();
    if (searches.size() == most_searches)
      throw illegal_argument("a multi-search takes at most [{}] searches", most_searches);
    Json header = next_line();
    // An empty line before a header is only space; before a body, it is the header.
    Json body = next_line();
    const auto is_header = [](const Json& line) {
      return line.find("index") != nullptr || line.find("indices") != nullptr;
    };
    while (more() && (body.is_null() || (header.is_null() && is_header(body)))) {
      if (header.is_null()) header = std::move(body);
      body = next_line();
    }
    if (!body.is_object())
      throw illegal_argument("search [{}] of the multi-search has a header but no body", searches.size() + 1);
    Search& search = searches.emplace_back(parse_search_header(request, header.is_null() ? Json::object() : header));
    search.body = std::move(body);
    SearchRequest::count_limit(search.body.find("track_total_hits"), search.options.total_as_number);
  }
  if (searches.empty()) throw validation_error("no requests added");
  return searches;
}

/// Runs the searches of a request, and writes their responses in order, each as soon as it can.
class MultiSearch {
 public:
  MultiSearch(const Request& request, std::vector<Search> searches, const std::function<Json(Json)>& body_of,
              JsonWriter& out)
      : request_(request), searches_(std::move(searches)), body_of_(body_of), ended_(searches_.size()), out_(out) {}

  void run(std::size_t concurrency) {
    this_job::in_parallel(searches_.size(), concurrency, [this](std::size_t at) {
      absl::Cleanup release_the_others = [this] {
        abandoned_ = true;
        progress_.notify();
      };
      progress_.wait_until([&] { return has_room_for(at) || abandoned_; });
      note_end(at, search(at));
      std::move(release_the_others).Cancel();
    });
  }

 private:
  struct Ended {
    Result<SearchResult> result;
    bool total_as_number = false;
  };

  /// The responses that wait to be written, if as large as the largest so far, take a small part of the budget.
  bool has_room_for(std::size_t at) const {
    return (at - written_) * largest_bytes_ <= this_job::runtime().request_memory().limit() / 16;
  }

  Ended search(std::size_t at) {
    const bool total_as_number = searches_[at].options.total_as_number;
    try {
      const Refusable alone;
      searches_[at].body = body_of_(std::move(searches_[at].body));
      return {request_.services().searches.search(std::move(searches_[at])), total_as_number};
    } catch (const std::exception&) {
      return {Error::current(), total_as_number};
    }
  }

  void note_end(std::size_t at, Ended ended) {
    const Lock lock(writing_);
    largest_bytes_ = std::max(largest_bytes_.load(), ended.result.value.size_bytes());
    ended_[at] = std::make_unique<Ended>(std::move(ended));
    for (; written_ < ended_.size() && ended_[written_]; ++written_) write(*std::exchange(ended_[written_], nullptr));
    progress_.notify();
  }

  void write(const Ended& ended) {
    out_.begin_object();
    if (ended.result.ok()) {
      ended.result.value.write_members(out_, ended.total_as_number);
      out_.field("status", 200);
    } else {
      write_error_members(*ended.result.error, out_, request_.flag("error_trace", false));
    }
    out_.end_object();
  }

  const Request& request_;
  std::vector<Search> searches_;
  const std::function<Json(Json)>& body_of_;
  JobLock writing_;
  /// Null before a search has ended, and once it is written.
  std::vector<std::unique_ptr<Ended>> ended_ ABSL_GUARDED_BY(writing_);
  JsonWriter& out_;
  std::atomic<std::size_t> written_ = 0;
  std::atomic<std::size_t> largest_bytes_ = 0;
  std::atomic<bool> abandoned_ = false;
  Signal progress_;
};

}  // namespace

Response multi_search(Request& request, std::string action, const std::function<Json(Json)>& body_of) {
  const auto start = std::chrono::steady_clock::now();
  const SearchTask task(request, std::move(action));
  const auto cores = static_cast<std::int64_t>(this_job::runtime().loop_count());
  const std::int64_t concurrency = request.integer("max_concurrent_searches").value_or(2 * cores);
  if (concurrency < 1) throw illegal_argument("maxConcurrentSearchRequests must be positive");
  std::vector<Search> searches = parse_searches(request);

  // From here on a refusal is that of one search. The time comes last, because the responses do not wait for it.
  Spending::commit();
  JsonWriter out = request.writer();
  out.begin_object().begin_array("responses");
  MultiSearch(request, std::move(searches), body_of, out).run(std::min(concurrency, 16 * cores));
  out.end_array().field("took", (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1));
  return Response::json(out.end_object());
}

Response handle_multi_search(Request& request) {
  return multi_search(request, "indices:data/read/msearch", [](Json body) { return body; });
}

}  // namespace troupe
