#include "bench/load/scenario.hpp"

#include <algorithm>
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

std::uint32_t take_count(JsonFields& fields, std::string_view key, std::int32_t least, std::int32_t otherwise) {
  return std::max(least, fields.take_int(key).value_or(otherwise));
}

RequestPlan read_request(const Json& json) {
  JsonFields fields(json, "request");
  RequestPlan plan{fields.take_string("method").value_or("POST"), fields.require("path").string(),
                   take_list(fields, "lines"), take_count(fields, "repeat", 1, 1)};
  if (const Json* body = fields.take("body")) plan.lines = {*body};
  fields.finish();
  return plan;
}

Stream read_stream(const Json& json, const Json& searches) {
  JsonFields fields(json, "stream");
  Stream stream{
      .name = fields.take_string("name").value_or(""),
      .times = take_count(fields, "times", 0, 0),
      .params = fields.take_string("params").value_or(""),
      .bulk = take_count(fields, "bulk", 0, 0),
      .connections = take_count(fields, "connections", 1, 1),
      .rate = fields.take_double("rate").value_or(0),
      .rate_of = fields.take_string("rate_of").value_or(""),
      .hang_up_millis = fields.take_double("hang_up_ms"),
  };
  for (const Json& search : take_list(fields, "searches")) {
    const Json* body = search.is_string() ? searches.find(search.string()) : &search;
    if (body == nullptr) throw illegal_argument("the dataset has no search [{}]", search.string());
    stream.searches.push_back(*body);
  }
  for (const Json& request : take_list(fields, "requests")) stream.requests.push_back(read_request(request));
  if (const Json* nearest = fields.take("nearest")) stream.nearest = *nearest;
  if (stream.requests.size() > 1 && stream.connections > 1)
    throw illegal_argument("several requests that are timed together take one connection");
  if (stream.searches.empty() && stream.requests.empty() && stream.bulk == 0) {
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
  const Json* const own = fields.take("operations");
  const Json* const operations = fields.take_bool("each_search").value_or(false) ? &searches : own;
  fields.finish();
  if (operations == nullptr) return steps.push_back(std::move(step));
  for (const auto& [name, given] : operations->members()) {
    Stream stream = given.find("requests") ? read_stream(given, searches) : Stream{.searches = {given}};
    steps.push_back({.name = name, .seconds = step.seconds, .streams = {std::move(stream)}, .is_operation = true});
    steps.back().streams.insert(steps.back().streams.end(), step.streams.begin(), step.streams.end());
  }
}

/// A round on the whole of a dataset.
Round read_dataset(const std::filesystem::path& file) {
  const Json json = read_json(file);
  JsonFields fields(json, "dataset");
  Round round{.dataset = {file.lexically_normal(), fields.require("mappings"), fields.require("document"),
                          fields.take_bool("ids").value_or(false), fields.require("searches")},
              .documents = fields.require("documents").as_unsigned(),
              .shards = static_cast<std::uint32_t>(fields.require("shards").as_int())};
  if (const Json* pipeline = fields.take("pipeline")) round.dataset.pipeline = *pipeline;
  fields.finish();
  return round;
}

/// What the round does not say, its scenario does.
Round read_round(const Json& json, JsonFields& scenario, const std::filesystem::path& folder) {
  JsonFields fields(json, "round");
  const auto inherited = [&](std::string_view key) -> const Json& {
    const Json* const own = fields.take(key);
    return own != nullptr ? *own : scenario.require(key);
  };
  Round round = read_dataset(folder / inherited("dataset").string());
  round.name = fields.take_string("name").value_or("");
  round.documents = fields.take_long("documents").value_or(round.documents);
  round.indices = take_count(fields, "indices", 1, 1);
  round.shards = take_count(fields, "shards", 1, round.shards);
  round.replicas = take_count(fields, "replicas", 0, 0);
  if (const auto nodes = fields.take_int("nodes")) round.nodes = std::max(1, *nodes);
  for (const Json& step : inherited("steps").items()) read_step(step, round.dataset.searches, round.steps);
  fields.finish();
  return round;
}

}  // namespace

bool Scenario::only_times_searches() const {
  const auto only_searches = [](const Step& step) {
    const auto searches = [](const Stream& stream) { return !stream.searches.empty() && stream.rate == 0; };
    return !step.restart && std::ranges::all_of(step.streams, searches);
  };
  return rounds.size() == 1 && rounds[0].name.empty() && std::ranges::all_of(rounds[0].steps, only_searches);
}

Scenario Scenario::read(const std::filesystem::path& path) {
  const Json json = read_json(path);
  JsonFields fields(json, path.string());
  Scenario scenario{path.stem(), fields.require("description").string()};
  for (const Json& round : take_list(fields, "rounds")) {
    if (round.find("name") == nullptr) throw illegal_argument("a round of [{}] has no [name]", path.string());
    scenario.rounds.push_back(read_round(round, fields, path.parent_path()));
  }
  if (scenario.rounds.empty()) scenario.rounds.push_back(read_round(Json::object(), fields, path.parent_path()));
  for (const Json& check_json : take_list(fields, "checks")) {
    JsonFields check(check_json, "check");
    scenario.checks.push_back({check.require("figure").string(), check.require("of").string(),
                               check.take_string("over").value_or(""), check.take_double("at_most"),
                               check.take_double("at_least")});
    check.finish();
  }
  fields.finish();
  return scenario;
}

}  // namespace troupe::bench
