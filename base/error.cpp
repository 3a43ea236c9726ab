#include "base/error.hpp"

#include "base/json_writer.hpp"
#include "base/memory_account.hpp"
#include "base/utf8.hpp"

namespace troupe {

namespace {

/// A reason or a detail may quote a value of any size, and is copied and printed several times.
std::string abridged(std::string reason) {
  constexpr std::size_t half = std::size_t{32} << 10;
  if (reason.size() <= 2 * half) return reason;
  return fmt::format("{}...{}", utf8::prefix(reason, half),
                     reason.substr(utf8::boundary_from(reason, reason.size() - half)));
}

}  // namespace

Error::Error(int status, std::string type, std::string reason)
    : status(status), type(std::move(type)), reason(abridged(std::move(reason))) {}

Error Error::with(std::string_view key, Json value) && {
  details[key] = value.is_string() ? Json(abridged(value.as_string())) : std::move(value);
  return std::move(*this);
}

Error Error::caused_by(Error inner) && {
  cause.clear();
  cause.push_back(std::move(inner));
  return std::move(*this);
}

void Error::write_members(JsonWriter& out, bool with_cause) const {
  out.field("type", type).field("reason", reason);
  if (details.is_object()) {
    for (const JsonMember& member : details.members()) out.field(member.key, member.value);
  }
  if (with_cause && !cause.empty()) {
    out.begin_object("caused_by");
    cause.front().write_members(out);
    out.end_object();
  }
}

Error Error::current() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const OverBudget& refusal) {
    return budget_exceeded("<request>", refusal.wanted, refusal.limit);
  } catch (const std::bad_alloc&) {
    return rejected("the node is out of memory");
  } catch (const std::exception& other) {
    return unclassified_error("{}", other.what());
  }
}

Error validation_error(std::string_view problem) {
  return {400, "action_request_validation_exception", fmt::format("Validation Failed: 1: {};", problem)};
}

Error index_not_found(std::string_view index) {
  return missing_index("no such index [{}]", index)
      .with("index", index)
      .with("resource.id", index)
      .with("resource.type", "index_or_alias")
      .with("index_uuid", "_na_");
}

Error unparsable_number(std::string_view text) { return number_format_error("For input string: \"{}\"", text); }

}  // namespace troupe
