#include "actors/net/member.hpp"

#include "base/json_fields.hpp"

namespace troupe {

Member Member::from_json(const Json& json) {
  JsonFields fields(json, "member");
  Member member{fields.require("id").string(),
                fields.require("name").string(),
                fields.require("incarnation").string(),
                fields.require("host").string(),
                static_cast<std::uint16_t>(fields.require("port").as_int()),
                static_cast<std::uint32_t>(fields.take_long("protocol").value_or(first_protocol_version))};
  if (const Json* attributes = fields.take("attributes")) {
    for (const auto& [attribute, value] : attributes->members()) member.attributes[attribute] = value.string();
  }
  member.folder = fields.take_string("folder").value_or("");
  return member;
}

Json Member::to_json() const {
  return Json::object({{"id", id},
                       {"name", name},
                       {"incarnation", incarnation},
                       {"host", host},
                       {"port", port},
                       {"protocol", protocol},
                       {"folder", folder},
                       {"attributes", attributes_json()}});
}

Json Member::attributes_json() const {
  Json json = Json::object();
  for (const auto& [attribute, value] : attributes) json[attribute] = value;
  return json;
}

}  // namespace troupe
