#include "actors/services/ingest/templated.hpp"

#include <utility>

#include "base/json_object_builder.hpp"
#include "base/pacing.hpp"

namespace troupe::ingest {

TemplatedText::TemplatedText(std::string source)
    : source_(std::move(source)), reads_ingest_(source_.find("_ingest") != std::string::npos) {
  if (source_.find("{{") != std::string::npos) mustache_.emplace(source_, Mustache::Escaping::json);
}

std::string TemplatedText::of(IngestDocument& document) const {
  if (!mustache_) return copy_paced(source_);
  const std::array<Mustache::Extra, 2> extras = {
      {{"_source", &document.fields}, {"_ingest", reads_ingest_ ? &document.ingest() : nullptr}}};
  std::string text = mustache_->render(document.fields, extras);
  document.spend(source_.size() + text.size());
  return text;
}

TemplatedPath::TemplatedPath(std::string source) : text_(std::move(source)) {
  if (text_.is_constant()) constant_.emplace(text_.source());
}

TemplatedValue::TemplatedValue(const Json& source) {
  if (source.is_object()) {
    constant_ = Json::object();
    for (const auto& [key, value] : paced(source.members(), 8)) {
      push_paced(keys_, TemplatedText(key));
      push_paced(items_, TemplatedValue(value));
    }
  } else if (source.is_array()) {
    constant_ = Json::array();
    for (const Json& item : paced(source.items(), 8)) push_paced(items_, TemplatedValue(item));
  } else if (!source.is_string() || text_.emplace(source.string()).is_constant()) {
    text_.reset();
    constant_ = source;
  }
}

Json TemplatedValue::of(IngestDocument& document) const {
  document.spend(8);
  if (text_) return text_->of(document);
  if (keys_.empty()) {
    Json value = constant_;
    for (const TemplatedValue& item : items_) push_paced(value.items(), item.of(document));
    return value;
  }
  JsonObjectBuilder object;
  for (std::size_t i = 0; i < keys_.size(); ++i) object[keys_[i].of(document)] = items_[i].of(document);
  return object.take();
}

}  // namespace troupe::ingest
