#include "http/api/documents/rewrite_request.hpp"

#include <algorithm>
#include <utility>

#include "actors/services/documents/document_update.hpp"
#include "base/number_text.hpp"
#include "http/api/documents/parameters.hpp"
#include "http/api/task_response.hpp"

namespace troupe {
namespace {

std::optional<std::uint64_t> max_docs_of(const Request& request, const Json& in_body) {
  std::optional<std::int64_t> most = request.integer("max_docs");
  if (!in_body.is_null()) {
    if (most && *most != in_body.as_long()) {
      throw illegal_argument("[max_docs] set to two different values [{}] and [{}]", in_body.as_long(), *most);
    }
    most = in_body.as_long();
  }
  if (most && *most < 1) throw illegal_argument("[max_docs] must be at least 1, but is [{}]", *most);
  return most;
}

int worst_status(const Json& response) {
  int status = response.find("timed_out")->as_bool() ? 408 : 200;
  for (const Json& failure : response.find("failures")->items()) {
    const Json* own = failure.find("status");
    status = std::max(status, own != nullptr ? own->as_int() : 500);
  }
  return status;
}

}  // namespace

Rewrite read_rewrite(const Request& request, Rewrite::Kind kind, Json& body) {
  Rewrite rewrite{.kind = kind};
  rewrite.max_docs = max_docs_of(request, body.take("max_docs"));
  rewrite.refresh = request.flag("refresh", false);
  rewrite.throttle->set_rate(Throttle::parse_rate(request.param("requests_per_second").value_or("-1")));
  rewrite.keep_alive = request.duration("scroll").value_or(rewrite.keep_alive);
  rewrite.writes = write_options_of(request, Visibility::later);

  const Json in_body = body.take("conflicts");
  const std::string conflicts = request.param("conflicts").value_or(in_body.is_null() ? "abort" : in_body.as_string());
  if (conflicts != "abort" && conflicts != "proceed") {
    throw illegal_argument(R"(conflicts may only be "proceed" or "abort" but was [{}])", conflicts);
  }
  rewrite.proceed_on_conflict = conflicts == "proceed";

  if (kind != Rewrite::Kind::remove) {
    const Json script = body.take("script");
    if (!script.is_null()) rewrite.script = parse_update_script(script, *request.state());
  }
  return rewrite;
}

void validate_rewrite_search(const Json& body) {
  Problems problems;
  for (const char* key : {"from", "stored_fields"}) {
    if (body.find(key) != nullptr) problems.add(fmt::format("{} is not supported in this context", key));
  }
  if (const Json* source = body.find("_source"); source != nullptr && !SourceFilter::parse(*source).enabled) {
    problems.add("_source:false is not supported in this context");
  }
  problems.throw_if_any();
}

std::uint32_t slice_count_of(const Request& request, const Rewrite& rewrite) {
  const std::string given = request.param("slices").value_or("1");
  const bool automatic = given == "auto";
  if (!automatic && parse_number<std::int32_t>(given).value_or(0) < 1) {
    throw illegal_argument(R"([slices] must be a positive integer or the string "auto", but was [{}])", given);
  }
  constexpr std::uint64_t most_automatic = 20;
  const std::uint64_t most_docs = rewrite.max_docs.value_or(UINT64_MAX);
  const std::uint64_t count =
      automatic ? std::min(most_automatic, most_docs) : parse_number<std::uint32_t>(given).value_or(1);
  if (count == 1) return 1;
  if (count > most_docs) throw illegal_argument("[max_docs] should be >= [slices]");
  if (rewrite.source.body.find("slice") != nullptr) {
    throw validation_error("can't specify both manual and automatic slicing at the same time");
  }
  // The status lists every slice, so their number has a bound whatever an index allows.
  constexpr std::uint64_t most_slices = 1024;
  if (count > most_slices) {
    throw illegal_argument("The number of slices [{}] is too large. It must be less than [{}].", count, most_slices);
  }
  return automatic ? request.services().rewrites.automatic_slices(rewrite.source.shards, count) : count;
}

Response respond_with_rewrite(Request& request, std::string action, std::string description, Rewrite rewrite) {
  const auto status = std::make_shared<int>(200);
  const std::shared_ptr<Throttle> throttle = rewrite.throttle;
  auto body = [&rewrites = request.services().rewrites, rewrite = std::move(rewrite), status](TaskList::Entry& task) {
    Json response = rewrites.run(rewrite, task);
    *status = worst_status(response);
    return response;
  };
  Response response =
      respond_as_task(request, {std::move(action), std::move(description), true, {}, std::move(body), throttle});
  if (request.flag("wait_for_completion", true)) response.status = *status;
  return response;
}

}  // namespace troupe
