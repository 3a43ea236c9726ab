#pragma once

// The options of processors that may hold Mustache. Each is immutable, and throws a 400 for a malformed template.

#include <optional>
#include <string>
#include <vector>

#include "actors/services/ingest/ingest_document.hpp"
#include "search/templates/mustache.hpp"

namespace troupe::ingest {

class TemplatedText {
 public:
  explicit TemplatedText(std::string source);

  std::string of(IngestDocument& document) const;
  bool is_constant() const { return !mustache_; }
  const std::string& source() const { return source_; }

 private:
  std::string source_;
  std::optional<Mustache> mustache_;
  bool reads_ingest_;
};

class TemplatedPath {
 public:
  explicit TemplatedPath(std::string source);

  FieldPath of(IngestDocument& document) const { return constant_ ? *constant_ : FieldPath(text_.of(document)); }
  /// Null if it is a template. It spares the copy that `of` makes.
  const FieldPath* constant() const { return constant_ ? &*constant_ : nullptr; }

 private:
  TemplatedText text_;
  std::optional<FieldPath> constant_;
};

/// Any JSON, whose strings and keys are templates.
class TemplatedValue {
 public:
  explicit TemplatedValue(const Json& source);

  Json of(IngestDocument& document) const;
  /// Whether it is one string with a template in it.
  bool is_template() const { return text_.has_value(); }

 private:
  /// An empty object or array where `items_` fill it.
  Json constant_;
  std::optional<TemplatedText> text_;
  std::vector<TemplatedText> keys_;
  std::vector<TemplatedValue> items_;
};

}  // namespace troupe::ingest
