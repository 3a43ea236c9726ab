// A flat_object keeps each leaf twice: as "value" in its own field, and as "field.path=value" in a second one.

#include "base/error.hpp"
#include "base/pacing.hpp"
#include "index/analysis/built_in_analyzers.hpp"
#include "index/mapping/fields/field_types.hpp"

namespace troupe {
namespace {

constexpr std::string_view keyed_suffix = "._valueAndPath";

class FlatObjectField : public FieldMapper {
 public:
  explicit FlatObjectField(FieldParameters& parameters)
      : FieldMapper(parameters, FieldFamily::flat_object), keyed_name_(name() + std::string(keyed_suffix)) {
    read_storage(parameters);
    traits_.index_analyzer = traits_.search_analyzer = traits_.quote_analyzer = built_in_analyzer("keyword");
  }

  /// One key's view of the field.
  explicit FlatObjectField(FieldTraits traits) : FieldMapper(std::move(traits)) {}

  bool aggregatable() const override { return false; }

  void index(const SourceValue& value, FieldOutput& out) const override {
    if (!value.is_object()) {
      throw parsing_error("[{}] unexpected token [{}] in flat_object field value", name(), value.token_name());
    }
    if (is_used()) add_leaves(value, out.tokens.scratch.assign(name()), out);
  }

 private:
  /// Leaves `path` as it found it.
  void add_leaves(const SourceValue& value, std::string& path, FieldOutput& out) const {
    const std::size_t size = path.size();
    for (const SourceValue& child : paced(value)) {
      if (value.is_object()) path.append(1, '.').append(child.key);
      check_term(path);
      add_leaves(child, path, out);
      path.resize(size);
    }
    if (value.is_null() || value.is_object() || value.is_array()) return;
    check_term(path.append(1, '=').append(value.text));
    out.check_size();
    checkpoint();
    out.encoder.add_keyword(name(), value.text);
    out.encoder.add_keyword(keyed_name_, path);
    path.resize(size);
  }

  std::string keyed_name_;
};

}  // namespace

std::unique_ptr<FieldMapper> make_flat_object_field(FieldParameters& parameters) {
  return std::make_unique<FlatObjectField>(parameters);
}

FieldTypePtr make_keyed_field(const FieldType& flat_object, std::string_view key) {
  FieldTraits traits = flat_object.traits();
  traits.family = FieldFamily::keyword;
  traits.term_prefix = fmt::format("{}.{}=", traits.name, key);
  traits.name += keyed_suffix;
  return std::make_shared<FlatObjectField>(std::move(traits));
}

}  // namespace troupe
