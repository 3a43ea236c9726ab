#include "base/json_object_builder.hpp"

#include <string>
#include <utility>

#include "base/hash_tables.hpp"
#include "base/pacing.hpp"

namespace troupe {

struct JsonObjectBuilder::Places {
  HashMap<std::string, std::size_t> by_key;
  Pacer pacer;
};

JsonObjectBuilder::JsonObjectBuilder(Json::Object members) : object_(std::move(members)) {}
JsonObjectBuilder::JsonObjectBuilder() : JsonObjectBuilder(Json::Object()) {}
JsonObjectBuilder::~JsonObjectBuilder() = default;

Json& JsonObjectBuilder::operator[](std::string_view key) {
  constexpr std::size_t plain_lookups = 16;
  if (++lookups_ <= plain_lookups) return object_[key];
  Json::Object& members = object_.members();
  if (!places_) {
    places_ = std::make_unique<Places>();
    places_->by_key.reserve(members.size());
    for (const JsonMember& member : paced(members))
      places_->by_key.emplace(copy_paced(member.key), &member - members.data());
  }
  places_->pacer.tick(2);
  const auto [place, is_new] = places_->by_key.try_emplace(copy_paced(key), members.size());
  if (is_new) push_paced(members, {std::string(key), Json()});
  return members[place->second].value;
}

}  // namespace troupe
