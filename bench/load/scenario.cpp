#include "bench/load/scenario.hpp"

#include <fstream>
#include <iterator>

#include "base/error.hpp"
#include "base/json_fields.hpp"

namespace troupe::bench {
namespace {

Json read_json(const std::filesystem::path& path) {
  std::ifstream file(path);
  if (!file) throw io_error("cannot read [{}]", path.string());
  return Json::parse(std::string(std::istreambuf_iterator<char>(file), {}));
}

const Json::Array& take_list(JsonFields& fields, std::string_view key) {
  static const Json::Array none;
  const Json* list = fields.take(key);
  return list == nullptr ? none : list->items();
}

Stream read_stream(const Json& json, const Json& searches) {
  JsonFields fields(json, "stream");
  Stream stream{
      .name = fields.take_string("name").value_or(""),
      .params = fields.take_string("params").value_or(""),
      .bulk = static_cast<std::uint32_t>(std::max(0, fields.take_int("bulk").value_or(0))),
      .connections = static_cast<std::uint32_t>(std::max(1, fields.take_int("connections").value_or(1))),
      .rate = fields.take_double("rate").value_or(0),
      .rate_of = fields.take_string("rate_of").value_or(""),
      .hang_up_millis = fields.take_double("hang_up_ms"),
  };
  for (const Json& search : take_list(fields, "searches")) {
    const Json* body = search.is_string() ? searches.find(search.string()) : &search;
    if (body == nullptr) throw illegal_argument("the dataset has no search [{}]", search.string());
    stream.searches.push_back(*body);
  }
  if (stream.searches.empty() && stream.bulk == 0) {
    for (const JsonMember& search : searches.members()) stream.searches.push_back(search.value);
  }
  if (fields.take_bool("profile").value_or(false)) {
    for (Json& search : stream.searches) search["profile"] = true;
  }
  fields.finish();
  return stream;
}

void read_step(const Json& json, const Json& searches, std::vector<Step>& steps) {
  JsonFields fields(json, "step");
  Step step{.name = fields.take_string("name").value_or(""),
            .seconds = fields.take_double("seconds").value_or(5),
            .restart = fields.take_bool("restart").value_or(false),
            .troupe_only = fields.take_bool("troupe_only").value_or(false)};
  for (const Json& stream : take_list(fields, "streams")) step.streams.push_back(read_stream(stream, searches));
  const bool each_search = fields.take_bool("each_search").value_or(false);
  fields.finish();
  if (!each_search) return steps.push_back(std::move(step));
  for (const auto& [name, body] : searches.members())
    steps.push_back({name, step.seconds, {Stream{.searches = {body}}}});
}

}  // namespace

Scenario Scenario::read(const std::filesystem::path& path) {
  const Json json = read_json(path);
  JsonFields fields(json, path.string());
  const Json dataset_json = read_json(path.parent_path() / fields.require("dataset").string());
  JsonFields dataset(dataset_json, "dataset");
  Scenario scenario{path.stem(), fields.require("description").string(), dataset.require("mappings"),
                    dataset.require("document")};
  const Round usual{"", dataset.require("documents").as_unsigned(),
                    static_cast<std::uint32_t>(dataset.require("shards").as_int())};
  for (const Json& round_json : take_list(fields, "rounds")) {
    JsonFields round(round_json, "round");
    scenario.rounds.push_back({round.require("name").string(),
                               static_cast<std::uint64_t>(round.take_long("documents").value_or(usual.documents)),
                               static_cast<std::uint32_t>(round.take_int("shards").value_or(usual.shards)),
                               static_cast<std::uint32_t>(std::max(0, round.take_int("replicas").value_or(0)))});
    if (const auto nodes = round.take_int("nodes")) scenario.rounds.back().nodes = std::max(1, *nodes);
    round.finish();
  }
  if (scenario.rounds.empty()) scenario.rounds.push_back(usual);
  const Json& searches = dataset.require("searches");
  for (const Json& step : take_list(fields, "steps")) read_step(step, searches, scenario.steps);
  for (const Json& check_json : take_list(fields, "checks")) {
    JsonFields check(check_json, "check");
    scenario.checks.push_back({check.require("figure").string(), check.require("of").string(),
                               check.take_string("over").value_or(""), check.take_double("at_most"),
                               check.take_double("at_least")});
    check.finish();
  }
  dataset.finish();
  fields.finish();
  return scenario;
}

}  // namespace troupe::bench
